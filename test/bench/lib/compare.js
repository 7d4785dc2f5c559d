import { percentile } from './load.js'

/** Runs each of `cases` (name to `async () => figure`) once to warm up, then in alternating rounds. Gives the medians. */
export async function alternate(cases, rounds = 3) {
  const names = Object.keys(cases)
  const figures = Object.fromEntries(names.map((name) => [name, []]))
  for (let round = 0; round <= rounds; round++) {
    for (const name of round % 2 ? names : names.toReversed()) {
      const figure = await cases[name]()
      if (round > 0) figures[name].push(figure)
    }
  }
  return Object.fromEntries(names.map((name) => [name, percentile(figures[name], 0.5)]))
}
