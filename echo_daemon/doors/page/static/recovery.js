// Recovery records.
import { call } from './api.js'
import { $, button, copy, dialog, empty, folderName, h, when } from './dom.js'
import { t } from './words.js'

async function preview(code) {
  const { block } = await call('recovery_show', { code })
  dialog(code, h('pre', {}, block))
}

async function remove(code) {
  if (await dialog(t.deleteRecord(code), [], t.delete)) await call('recovery_delete', { code }).then(showRecovery)
}

const card = (code, facts, text, ...actions) => h('article', { className: 'card message' },
  h('div', { className: 'bar meta' },
    h('code', {}, code), facts,
    h('span', { className: 'end' }, actions, button(t.delete, () => remove(code), 'link danger'))),
  h('p', {}, text))

const record = ({ code, createdAt, cwd, messages, label, title }) => card(
  code,
  [h('time', {}, when(createdAt)), cwd && h('span', { className: 'tag' }, folderName(cwd)), h('span', {}, t.messages(messages))],
  label ?? title,
  button(t.preview, () => preview(code)),
  button(t.copyRestore, () => copy(`/recovery memory ${code}`)))

export async function showRecovery() {
  const { records, damaged } = await call('recovery_list', { limit: 1000 })
  const cards = [...records.map(record), ...damaged.map(code => card(code, [], t.damaged))]
  $('records').replaceChildren(...cards.length ? cards : [empty(t.noRecords[0], h('p', {}, t.noRecords[1]))])
}
