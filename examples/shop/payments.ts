export const CONDITIONS = ['working', 'declining', 'silent'] as const

export interface Refund {
  refundId: string
  orderId: string
  cardId: string
  amountCents: number
}

export class RefundDeclined extends Error {}

/** Stands in for a payment provider, with the two ways in which real ones fail. */
export class Payments {
  /** `declining` refuses and moves no money. `silent` moves the money, but its answers never arrive. */
  condition: (typeof CONDITIONS)[number] = 'working'
  /** By idempotency key. */
  readonly refunds = new Map<string, Refund>()

  async refund(request: Omit<Refund, 'refundId'>, idempotencyKey: string): Promise<Refund> {
    let refund = this.refunds.get(idempotencyKey)
    if (!refund) {
      if (this.condition === 'declining') throw new RefundDeclined()
      refund = { refundId: `re_${this.refunds.size + 1}`, ...request }
      this.refunds.set(idempotencyKey, refund)
    }
    return this.answer(refund)
  }

  async find(idempotencyKey: string): Promise<Refund | undefined> {
    return this.answer(this.refunds.get(idempotencyKey))
  }

  refundedCents(orderId: string): number {
    const refunds = [...this.refunds.values()].filter((refund) => refund.orderId === orderId)
    return refunds.reduce((sum, refund) => sum + refund.amountCents, 0)
  }

  private answer<T>(value: T): T {
    if (this.condition === 'silent') throw new Error('The payment provider did not answer')
    return value
  }
}
