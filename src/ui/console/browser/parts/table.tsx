import type { ComponentChildren, VNode } from 'preact'

export type Column<T> = [title: string, cell: (row: T) => ComponentChildren, kind?: 'number' | 'wide' | 'controls']

interface TableProps<T> {
  label: string
  rows: T[]
  /** A falsy entry is a column that this viewer does not get. */
  columns: (Column<T> | false)[]
}

/** On a narrow screen each row becomes a card, and `data-label` stands in for the column's heading. */
export function Table<T>({ label, rows, columns }: TableProps<T>): VNode {
  const shown = columns.filter((column) => column !== false)
  return (
    <div class="table">
      <table aria-label={label}>
        <thead>
          <tr>
            {shown.map(([title, , kind]) => (
              <th scope="col" class={kind}>
                {kind === 'controls' ? <span class="unseen">{title}</span> : title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr>
              {shown.map(([title, cell, kind]) => (
                <td class={kind} data-label={title}>
                  {cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  )
}
