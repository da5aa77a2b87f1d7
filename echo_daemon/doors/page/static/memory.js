// Long-term memory.
import { call, coalesced, post } from './api.js'
import { $, button, dialog, folderName, h, onTyping } from './dom.js'
import { t } from './words.js'

const JOB_POLL_MS = 2000

let page = 1
let jobTimer

const boxes = () => [...$('memories').querySelectorAll('input[type=checkbox]')]
const chosen = () => boxes().filter(box => box.checked).map(box => Number(box.value))
const cells = (...contents) => contents.map(content => h('td', {}, content))

function showChoice() {
  $('delete-chosen').disabled = !chosen().length
  $('choose-all').checked = boxes().length > 0 && chosen().length === boxes().length
}

function row(entry) {
  const line = h('tr', {}, cells(
    h('input', { type: 'checkbox', value: entry.id, ariaLabel: `${t.choose} ${entry.key}`, onchange: showChoice }),
    entry.key,
    entry.value,
    h('span', { className: `tag ${entry.origin === 'manual' ? 'plain' : ''}` }, t.origins[entry.origin]),
    button(t.edit, () => edit(entry, line))))
  return line
}

function edit(entry, line) {
  const key = h('input', { value: entry.key, maxLength: 200, ariaLabel: t.key })
  const value = h('textarea', { value: entry.value, maxLength: 4000, rows: 2, ariaLabel: t.value })
  const close = shown => {
    const closed = row(shown)
    editor.replaceWith(closed)
    closed.querySelector('button').focus()
    return tryMessage()
  }
  const save = async () => close(await call('memory_edit', { id: entry.id, key: key.value, value: value.value }))
  const editor = h('tr', {}, cells('', key, value, button(t.cancel, () => close(entry)), button(t.save, save)))
  editor.onkeydown = event => {
    if (event.isComposing) return // Enter and Escape belong to the input method then
    if (event.key === 'Escape') close(entry)
    if (event.key === 'Enter' && !event.shiftKey && event.target.tagName !== 'BUTTON') { event.preventDefault(); save() }
  }
  line.replaceWith(editor)
  value.focus()
}

const list = coalesced(async () => {
  const found = await call('memory_list', { search: $('memory-search').value, page })
  if (page > found.pages) return void turnTo(found.pages)
  const step = (label, to) => Object.assign(button(label, () => turnTo(to)), { disabled: to < 1 || to > found.pages })
  $('recall').checked = found.on
  $('memory-table').hidden = !found.total
  $('memories').replaceChildren(...found.entries.map(row))
  $('memory-foot').replaceChildren(
    h('span', { className: 'quiet' }, found.total ? t.memories(found.total) : t.noMemories),
    h('span', { className: 'end', hidden: found.pages === 1 }, step(t.previous, page - 1), ` ${page} / ${found.pages} `, step(t.next, page + 1)))
  showChoice()
  await tryMessage()
})

function turnTo(number) {
  page = number
  return list()
}

const tryMessage = coalesced(async () => {
  const text = $('try').value.trim()
  const { entries } = text ? await call('memory_match', { text }) : { entries: [] }
  const items = entries.map(({ key, value }) => h('li', {}, h('b', {}, key), ' ', value))
  $('recalled').replaceChildren(...text && !items.length ? [h('li', { className: 'quiet' }, t.recallsNothing)] : items)
})

async function showJobs() {
  clearTimeout(jobTimer)
  const { jobs } = await call('migration_status')
  const isOpen = ({ state }) => state === 'waiting' || state === 'running'
  $('jobs').replaceChildren(...jobs.filter((job, place) => place < 4 || isOpen(job)).map(job => h('li', {},
    h('b', {}, t.states[job.state]), ' ',
    h('span', { className: 'quiet' }, [job.file.includes('/echod-upload-') ? t.uploaded : folderName(job.file), job.note].filter(Boolean).join(': ')),
    isOpen(job) && button(t.cancel, () => call('migration_cancel', { id: job.id }).then(showJobs)))))
  if (jobs.some(isOpen)) jobTimer = setTimeout(awaitJobs, JOB_POLL_MS, JSON.stringify(jobs))
}

/** Redraws only on a change, which would otherwise interrupt an edit or the keyboard's focus. */
async function awaitJobs(known) {
  const { jobs } = await call('migration_status')
  if (JSON.stringify(jobs) === known) jobTimer = setTimeout(awaitJobs, JOB_POLL_MS, known)
  else await showMemory()
}

onTyping($('memory-search'), () => turnTo(1))
onTyping($('try'), tryMessage)
$('recall').onchange = () => call('memory_switch', { on: $('recall').checked }).then(tryMessage)
$('choose-all').onchange = () => {
  for (const box of boxes()) box.checked = $('choose-all').checked
  showChoice()
}
$('delete-chosen').onclick = async () => {
  const ids = chosen()
  if (await dialog(t.deleteMemories(ids.length), [], t.delete)) await call('memory_delete', { ids }).then(list)
}
$('add').onsubmit = async event => {
  event.preventDefault()
  await call('memory_add', Object.fromEntries(new FormData($('add'))))
  $('add').reset()
  $('add').elements.key.focus()
  await turnTo(1)
}
$('migrate').onclick = () => $('export-file').click()
$('export-file').onchange = async () => {
  Object.assign($('migrate'), { disabled: true, textContent: t.uploading })
  try {
    await post('upload', $('export-file').files[0])
    await showMemory()
  } catch (error) {
    $('jobs').prepend(h('li', {}, h('b', {}, t.states.failed), ' ', error.message))
  } finally {
    Object.assign($('migrate'), { disabled: false, textContent: t.migrate })
    $('export-file').value = ''
  }
}

export const showMemory = () => Promise.all([list(), showJobs()])
