import { locale, t } from './words.js'

const given = new URLSearchParams(location.hash.slice(1)).get('token')
if (given) {
  sessionStorage.setItem('token', given)
  history.replaceState(null, '', '/')
}

export async function post(name, body) {
  const headers = { authorization: `Bearer ${sessionStorage.getItem('token')}`, 'accept-language': locale }
  const reply = await fetch(`/api/${name}`, { method: 'POST', headers, body }).catch(() => { throw new Error(t.gone) })
  if (reply.status === 401) throw new Error(t.noToken)
  const result = await reply.json()
  if (!reply.ok) throw new Error(result.error)
  return result
}

const { timeZone } = Intl.DateTimeFormat().resolvedOptions()
export const call = (name, parameters = {}) => post(name, JSON.stringify({ timeZone, ...parameters }))

/** One run at a time, and one more if asked meanwhile: typing never queues up requests or shows an older answer last. */
export function coalesced(work) {
  let running, again
  return () => {
    again = true
    return running ??= (async () => {
      try {
        while (again) { again = false; await work() }
      } finally { running = null }
    })()
  }
}
