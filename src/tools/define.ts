import type { Principal } from '../base/principal.js'
import type { Risk } from '../contract/common.js'
import type { Infer, Result, Stored } from './infer.js'
import type { Later } from './later.js'
import { mark } from './mark.js'
import type { Transaction } from './transaction.js'

type Awaitable<T> = T | Promise<T>
type Id = string | number | bigint

/** The `ownerId` of a thing that nobody owns yet, such as a free slot. Its tenant is still compared. */
export const anyone: unique symbol = Symbol.for('fastify-toolgate.anyone')

/** Whom an object belongs to. The plugin compares both fields with the caller; take them from the stored row. */
export interface Owned {
  tenantId?: Id | null | undefined
  /** The symbol is `anyone`, whose own type would widen in a shared loader. */
  ownerId: Id | readonly Id[] | symbol | null
  /** Somebody with one of these may act on it without owning it. The audit says so. */
  roles?: readonly string[]
}

export interface Target<Data> extends Owned {
  /** Names the object within its tenant, the same in every tool: `order:1042`. One write at a time holds it. */
  ref: string
  data: Data
  /** Further refs that a write holds: all of them, or none. */
  locks?: readonly string[]
  /** Other objects that the call names, such as a payment method. A missing one refuses the call. */
  related?: readonly ((Owned & { ref?: string; data?: unknown }) | null | undefined)[]
}

export interface LoaderContext<Input, Who = Principal, Tx = undefined> {
  /** Validated against the tool's schema. Not yet checked for ownership. */
  input: Input
  principal: Who
  tenantId?: string
  locale: string
  /** The chat that the call was made in. */
  sessionId: string
  /** Of the action that is being checked. While a reserved draft is repeated or corrected, of that draft. */
  actionId?: string
  /** With `transaction`, in the last check. */
  tx?: Tx
  /** Aborts when the callback's time is up. */
  readonly signal: AbortSignal
}

export interface Context<Input, Data, Who = Principal, Tx = undefined> extends LoaderContext<Input, Who, Tx> {
  /** The loaded `data`. Its tenant and owner match the caller. */
  target: Data
}

export interface WriteContext<Input, Data, Quote, Who = Principal, Tx = undefined>
  extends Context<Input, Data, Who, Tx> {
  actionId: string
  tx: Tx
  /** The figures of the preview that the user saw, read back from JSON: a Date is now a string. */
  quote: Stored<Quote>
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
export const untrusted = <S extends object>(schema: S): S => mark(schema, UNTRUSTED)

/** What the target system's own records say about a write. */
export type Reconciled<Output> = { status: 'succeeded'; output?: Output } | { status: 'failed' | 'unknown' }

export interface ToolLimits {
  sessionCalls?: number
  sessionCost?: number
  userCostPerDay?: number
}

type Loader<Input, Data, Tx> =
  'self' | ((context: LoaderContext<Input, Principal, Tx>) => Awaitable<Target<Data> | null | undefined>)
type Condition<C> = boolean | ((context: C) => Awaitable<boolean>)

/** A business rule. It has one of `deny`, `confirm`, `stepUp` and `approval`, and only `false` lets a call pass it. */
export interface Rule<C> {
  /** The `reason` of its refusals, and its name in the audit. */
  id: string
  /** The rule as people read it, or that by language: `{ en: '…', fi: '…' }`. Put its thresholds in it. */
  text: string | Readonly<Record<string, string>>
  /** Refuses the call. A read can have no other kind. */
  deny?: Condition<C>
  /** Makes a reversible write wait for the user's confirmation. */
  confirm?: Condition<C>
  /** Needs a login in the last 5 minutes. */
  stepUp?: Condition<C>
  /** Needs a second person. */
  approval?: Condition<C>
  /** Neither the caller nor the model is told of it. */
  internal?: boolean
  /** It is counted, and not enforced. */
  trial?: boolean
}

export type AnyRule = Rule<never>

type Caller<R, Guests> = R extends 'public'
  ? Principal | undefined
  : true extends Guests
    ? Principal | undefined
    : Principal

/** What every tool may declare. `C` is the context of its rules. */
interface CommonFields<In, Out, Data, Tx, C> {
  name: string
  /** Change it when the tool's behaviour changes: open drafts of another version do not run. */
  version: string
  description: string
  /** TypeBox, JSON Schema, or a Standard Schema that gives its JSON Schema, such as Zod's. */
  input: In
  output: Out
  /** Every tool but a public one needs it. */
  target?: Loader<Infer<In>, Data, Tx>
  /** Hides the tool from, and refuses it to, anyone without one of these. */
  roles?: readonly string[]
  /** Names the policy in the audit. By default a hash of the tool's schemas, limits, rules and policy callbacks. */
  policyVersion?: string
  /** Asked in order. The first denial ends that. */
  rules?: readonly Rule<C>[]
  /** A rule without a text, asked before `rules`. Only `true` allows. */
  authorize?: (context: C) => Awaitable<boolean | Denial>
  limits?: ToolLimits
  cost?: (context: C) => Awaitable<number>
  /** For each callback and each attempt; 10,000 by default. */
  timeoutMs?: number
}

/** Here `target` is absent if the loader no longer finds it. */
type Reconcile<Input, Data, Quote, Who, Output> = (
  context: WriteContext<Input, Data | undefined, Quote, Who>
) => Awaitable<Reconciled<Output>>

interface WriteFields<Input, Out, Data, Quote, Found, Who, Tx, Guests> {
  /** Runs the last check and `execute` or `undo` in a transaction of your database, together with their record. */
  transaction?: Transaction<Tx>
  /** With `target: 'self'`, opens it to chats without a login. */
  guests?: Guests
  /** Built for the draft and again just before execution, so it must not depend on the clock or on chance. */
  preview?: (context: Context<Input, Data, Who, Tx>) => Awaitable<ToolPreview<Quote>>
  /** Makes a reversible write wait for the user's confirmation. A critical one always does. */
  confirm?: Condition<Context<Input, Data, Who, Tx>>
  /** Needs a login in the last 5 minutes. */
  stepUp?: Condition<Context<Input, Data, Who, Tx>>
  /** Needs a second person. */
  approval?: Condition<Context<Input, Data, Who, Tx>>
  /** The target system honours `idempotencyKey`, so a failed attempt may be retried. */
  idempotent?: boolean
  /** Asks the target system what became of a write whose outcome is unknown. */
  reconcile?: Reconcile<Input, Data, Quote, Who, Found>
  /** Access and ownership are checked again before it, but the rules are not. */
  undo?: (context: WriteContext<Input, Data, Quote, Who, Tx> & { output: Stored<Infer<Out>> }) => unknown
  /** As `reconcile`, for an undo whose outcome is unknown. */
  reconcileUndo?: Reconcile<Input, Data, Quote, Who, never>
  /** 86,400 by default. */
  undoWindowSeconds?: number
  /** Keeps something for the user while a draft waits. A ToolError means no draft. */
  reserve?: (
    context: Context<Input, Data, Who> & { actionId: string; expiresAt: Date; previousActionId?: string }
  ) => unknown
  /** Called at least once when a reserved action ends without success, also if nothing is reserved. */
  release?: (context: LoaderContext<Input, Who> & { actionId: string }) => unknown
  /**
   * Which of the user's earlier drafts of this tool a new one supersedes: those on the same target, all of them, those
   * for which this function gave the same answer, or none.
   */
  replaces?: 'target' | 'tool' | false | ((context: { input: Input }) => Id | null | undefined)
  /** The fields of the target's `data` that `execute` will set. A later draft on that target is previewed with them. */
  changes?: (context: Context<Input, Data, Who> & { quote: Stored<Quote> }) => Awaitable<Partial<NoInfer<Data>>>
  /** What the card shows after a success. */
  receipt?: (context: {
    output: Stored<Infer<Out>>
    locale: string
  }) => Awaitable<Omit<ToolPreview<never>, 'button' | 'quote'>>
}

/** One shape for all four risks: with a union, the compiler would explain a mistake against the wrong member. */
export interface ToolFields<R, In, Out, Data, Quote, Output, Found, Tx = undefined, Guests = false>
  extends CommonFields<In, Out, Data, Tx, Context<Infer<In>, Data, Caller<R, Guests>, Tx>>,
    WriteFields<Infer<In>, Out, Data, Quote, Found, Caller<R, Guests>, Tx, Guests> {
  risk: R
  /** For a write, runs at most once per action, unless `idempotent`: after the claim, confirmation and every check. */
  execute: (
    context: R extends 'public' | 'personal'
      ? Context<Infer<In>, Data, Caller<R, Guests>>
      : WriteContext<Infer<In>, Data, Quote, Caller<R, Guests>, Tx>
  ) => Awaitable<Output | (R extends 'public' | 'personal' ? never : Later)>
}

/** No value fits. The compiler's error then quotes the reason. */
interface Remove<Reason extends string> {
  readonly because: Reason
}
type Needs<Field extends string> = Record<Field, NonNullable<unknown>>
type Without<Field extends string, Reason extends string> = { [K in Field]?: Remove<Reason> }
type ReadOnly = Without<
  keyof WriteFields<never, never, never, never, never, never, never, never>,
  'only a write has this'
>

/** What each risk class must, and must not, declare. */
export interface Demands {
  public: ReadOnly & Without<'target' | 'roles', 'a public tool has no owner'>
  personal: ReadOnly & Needs<'target'>
  reversible: Needs<'target' | 'preview' | 'undo'>
  critical: Needs<'target' | 'preview'> & { confirm?: true | Remove<'a critical tool is always confirmed'> }
}

/** Any tool, as `defineTool` returns it and `tools` lists it. */
export type ToolDefinition = {
  [R in Risk]: ToolFields<R, object, object, unknown, unknown, unknown, unknown, unknown, boolean> & Demands[R]
}[Risk]

/**
 * Declares a tool and infers its callbacks' types from the schemas, the loader and the preview.
 * TypeScript infers from top to bottom: write `target`, then `preview`, before the callbacks that use them.
 */
export function defineTool<
  R extends Risk,
  In extends object,
  Out extends object,
  Data = undefined,
  Quote = undefined,
  // Without these two, an async function's `'sent'` would widen to `string` and no longer fit the schema.
  const Output extends Result<Out> = Result<Out>,
  const Found extends Result<Out> = Result<Out>,
  Tx = undefined,
  Guests extends boolean = false
>(definition: ToolFields<R, In, Out, Data, Quote, Output, Found, Tx, Guests> & Demands[R]): ToolDefinition {
  return definition as unknown as ToolDefinition
}
