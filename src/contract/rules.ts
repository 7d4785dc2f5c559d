import { type Static, Type } from '@sinclair/typebox'
import { oneOf } from './common.js'

/** What a rule can ask of a call besides refusing it. */
export const SAFEGUARDS = ['stepUp', 'approval', 'confirm'] as const
export const RULE_KINDS = ['deny', ...SAFEGUARDS] as const
export type RuleKind = (typeof RULE_KINDS)[number]

export const WrittenRule = Type.Object(
  {
    id: Type.String(),
    kind: oneOf(RULE_KINDS),
    text: Type.String({ description: 'In English or, without that, in the first of its languages.' }),
    texts: Type.Optional(Type.Record(Type.String(), Type.String(), { description: 'By language, if it has several.' })),
    internal: Type.Optional(Type.Boolean({ description: 'Neither the caller nor the model is told of it.' })),
    trial: Type.Optional(Type.Boolean({ description: 'It is counted, and not enforced.' }))
  },
  { $id: 'WrittenRule' }
)
export type WrittenRule = Static<typeof WrittenRule>

export const RULE_RESULTS = ['enforced', 'would_change', 'no_change', 'failed'] as const
export type RuleResult = (typeof RULE_RESULTS)[number]

export const AppliedRule = Type.Object(
  {
    id: Type.String(),
    result: oneOf(RULE_RESULTS, {
      description:
        'A rule on trial `would_change` the answer, or makes `no_change` because the call got as much anyway. ' +
        '`failed` means that its code threw or took too long.'
    })
  },
  { $id: 'AppliedRule' }
)
export type AppliedRule = Static<typeof AppliedRule>
