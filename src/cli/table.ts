/** Rows of cells as lines, in columns that are two spaces apart. */
export function table(rows: readonly string[][]): string {
  const widthOf = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0))
  const toLine = (row: string[]): string => row.map((cell, column) => cell.padEnd(widthOf(column))).join('  ')
  return rows.map((row) => toLine(row).trimEnd()).join('\n')
}
