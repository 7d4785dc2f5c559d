export interface PageRequest {
  /** The key of the previous page's last row. */
  cursor?: string | undefined
  limit?: number | undefined
}

export interface Page<Item> {
  items: Item[]
  next?: string
}

const DEFAULT_PAGE_SIZE = 50

/** Asks for one row more than a page, to learn whether there is a next one. */
export async function readPage<Row>(
  { limit = DEFAULT_PAGE_SIZE }: PageRequest,
  key: keyof Row,
  list: (limit: number) => Promise<Row[]>
): Promise<Page<Row>> {
  const rows = await list(limit + 1)
  const items = rows.slice(0, limit)
  return rows.length > limit ? { items, next: String(items.at(-1)?.[key]) } : { items }
}
