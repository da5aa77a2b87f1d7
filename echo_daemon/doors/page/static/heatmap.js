// A year of days, a column a week. It is one tab stop; the arrow keys move within it.
import { h } from './dom.js'
import { locale, t } from './words.js'

const WEEKS = 53
const STEPS = { ArrowUp: -1, ArrowDown: 1, ArrowLeft: -7, ArrowRight: 7 }
const days = new Intl.DateTimeFormat(locale, { dateStyle: 'medium' })
const months = new Intl.DateTimeFormat(locale, { month: 'short' })

const isoDay = date => [date.getFullYear(), date.getMonth() + 1, date.getDate()].map(n => `${n}`.padStart(2, '0')).join('-')

export function heatmap(container, onPick) {
  const today = new Date()
  const count = (WEEKS - 1) * 7 + (today.getDay() + 6) % 7 + 1
  const cells = []
  for (let index = 0; index < count; index++) {
    const date = new Date(today.getFullYear(), today.getMonth(), today.getDate() - count + 1 + index)
    if (index % 7 === 0) container.append(h('span', {}, date.getDate() <= 7 && index < count - 7 && months.format(date)))
    const day = { iso: isoDay(date), label: days.format(date) }
    const cell = h('button', { tabIndex: index === count - 1 ? 0 : -1, onclick: () => onPick(day) })
    cell.onkeydown = event => {
      const target = cells[index + STEPS[event.key]]?.cell
      if (!target) return
      event.preventDefault()
      cell.tabIndex = -1
      target.tabIndex = 0
      target.focus()
    }
    cells.push({ cell, day })
    container.append(cell)
  }

  return function paint(buckets, chosen) {
    const counts = new Map(buckets.map(bucket => [isoDay(new Date(bucket.from)), bucket.count]))
    const most = Math.max(1, ...counts.values())
    for (const { cell, day } of cells) {
      const messages = counts.get(day.iso) ?? 0
      cell.dataset.level = Math.ceil(4 * Math.sqrt(messages / most))
      cell.title = `${day.label} · ${t.messages(messages)}`
      cell.ariaPressed = day.iso === chosen
    }
  }
}
