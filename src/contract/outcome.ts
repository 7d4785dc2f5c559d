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
  {
    status: oneOf(['shadowed']),
    would: oneOf(['run', 'need_confirmation', 'need_approval'], {
      description: 'What live mode would have done. A write that it would have refused is refused here too.'
    })
  },
  { $id: 'Shadowed', description: 'The write was only evaluated. Nothing ran.' }
)
export type Shadowed = Static<typeof Shadowed>

export const Pending = Type.Object(
  {
    status: oneOf(['needs_confirmation', 'needs_approval']),
    actionId: Id,
    preview: Preview,
    expiresAt: Time,
    duplicateOf: Type.Optional(Id),
    declinedBefore: Type.Optional(Id),
    replayed: Type.Optional(Type.Boolean())
  },
  { $id: 'Pending', description: 'Nothing has run. A person decides next.' }
)

export const Underway = Type.Object(
  { status: oneOf(['accepted']), actionId: Id, expectedBy: Time, replayed: Type.Optional(Type.Boolean()) },
  { $id: 'Underway', description: 'The target system has taken the write on. It is not done: its outcome comes later.' }
)

/** What a tool call answers unless it is refused. */
export type Answered = Exclude<Outcome, Refused>

export const Outcome = Type.Union([Succeeded, Shadowed, Pending, Underway, Refused], { $id: 'Outcome' })
export type Outcome = Static<typeof Outcome>
