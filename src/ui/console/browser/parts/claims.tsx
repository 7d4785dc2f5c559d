import type { VNode } from 'preact'
import type { Claim, SessionSummary } from '../../../../contract/dialog.js'

export const CLAIM_NAMES: Record<Claim, string> = { contradicted: 'False claim', unbacked: 'Doubtful claim' }
const CLAIM_TONES = { contradicted: 'bad', unbacked: 'warn' } as const

export const ClaimBadge = ({ of }: { of: Claim }): VNode => (
  <span class={`badge ${CLAIM_TONES[of]}`}>{CLAIM_NAMES[of]}</span>
)

export const Marks = ({ of: { claims } }: { of: SessionSummary }): VNode => (
  <div class="buttons">{claims.length > 0 ? claims.map((claim) => <ClaimBadge of={claim} />) : '–'}</div>
)
