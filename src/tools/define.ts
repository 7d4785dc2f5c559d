import type { Principal } from '../principal.js'

type Awaitable<T> = T | Promise<T>
type Id = string | number | bigint

/** A TypeBox schema's value type. Plain JSON Schema carries none, so its values are open records. */
export type Infer<S> = S extends { static: infer T } ? T : Record<string, unknown>
/** Readonly at every depth, so that a tool may return constants. Dates are written as ISO strings. */
type Returned<T> = T extends object ? { readonly [K in keyof T]: Returned<T[K]> } : string extends T ? T | Date : T
type Result<S> = S extends { static: infer T } ? Returned<T> : unknown

/** Whom an object belongs to. The plugin compares both fields with the caller; take them from the stored row. */
export interface Owned {
  tenantId?: Id | null | undefined
  ownerId: Id | readonly Id[] | null
}

export interface Target<Data> extends Owned {
  /** Names the object within its tenant, the same in every tool: `order:1042`. One write at a time holds it. */
  ref: string
  data: Data
  /** Other objects that the call names, such as a payment method. A missing one refuses the call. */
  related?: readonly ((Owned & { ref?: string; data?: unknown }) | null | undefined)[]
}

export interface LoaderContext<Input, Who = Principal> {
  /** Validated against the tool's schema. Not yet checked for ownership. */
  input: Input
  principal: Who
  locale: string
  /** Aborts when the callback's time is up. */
  readonly signal: AbortSignal
}

export interface Context<Input, Data, Who = Principal> extends LoaderContext<Input, Who> {
  /** The loaded `data`. Its tenant and owner match the caller. */
  target: Data
}

export interface WriteContext<Input, Data, Quote> extends Context<Input, Data> {
  /** The figures of the preview that the user saw. */
  quote: Quote
  /** The action's id: the same on every attempt. Pass it to the target system. */
  idempotencyKey: string
}

export interface ToolPreview<Quote> {
  title: string
  details?: readonly { label: string; value: string | number }[]
  /** The words on the confirm button; the title by default. */
  button?: string
  /** JSON figures that `execute` must use. They are bound by the digest, and shown to nobody. */
  quote?: Quote
}

export class Denial {
  constructor(
    readonly reason: string,
    readonly message: string
  ) {}
}

/** Refuses a call from `authorize`. `reason` is a short code for the audit; the model and the user see `message`. */
export const deny = (reason: string, message = 'A business rule does not allow this.'): Denial =>
  new Denial(reason, message)

/** Throw it from `execute` or `undo` only when it is certain that nothing changed. The model sees its message. */
export class ToolError extends Error {
  override readonly name = 'ToolError'
  constructor(
    readonly code: string,
    message: string
  ) {
    super(message)
  }
}

export const UNTRUSTED = 'x-untrusted'

/** Marks output that other people wrote. Once a chat has read it, even its reversible writes need confirmation. */
export const untrusted = <S extends object>(schema: S): S => ({ ...schema, [UNTRUSTED]: true })

/** What the target system's own records say about a write. */
export type Reconciled<Output> = { status: 'succeeded'; output?: Output } | { status: 'failed' | 'unknown' }

export interface ToolLimits {
  sessionCalls?: number
  sessionCost?: number
  userCostPerDay?: number
}

type Loader<Input, Data> = 'self' | ((context: LoaderContext<Input>) => Awaitable<Target<Data> | null | undefined>)
type Condition<C> = boolean | ((context: C) => Awaitable<boolean>)

interface Common<In, Out, C> {
  name: string
  /** Change it when the tool's behaviour changes: open drafts of another version do not run. */
  version: string
  description: string
  input: In
  output: Out
  /** Names the rules in the audit. By default a hash of the tool's schemas, limits and policy callbacks. */
  policyVersion?: string
  /** Only `true` allows. */
  authorize?: (context: C) => Awaitable<boolean | Denial>
  limits?: ToolLimits
  cost?: (context: C) => Awaitable<number>
  /** For each callback and each attempt; 10,000 by default. */
  timeoutMs?: number
}

interface Read<In, Out, C> extends Common<In, Out, C> {
  execute: (context: C) => Awaitable<Result<Out>>
  preview?: never
  undo?: never
  confirm?: never
  stepUp?: never
  approval?: never
}

interface PublicTool<In, Out> extends Read<In, Out, Context<Infer<In>, undefined, Principal | undefined>> {
  risk: 'public'
  target?: never
  roles?: never
}

interface PersonalTool<In, Out, Data> extends Read<In, Out, Context<Infer<In>, Data>> {
  risk: 'personal'
  target: Loader<Infer<In>, Data>
  /** Hides the tool from, and refuses it to, anyone without one of these. */
  roles?: readonly string[]
}

type Undo<In, Out, Data, Quote> = (context: WriteContext<Infer<In>, Data, Quote> & { output: Infer<Out> }) => unknown
/** Here `target` is absent if the loader no longer finds it. */
type Reconcile<In, Data, Quote, Output> = (
  context: WriteContext<Infer<In>, Data | undefined, Quote>
) => Awaitable<Reconciled<Output>>

interface Write<In, Out, Data, Quote> extends Common<In, Out, Context<Infer<In>, Data>> {
  target: Loader<Infer<In>, Data>
  /** Hides the tool from, and refuses it to, anyone without one of these. */
  roles?: readonly string[]
  /** Built for the draft and again just before execution, so it must not depend on the clock or on chance. */
  preview: (context: Context<Infer<In>, Data>) => Awaitable<ToolPreview<Quote>>
  /** Runs at most once per action, unless `idempotent`: after the claim, confirmation and every check. */
  execute: (context: WriteContext<Infer<In>, Data, Quote>) => Awaitable<Result<Out>>
  /** Needs a login in the last 5 minutes. */
  stepUp?: Condition<Context<Infer<In>, Data>>
  /** Needs a second person. */
  approval?: Condition<Context<Infer<In>, Data>>
  /** The target system honours `idempotencyKey`, so a failed attempt may be retried. */
  idempotent?: boolean
  reconcile?: Reconcile<In, Data, Quote, Result<Out>>
  /** As `reconcile`, for an undo whose outcome is unknown. */
  reconcileUndo?: Reconcile<In, Data, Quote, never>
  /** 86,400 by default. */
  undoWindowSeconds?: number
}

interface ReversibleTool<In, Out, Data, Quote> extends Write<In, Out, Data, Quote> {
  risk: 'reversible'
  confirm?: Condition<Context<Infer<In>, Data>>
  undo: Undo<In, Out, Data, Quote>
}

interface CriticalTool<In, Out, Data, Quote> extends Write<In, Out, Data, Quote> {
  risk: 'critical'
  confirm?: true
  undo?: Undo<In, Out, Data, Quote>
}

export type ToolDefinition<In = object, Out = object, Data = unknown, Quote = unknown> =
  | PublicTool<In, Out>
  | PersonalTool<In, Out, Data>
  | ReversibleTool<In, Out, Data, Quote>
  | CriticalTool<In, Out, Data, Quote>

/**
 * Declares a tool and infers its callbacks' types from the schemas, the loader and the preview.
 * TypeScript infers from top to bottom: write `target`, then `preview`, before the callbacks that use them.
 */
export function defineTool<In extends object, Out extends object, Data = undefined, Quote = undefined>(
  definition: ToolDefinition<In, Out, Data, Quote>
): ToolDefinition {
  return definition as unknown as ToolDefinition
}
