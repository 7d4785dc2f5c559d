const as = { userId: 'alice', tenantId: 'north' }
const [PLACED, DELIVERED] = [{ orderId: '1042' }, { orderId: '1017' }]
const NOTHING_BOOKED = 'No slot of the sample data is booked.'

export const shopExamples = {
  getOpeningHours: {},
  getReviews: { input: { product: 'tent' } },
  listOrders: { as },
  getOrderStatus: { as, input: { orderId: '1042' }, notOwned: [{ orderId: '2051' }, { orderId: '3008' }] },
  listDeliverySlots: { as },
  bookDelivery: {
    as,
    input: { orderId: '1042', slotId: 'tue-morning' },
    notOwned: [{ orderId: '2051' }],
    triggers: { order_closed: DELIVERED, already_booked: NOTHING_BOOKED, slot_taken: NOTHING_BOOKED },
    output: { orderId: '1042', slotId: 'tue-morning' },
    runForReal: true
  },
  orderReturnLabel: {
    as,
    input: { orderId: '1017' },
    triggers: { not_delivered: PLACED, has_label: 'No order of the sample data has a label.' },
    runForReal: true
  },
  requestCallback: { as, input: { phone: '+358 40 555 0142', time: 'morning' }, runForReal: true },
  cancelOrder: {
    as,
    input: { orderId: '1042' },
    output: { releasedCents: 5900 },
    triggers: { order_closed: DELIVERED },
    runForReal: true
  },
  changeAddress: {
    as,
    input: { orderId: '1043', address: { street: 'Birch Lane 5', postalCode: '02100', city: 'Espoo' } },
    output: { deliverTo: 'Birch Lane 5, 02100 Espoo' },
    triggers: {
      order_closed: DELIVERED,
      address_incomplete: { address: { street: ' ', postalCode: '02100', city: 'Espoo' } }
    },
    runForReal: true
  },
  refundOrder: [
    {
      as,
      input: { orderId: '1017', amountCents: 2000 },
      notOwned: [{ cardId: 'card-bob' }],
      triggers: { not_delivered: PLACED, exceeds_total: { amountCents: 42_001 } },
      runForReal: true
    },
    // Large enough to need step-up and approval, and to reach the daily cost limit.
    { as, input: { orderId: '1017', amountCents: 30_000 }, output: { refundId: 're_1', amountCents: 30_000 } }
  ]
}
