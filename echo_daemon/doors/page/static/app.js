import { call } from './api.js'
import { $, button, dialog, h, toast, when } from './dom.js'
import { showMemory } from './memory.js'
import { showRecovery } from './recovery.js'
import { showSaid } from './said.js'
import { locale, t } from './words.js'

const VIEWS = { said: showSaid, memory: showMemory, recovery: showRecovery }
const STATUS_MS = 5000

document.documentElement.lang = locale
for (const element of document.querySelectorAll('[data-text], [data-hint], [data-label]')) {
  const { text, hint, label } = element.dataset
  if (text) element.textContent = t[text]
  if (hint) element.placeholder = t[hint]
  if (hint ?? label) element.ariaLabel = t[hint ?? label]
}

async function route() {
  const name = Object.hasOwn(VIEWS, location.hash.slice(1)) ? location.hash.slice(1) : 'said'
  for (const view in VIEWS) $(`view-${view}`).hidden = view !== name
  for (const link of document.querySelectorAll('nav a')) link.ariaCurrent = link.hash === `#${name}` ? 'page' : null
  await VIEWS[name]()
}

async function showStatus() {
  const status = await call('status').catch(error => ({ problem: error.message, unreadable: [] }))
  const { problem, enabled, running, pendingLogs, messages, newest, unreadable } = status
  const freshness = problem ?? (!enabled ? t.off : !running ? t.noDaemon : pendingLogs ? t.pending(pendingLogs) : t.live)
  const facts = problem ? [] : [t.messages(messages), newest && t.newest(when(newest))]
  const list = () => dialog(t.unreadable(unreadable.length), h('ul', {}, unreadable.map(log => h('li', {}, `${log.path}: ${log.reason}`))))
  const line = h('div', {},
    h('span', { className: `dot ${problem ? 'bad' : freshness === t.live ? 'good' : ''}` }),
    [freshness, ...facts].filter(Boolean).join(' · '),
    unreadable.length && button(t.unreadable(unreadable.length), list, 'link danger'))
  if (line.textContent !== $('status').textContent) $('status').replaceChildren(line)
}

addEventListener('unhandledrejection', event => toast(event.reason.message))
addEventListener('hashchange', route)
addEventListener('keydown', event => {
  if (event.key !== '/' || event.target.closest('input, textarea, dialog')) return
  event.preventDefault()
  document.querySelector('section:not([hidden]) input[type=search]')?.focus()
})
setInterval(() => document.hidden || showStatus(), STATUS_MS)
route().finally(showStatus)
