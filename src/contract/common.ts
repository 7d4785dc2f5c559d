import {
  type SchemaOptions,
  type Static,
  type TArray,
  type TObject,
  type TOptional,
  type TSchema,
  type TString,
  type TUnsafe,
  Type
} from '@sinclair/typebox'

/** A string enum, in the spelling that SDK generators understand. */
export function oneOf<const T extends readonly string[]>(values: T, options?: SchemaOptions): TUnsafe<T[number]> {
  return Type.Unsafe<T[number]>({ type: 'string', enum: [...values], ...options })
}

export function page<T extends TSchema>($id: string, item: T): TObject<{ items: TArray<T>; next: TOptional<TString> }> {
  const next = Type.Optional(Type.String({ description: 'Send as `cursor` for the next page. Absent on the last.' }))
  return Type.Object({ items: Type.Array(item), next }, { $id })
}

/** For text that reaches a database column, which can hold neither NUL nor half a surrogate pair. */
export const PLAIN_TEXT = '^[^\\u0000-\\u001f\\ud800-\\udfff]*$'
export const UUID = '^[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{12}$'
/** A whole id, or its end as a table shows it. */
export const SHORT_ID = '^\\s*(?:…|\\.\\.\\.)?[0-9a-fA-F-]{8,36}\\s*$'
const SERIAL = '^[0-9]{1,15}$'
/** A seal's number and its signature. */
export const HEAD = '^\\s*[1-9][0-9]{0,14}-[0-9a-fA-F]{32}\\s*$'
export const TOOL_NAME = '^[A-Za-z_][A-Za-z0-9_-]{0,63}$'

/** What a person is told in place of a pattern. */
export const PATTERN_FAULTS: Record<string, string> = {
  [PLAIN_TEXT]: 'must be text without control characters',
  [UUID]: 'must be a whole id, such as 01943a6c-52d0-7c1e-9b5a-3f6e8d2c4a10',
  [SHORT_ID]: 'must be an id, or at least its last 8 characters',
  [TOOL_NAME]: 'must be a tool’s name: up to 64 letters, digits, _ or -',
  [HEAD]: 'must be the whole digest: a number, a dash, and 32 characters from 0 to 9 and a to f',
  [SERIAL]: 'must be a whole number of up to 15 digits',
  '\\S': 'must not be blank'
}

export const ShortId = Type.String({ pattern: SHORT_ID, description: 'An id, or at least its last 8 characters.' })
export const Id = Type.String({ pattern: UUID, examples: ['01943a6c-52d0-7c1e-9b5a-3f6e8d2c4a10'] })
export const Time = Type.String({ format: 'date-time' })
export const Count = Type.Integer({ minimum: 0 })
export const UserId = Type.String({ minLength: 1, maxLength: 256, description: 'The user’s id in the host.' })
export const TenantId = Type.String({ minLength: 1, maxLength: 256, pattern: PLAIN_TEXT })
export const ToolName = Type.String({ pattern: TOOL_NAME, examples: ['changeAddress'] })
export const Pseudonym = Type.String({ pattern: UUID, description: 'The random pseudonym of a person.' })
export const Reason = Type.String({ minLength: 3, maxLength: 500, pattern: '\\S', description: 'Why. It is recorded.' })
export const Changed = Type.Boolean({ description: 'False if it was so already, and this request changed nothing.' })
export const inTenant = {
  tenantId: Type.Optional(
    Type.String({ ...TenantId, description: 'Your own by default. Another needs `toolgate:admin`.' })
  )
}

export const TenantDoubts = Type.Object({
  unknownTenant: Type.Optional(
    Type.Boolean({ description: 'This tenant has had no chat. The change is made anyway.' })
  ),
  similarTenants: Type.Optional(Type.Array(TenantId, { description: 'Known tenants with nearly that name.' }))
})
export type TenantDoubts = Static<typeof TenantDoubts>

export const Customer = Type.Object(
  { name: Type.Optional(Type.String()), url: Type.Optional(Type.String({ description: 'Their page in the host.' })) },
  { $id: 'Customer', description: 'What the option `customer` says of a user.' }
)
export type Customer = Static<typeof Customer>

export const SpokenTurn = Type.Object(
  { role: oneOf(['user', 'assistant', 'staff']), text: Type.String(), at: Time },
  { $id: 'SpokenTurn' }
)
export type SpokenTurn = Static<typeof SpokenTurn>

const limit = Type.Optional(Type.Integer({ minimum: 1, maximum: 1000, description: 'Items a page; 50 by default.' }))
/** Paging over rows that are ordered by their time-ordered id. */
export const idPaging = { limit, cursor: Type.Optional(Type.String({ pattern: UUID })) }
/** Paging over rows that are ordered by a serial number. */
export const serialPaging = { limit, cursor: Type.Optional(Type.String({ pattern: SERIAL })) }
export const period = {
  from: Type.Optional(Type.String({ format: 'date-time', description: 'Inclusive.' })),
  to: Type.Optional(Type.String({ format: 'date-time', description: 'Exclusive.' }))
}

export const RISKS = ['public', 'personal', 'reversible', 'critical'] as const
export type Risk = (typeof RISKS)[number]

/** From the loosest to the strictest. */
export const MODES = ['live', 'shadow', 'read_only', 'off'] as const
export type Mode = (typeof MODES)[number]

export const ROLES = [
  'toolgate:approver',
  'toolgate:support',
  'toolgate:quality',
  'toolgate:auditor',
  'toolgate:privacy',
  'toolgate:operator',
  'toolgate:admin',
  'toolgate:analyst'
] as const
export type Role = (typeof ROLES)[number]
export const OPERATORS = ['toolgate:operator', 'toolgate:admin'] as const

export const FORMATS = ['openai', 'openai-responses', 'anthropic', 'gemini'] as const
export type Format = (typeof FORMATS)[number]

/** Whether a reason or a rule's id may be stored in the clear. A sentence or a long number could be somebody's data. */
export const isCode = (code: unknown): code is string =>
  typeof code === 'string' && /^[A-Za-z][\w.-]{0,63}$/.test(code) && !/\d{6}/.test(code)
