// What I said.
import { call, coalesced } from './api.js'
import { $, button, copy, dialog, empty, folderName, h, onTyping, toast, when } from './dom.js'
import { heatmap } from './heatmap.js'
import { t } from './words.js'

const PAGE = 20
const GLANCE = 600
const CALENDAR_REST_MS = 250

let day = null
let cursor = null
let calendarTimer

const filters = () => ({ query: $('search').value, project: $('project').value, includeExpired: $('faded').checked })
const fetchPage = from => call('memory_echo', { ...filters(), day: day?.iso, limit: PAGE, cursor: from })

/** Highlights count code points, as Python does, where a string's indices count UTF-16 units. */
function marked({ text, highlights = [] }, whole) {
  const start = whole ? 0 : Math.max(0, (highlights[0]?.[0] ?? 0) - GLANCE / 4)
  const end = whole ? text.length : start + GLANCE
  const characters = Array.from(text.slice(0, 2 * end + 2))
  const slice = (from, to) => characters.slice(from, to).join('')
  const parts = [start && '…']
  let done = start
  for (const [from, to] of highlights.filter(([, to]) => to <= end)) {
    parts.push(slice(done, from), h('mark', {}, slice(from, to)))
    done = to
  }
  return [...parts, slice(done, end), characters.length > end && '…']
}

function message(said, { actions = [], whole = false, className = '' } = {}) {
  return h('article', { className: `card message ${className}` },
    h('div', { className: 'bar meta' },
      h('time', {}, when(said.saidAt)),
      h('span', { className: 'tag', title: said.project ?? '' }, folderName(said.project ?? said.source)),
      said.validUntil && said.validUntil < Date.now() && h('span', { className: 'tag plain' }, t.faded),
      h('span', { className: 'end' }, actions)),
    h('p', {}, marked(said, whole)))
}

const result = hit => message(hit, {
  className: hit.match,
  actions: [button(t.copy, () => copy(hit.text)), button(t.open, () => open(hit)), button(t.forget, () => forget(hit), 'link danger')],
})

async function open({ id }) {
  const { hits: [hit], note } = await call('memory_echo', { ids: [id], context: 3, includeExpired: true })
  if (!hit) return toast(note)
  const turns = [...hit.before, hit, ...hit.after].map(said => message(said, { whole: true, className: said === hit ? 'chosen' : '' }))
  dialog(hit.sessionTitle, [h('p', { className: 'quiet' }, [hit.project, hit.sessionId].filter(Boolean).join(' · ')), ...turns])
}

async function forget(hit) {
  const { stillIn } = await call('forget', { ids: [hit.id], dryRun: true })
  const copies = Object.entries(stillIn).flatMap(([place, found]) => found.map(one => h('li', {}, `${t.places[place]}: ${one}`)))
  const remaining = copies.length && h('div', { className: 'quiet' }, t.stillIn, h('ul', {}, copies))
  if (!await dialog(t.forgetTitle, [message(hit), h('p', {}, t.forgetAbout), remaining], t.forget)) return
  await call('forget', { ids: [hit.id] })
  toast(t.forgotten)
  await refresh()
}

function missed({ miss, note }) {
  const [title, about] = t.misses[miss]
  const way = {
    'expired': button(t.showFaded, () => $('faded').click(), 'primary'),
    'unavailable': button(t.retry, refresh, 'primary'),
    'not-found': (day || $('project').value) && button(t.clearFilters, () => { $('project').value = ''; pick(null) }, ''),
  }[miss]
  const state = empty(title, h('p', {}, about), h('p', { className: 'quiet' }, note), way)
  state.dataset.miss = miss
  return state
}

const group = (title, hits) => hits.length ? [h('h2', { className: 'divider' }, title), ...hits.map(result)] : []

function offerMore(answer) {
  cursor = answer.cursor
  $('more').hidden = !cursor
}

const search = coalesced(async () => {
  const answer = await fetchPage(null)
  const of = match => answer.hits.filter(hit => hit.match === match)
  $('results').replaceChildren(...answer.miss
    ? [missed(answer), ...group(t.nearest, answer.nearest.slice(0, 3))]
    : [...of('exact').map(result), ...group(t.related, of('related'))])
  const total = answer.totalIsExact ? t.messages(answer.total) : t.atLeast(answer.total)
  $('count').textContent = answer.miss ? ''
    : answer.complete && !(answer.ranked && answer.expired) ? [total, answer.expired && t.alsoFaded(answer.expired)].filter(Boolean).join(' · ')
    : answer.note // it says what could not be seen, or that the best match has faded
  offerMore(answer)
})

const paint = heatmap($('heatmap'), chosen => pick(chosen.iso === day?.iso ? null : chosen))

const drawCalendar = coalesced(async () => {
  const { buckets } = await call('memory_echo', { ...filters(), mode: 'bucket', by: 'day', days: 372 })
  paint(buckets, day?.iso)
})

/** The calendar counts every match, so it waits for a pause in the typing. */
function refresh() {
  clearTimeout(calendarTimer)
  calendarTimer = setTimeout(drawCalendar, CALENDAR_REST_MS)
  return search()
}

function pick(chosen) {
  day = chosen
  Object.assign($('day'), { hidden: !day, textContent: `${day?.label} ✕` })
  refresh()
}

onTyping($('search'), refresh)
$('project').onchange = $('faded').onchange = refresh
$('day').onclick = () => pick(null)
$('more').onclick = async () => {
  const from = cursor
  const answer = await fetchPage(from)
  if (from !== cursor) return
  $('results').append(...answer.hits.map(result))
  offerMore(answer)
}
$('project').append(new Option(t.allProjects, ''))

export async function showSaid() {
  $('search').focus()
  $('heatmap').parentElement.scrollLeft = $('heatmap').scrollWidth
  await search()
  await drawCalendar()
  const { projects } = await call('overview')
  const chosen = $('project').value
  const options = projects.map(({ path }) => new Option(`${folderName(path)} — ${path}`, path, false, path === chosen))
  $('project').replaceChildren(new Option(t.allProjects, ''), ...options)
}
