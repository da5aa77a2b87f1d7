// Building blocks. Users' text only ever becomes text nodes; the page's CSP forbids innerHTML outright.
import { locale, t } from './words.js'

export const $ = id => document.getElementById(id)

export function h(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties)
  element.append(...children.flat().filter(Boolean))
  return element
}

export const button = (label, onclick, className = 'link') => h('button', { type: 'button', className, onclick }, label)

export const empty = (title, ...rest) => h('div', { className: 'empty' }, h('h2', {}, title), ...rest)

const moments = new Intl.DateTimeFormat(locale, { dateStyle: 'medium', timeStyle: 'short' })
export const when = moment => moments.format(moment)

export const folderName = path => path.split('/').filter(Boolean).at(-1) ?? path

let toastTimer
export function toast(text) {
  Object.assign($('toast'), { textContent: text, hidden: false })
  clearTimeout(toastTimer)
  toastTimer = setTimeout(() => { $('toast').hidden = true }, 2500 + 40 * text.length)
}

export async function copy(text) {
  await navigator.clipboard.writeText(text)
  toast(t.copied)
}

/** Resolves to whether the action was chosen. Without an action, the dialog only shows its content. */
export function dialog(title, content, action) {
  const box = h('dialog', { ariaLabel: title }, h('h2', {}, title), h('div', { className: 'content' }, content))
  const leave = Object.assign(button(action ? t.cancel : t.close, () => box.close(), ''), { autofocus: true })
  box.append(h('div', { className: 'bar last' }, leave, action && button(action, () => box.close('yes'), 'danger')))
  document.body.append(box)
  box.showModal()
  return new Promise(resolve => box.addEventListener('close', () => { box.remove(); resolve(box.returnValue === 'yes') }))
}

/** Calls back as the user types, but not with the half-formed pinyin of an input method. */
export function onTyping(input, callback) {
  input.addEventListener('input', event => { if (!event.isComposing) callback() })
  input.addEventListener('compositionend', callback)
}
