import type { ComponentChildren, VNode } from 'preact'
import { link, linkWith, type Values } from '../address.js'
import { api } from '../api.js'
import { toInstant, words } from '../format.js'
import { may, type Staff } from '../staff.js'
import { Field, Form, TenantField, valuesOf } from './form.js'

interface FiltersProps {
  view: string
  filters: Values
  reload: () => void
  /** Further buttons, by their label. Each applies what is typed, and then acts on those same filters. */
  steps?: Record<string, (filters: Values) => void>
  children: ComponentChildren
}

/** A log's filters, which live in the address. */
export function Filters({ view, filters, reload, steps = {}, children }: FiltersProps): VNode {
  const apply = async ({ step, ...values }: Values): Promise<void> => {
    // What was typed may be a user id, which stays out of addresses.
    const found = values.staff ? await api('POST /staff/members/search', { body: { staff: values.staff } }) : {}
    const applied = { ...values, ...found, from: toInstant(values.from), to: toInstant(values.to) }
    const next = link(view, applied)
    if (next === location.hash) reload()
    else location.hash = next
    if (step) steps[step]?.(applied)
  }
  const buttons = (
    <>
      <button class="primary">Filter</button>
      {Object.keys(filters).length > 0 && (
        <a class="button" href={link(view)}>
          Clear
        </a>
      )}
      {Object.keys(steps).map((label) => (
        <button name="step" value={label}>
          {label}
        </button>
      ))}
    </>
  )
  return (
    <div class="panel" role="search" key={link(view, filters)}>
      <Form submit={apply} buttons={buttons}>
        {children}
      </Form>
    </div>
  )
}

/** The options of a filter that has few values. */
export const anyOr = (codes: readonly string[]): (readonly [string, string])[] => [
  ['', 'Any'],
  ...codes.map((code) => [code, words(code)] as const)
]

/** Text filters by name, folded away until one is in use. */
export const MoreFilters = ({ labels, filters }: { labels: Record<string, string>; filters: Values }): VNode => (
  <details open={Object.keys(labels).some((name) => filters[name])}>
    <summary>More filters</summary>
    <div class="fields">
      {Object.entries(labels).map(([name, label]) => (
        <Field label={label} name={name} initial={filters[name]} placeholder="As the log shows it" />
      ))}
    </div>
  </details>
)

/** Narrows a list to one person. The id stays out of the address. */
export const PersonFilter = ({ change }: { change: (userId: string | undefined) => void }): VNode => (
  <form class="beside" role="search" onSubmit={(event) => change(valuesOf(event).sought)} autocomplete="off">
    <Field label="Find in this list" name="sought" placeholder="A whole user id" />
    <button>Find</button>
  </form>
)

/** Lets an admin choose a view's tenant. Leaving the field applies it, so that no step can overlook what is typed. */
export function TenantFilter({ me, tenantId }: { me: Staff; tenantId: string | undefined }): VNode | null {
  const apply = (form: HTMLFormElement): void => {
    location.hash = linkWith({ tenantId: (new FormData(form).get('tenantId') as string).trim() })
  }
  const onSubmit = (event: SubmitEvent): void => {
    event.preventDefault()
    apply(event.target as HTMLFormElement)
  }
  return may(me, 'admin') ? (
    <form
      class="beside"
      role="search"
      onSubmit={onSubmit}
      onChange={({ currentTarget }) => apply(currentTarget)}
      autocomplete="off"
    >
      <TenantField key={tenantId} me={me} initial={tenantId} />
      <button>Show</button>
    </form>
  ) : null
}
