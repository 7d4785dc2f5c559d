import { ensure } from '../checks.js'
import type { Preview } from '../contract/actions.js'
import type { ToolPreview } from './define.js'
import { revealHidden } from './hidden-text.js'
import { MAX_OUTPUT_BYTES } from './output.js'

export interface Shown {
  preview: Preview
  quote?: unknown
}

/** A stray `undefined` or object must never be what a person confirms. */
function line(value: unknown, field: string): string {
  ensure(typeof value === 'string' || Number.isFinite(value), `a preview's ${field} must be text or a number`)
  return revealHidden(String(value))
}

/** What a tool's `preview` returned, in the form that is stored, shown and compared. */
export function toShown({ title, details = [], button, quote }: ToolPreview<unknown>): Shown {
  ensure(title, 'a preview needs a title')
  const preview = {
    title: line(title, 'title'),
    details: details.map(({ label, value }) => ({ label: line(label, 'label'), value: line(value, 'value') })),
    ...(button && { button: line(button, 'button') })
  }
  const text = JSON.stringify({ preview, quote })
  ensure(text.length <= MAX_OUTPUT_BYTES, `a preview must be smaller than ${MAX_OUTPUT_BYTES / 1024} KiB`)
  return JSON.parse(text) as Shown
}
