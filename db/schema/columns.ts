import { customType } from 'drizzle-orm/pg-core'

/** A timestamptz that reads as milliseconds since 1970, so that rules compare plain numbers. */
export const instant = customType<{ data: number; driverData: string }>({
  dataType: () => 'timestamp with time zone',
  toDriver: (ms: number): string => new Date(ms).toISOString(),
  fromDriver: (text: string): number => Date.parse(text)
})
