import { type Static, Type } from '@sinclair/typebox'
import { Preview } from './actions.js'
import { Id, oneOf, Time } from './common.js'
import { Refused } from './problem.js'

export const Succeeded = Type.Object(
  {
    status: oneOf(['succeeded']),
    output: Type.Optional(Type.Unknown()),
    outputWithheld: Type.Optional(Type.Boolean({ description: 'It ran, but no valid output is known.' })),
    actionId: Type.Optional(Id),
    replayed: Type.Optional(Type.Boolean())
  },
  { $id: 'Succeeded' }
)

export const Shadowed = Type.Object(
  { status: oneOf(['shadowed']) },
  { $id: 'Shadowed', description: 'The write was only evaluated. Nothing ran.' }
)

export const Pending = Type.Object(
  {
    status: oneOf(['needs_confirmation', 'needs_approval']),
    actionId: Id,
    preview: Preview,
    expiresAt: Time,
    duplicateOf: Type.Optional(Id),
    replayed: Type.Optional(Type.Boolean())
  },
  { $id: 'Pending', description: 'Nothing has run. A person decides next.' }
)

/** What a tool call answers unless it is refused. */
export type Accepted = Static<typeof Succeeded> | Static<typeof Shadowed> | Static<typeof Pending>

export const Outcome = Type.Union([Succeeded, Shadowed, Pending, Refused], { $id: 'Outcome' })
export type Outcome = Static<typeof Outcome>
