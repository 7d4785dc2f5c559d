// Before there is a draft, an input goes through the app's router and the route's validators, but no hook or handler.
import { isDeepStrictEqual } from 'node:util'
import { isRecord } from '../../src/base/checks.js'
import { pointerStep } from '../../src/base/faults.js'
import { validatorFor } from '../../src/base/validation.js'
import type { Fault } from '../../src/contract/problem.js'
import { ToolError } from '../../src/tools/define.js'
import { canonical, copy } from '../../src/tools/input.js'
import type { PreparedInput } from '../../src/tools/schemas.js'
import type { Judge } from '../../src/tools/standard-schema.js'
import type { Layout } from './layout.js'
import type { Part } from './parts.js'
import { arrives, nameOf, toRequest, type Values } from './request.js'
import { type Reader, readerOf } from './validator.js'

/** What a library has made of each part, under the names of the input's fields. */
type Rehearsal = { read: Values; faults?: undefined } | { faults: Fault[] }

/** A library's value may hold a Date or a BigInt. */
const asJson = (value: unknown): Values => (isRecord(value) ? (JSON.parse(canonical(value)) as Values) : {})

function changed(key: string, got: unknown): Fault {
  const fate = got === undefined ? 'dropped' : `read as ${canonical(got).slice(0, 100)}`
  return { path: pointerStep(key), message: `would be ${fate} by the system behind this tool` }
}

async function rehearsePart(part: Part, read: Reader, sent: Values, received: Values): Promise<Rehearsal> {
  const reading = await read(received)
  if (reading.faults) return reading
  const got = asJson(reading.value)
  // A transform is the route's to make, but it must read an address's text as it reads the value itself.
  // `z.coerce.boolean()`, for one, reads "false" as true.
  const direct = reading.transforms && part.name !== 'body' ? await read(sent) : reading
  const meant = reading.transforms ? asJson((direct.faults ? reading : direct).value) : sent
  const isDropped = (key: string): boolean => !Object.hasOwn(part.properties, key) && !Object.hasOwn(got, key)
  const key = Object.keys(sent).find((key) => isDropped(key) || !arrives(meant[key], got[key]))
  return key === undefined ? { read: reading.transforms ? got : {} } : { faults: [changed(key, got[key])] }
}

function rehearser(layout: Layout): (input: Values) => Promise<Rehearsal> {
  const readers = Object.values(layout.parts).map((part) => ({ part, read: readerOf(part, layout.route) }))
  return async (input) => {
    const { sent, received } = toRequest(layout, input)
    const all: Values = {}
    for (const { part, read } of readers) {
      if (!read) continue
      const inInput = (key: string): string => nameOf(layout, part.name, key)
      const rehearsal = await rehearsePart(part, read, sent[part.name], received[part.name])
      if (rehearsal.faults) {
        const toInputPath = (path: string): string => path.replace(/(?<=^\/)[^/]+/, inInput)
        return { faults: rehearsal.faults.map(({ path, message }) => ({ path: toInputPath(path), message })) }
      }
      for (const [key, value] of Object.entries(rehearsal.read)) all[inInput(key)] = value
    }
    return { read: all }
  }
}

/** `sent`, with the fields that only `read` has, at any depth. */
function withAdditions(sent: unknown, read: unknown): unknown {
  if (Array.isArray(sent) && Array.isArray(read)) return sent.map((item, index) => withAdditions(item, read[index]))
  if (!isRecord(sent) || !isRecord(read)) return sent === undefined ? read : sent
  return Object.fromEntries(Object.keys({ ...sent, ...read }).map((key) => [key, withAdditions(sent[key], read[key])]))
}

/**
 * Refuses an input that its route would refuse or change. With `fillsDefaults`, it adds the defaults of the route's
 * library, drawn for this call, so that the user confirms them and the route draws no others.
 */
export function routeJudge(layout: Layout, { told, enforced, judge }: PreparedInput, fillsDefaults: boolean): Judge {
  const rehearse = rehearser(layout)
  const validate = validatorFor(enforced)

  /** Whether the route reads the filled-in field as it read the input without it. */
  async function readsAs(input: Values, name: string, read: unknown): Promise<boolean> {
    if (validate(input)) return false
    try {
      const again = await rehearse(input)
      return !again.faults && isDeepStrictEqual(again.read[name], read)
    } catch (error) {
      if (error instanceof ToolError) return false
      throw error
    }
  }

  /** A default that is then transformed can only be sent as the schema wrote it. */
  async function fillIn(input: Values, name: string, read: unknown): Promise<Values> {
    for (const source of [read, copy(told.properties?.[name]?.default)]) {
      const filled = { ...input, [name]: withAdditions(input[name], source) }
      if (isDeepStrictEqual(filled[name], input[name])) break
      if (await readsAs(filled, name, read)) return filled
    }
    return input
  }

  return async (given) => {
    const verdict = (await judge?.(given)) ?? { value: given }
    if (verdict.faults) return verdict
    const rehearsal = await rehearse(asJson(verdict.value))
    if (rehearsal.faults) return rehearsal
    if (!fillsDefaults) return verdict
    let input = verdict.value as Values
    for (const [name, read] of Object.entries(rehearsal.read)) input = await fillIn(input, name, read)
    return { value: input }
  }
}
