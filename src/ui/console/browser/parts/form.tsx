import type { ComponentChildren, VNode } from 'preact'
import { useId, useState } from 'preact/hooks'
import type { Values } from '../address.js'
import { may, type Staff } from '../staff.js'
import { Failure } from './load.js'

interface Task {
  busy: boolean
  error?: unknown
  /** Does nothing while an earlier run lasts, so a double click sends one request. */
  run: (work: () => unknown) => void
}

export function useTask(): Task {
  const [state, setState] = useState<Omit<Task, 'run'>>({ busy: false })
  const run = (work: () => unknown): void => {
    if (state.busy) return
    setState({ busy: true })
    new Promise((resolve) => resolve(work())).then(
      () => setState({ busy: false }),
      (error: unknown) => setState({ busy: false, error })
    )
  }
  return { ...state, run }
}

/** The filled fields, without the spaces that come along with pasted text, and the pressed button's value. */
export function valuesOf(event: SubmitEvent): Values {
  event.preventDefault()
  const fields = [...new FormData(event.target as HTMLFormElement, event.submitter)] as [string, string][]
  return Object.fromEntries(fields.map(([name, value]) => [name, value.trim()]).filter(([, value]) => value))
}

interface FormProps {
  submit: (values: Values) => unknown
  buttons: ComponentChildren
  children: ComponentChildren
}

export function Form({ submit, buttons, children }: FormProps): VNode {
  const { busy, error, run } = useTask()
  const onSubmit = (event: SubmitEvent): void => {
    const values = valuesOf(event)
    run(() => submit(values))
  }
  return (
    <form onSubmit={onSubmit} aria-busy={busy} autocomplete="off">
      <div class="fields">{children}</div>
      {error !== undefined && <Failure error={error} />}
      <div class="buttons">{buttons}</div>
    </form>
  )
}

interface FieldProps {
  label: string
  name: string
  initial?: string
  hint?: string
  required?: boolean
  wide?: boolean
  type?: 'text' | 'password' | 'datetime-local' | 'lines'
  options?: (readonly [value: string, label: string])[]
  /** Offered while typing. Other text is let through. */
  suggestions?: readonly string[]
  placeholder?: string
  minLength?: number
  maxLength?: number
}

export function Field({ label, initial, hint, wide, type = 'text', options, suggestions, ...rest }: FieldProps): VNode {
  const id = useId()
  const shared = { ...rest, id, 'aria-describedby': hint && `${id}-hint` }
  return (
    <div class={wide ? 'field wide' : 'field'}>
      <label for={id}>{label}</label>
      {options ? (
        <select {...shared}>
          {options.map(([value, text]) => (
            <option
              value={value}
              ref={(option) => {
                if (value === initial) option?.setAttribute('selected', '')
              }}
            >
              {text}
            </option>
          ))}
        </select>
      ) : type === 'lines' ? (
        <textarea {...shared} rows={3} spellcheck={false} />
      ) : (
        <input
          {...shared}
          list={suggestions && `${id}-list`}
          type={type as 'text'}
          defaultValue={initial}
          spellcheck={false}
        />
      )}
      {suggestions && (
        <datalist id={`${id}-list`}>
          {[...new Set(suggestions)].toSorted().map((value) => (
            <option value={value} />
          ))}
        </datalist>
      )}
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  )
}

export const ReasonField = ({ initial }: { initial?: string }): VNode => (
  <Field
    label="Reason"
    name="reason"
    initial={initial}
    hint="Recorded in the access log, with who you are."
    placeholder="Ticket 5821: refund dispute"
    minLength={3}
    maxLength={500}
    required
    wide
  />
)

export const PeriodFields = ({ from, to, required }: { from?: string; to?: string; required?: boolean }): VNode => (
  <>
    <Field label="From" name="from" type="datetime-local" initial={from} required={required} />
    <Field label="Until" name="to" type="datetime-local" initial={to} />
  </>
)

export const TenantField = ({ me, initial }: { me: Staff; initial?: string }): VNode | null =>
  may(me, 'admin') ? <Field label="Tenant" name="tenantId" initial={initial} placeholder="Your own" /> : null

interface ChoicesProps {
  label: string
  name: string
  options: (readonly [value: string, title: string, meaning: string])[]
}

/** None is chosen to begin with: these are decisions that nobody should make by default. */
export const Choices = ({ label, name, options }: ChoicesProps): VNode => (
  <fieldset class="choices">
    <legend>{label}</legend>
    {options.map(([value, title, meaning]) => (
      <label>
        <input type="radio" name={name} value={value} required />
        <strong>{title}</strong> <small>{meaning}</small>
      </label>
    ))}
  </fieldset>
)
