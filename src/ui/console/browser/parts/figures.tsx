import type { VNode } from 'preact'
import type { CallFilter } from '../../../../contract/statistics.js'
import { link } from '../address.js'
import { number } from '../format.js'

/** The address of the calls behind a figure. */
export type ToCalls = (filter: CallFilter) => string

/** For figures of this period and tenant. */
export function callsIn({ from, to }: { from: string; to?: string }, tenantId: string | undefined): ToCalls {
  return ({ minMs, limit, ...filter }) => link('calls', { from, to, tenantId, ...filter, minMs: minMs?.toString() })
}

/** A percentile is rounded, so the calls that it stands for may be a little quicker. */
export const atLeast = (ms = 0): CallFilter => ({ minMs: Math.floor(ms * 0.95) })

/** A figure of zero has no calls behind it, and is no link. */
export const Figure = ({ of, href, as = number }: { of: number; href: string; as?: typeof number }): VNode =>
  of > 0 ? <a href={href}>{as(of)}</a> : <>{as(of)}</>

/** The previous period's figure, if it has one. */
export const Before = ({ was, as = number }: { was: number | undefined; as?: typeof number }): VNode | null =>
  was === undefined ? null : <small class="before">was {as(was)}</small>
