/** Indented JSON in pieces, with each string passed through `show`, so that it can be set apart from its neighbours. */
export const jsonPieces = <Shown>(value: unknown, show: (quoted: string) => Shown): (string | Shown)[] =>
  JSON.stringify(value ?? null, null, 2)
    .split(/("(?:[^"\\]|\\.)*")/)
    .map((piece, index) => (index % 2 ? show(piece) : piece))
