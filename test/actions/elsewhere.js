/** Does `work` as another instance would: this one's memory neither helps with it nor learns of it. */
export async function withoutMemory({ ledger: { memory } }, work) {
  Object.assign(memory, { keep() {}, recall() {} })
  try {
    return await work()
  } finally {
    delete memory.keep
    delete memory.recall
  }
}

/** Makes the instance guess again, however often it has been wrong. */
export function restoreTrust({ ledger: { memory } }) {
  for (let guess = 0; guess < 40; guess++) memory.judge(true)
}
