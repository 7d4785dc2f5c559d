import type { VNode } from 'preact'
import type { Values } from '../address.js'
import { Tabs } from './layout.js'

const DAYS = ['1', '7', '30', '90']

interface Period {
  days: string
  from: () => string
  tabs: VNode
}

/** The last so many days, as the address has it. */
export function periodOf(query: Values, usual: string): Period {
  const days = DAYS.find((option) => option === query.days) ?? usual
  const options = DAYS.map((option): [string, string] => [option, option === '1' ? '24 hours' : `${option} days`])
  return {
    days,
    from: () => new Date(Date.now() - Number(days) * 86_400_000).toISOString(),
    tabs: <Tabs label="Period" name="days" value={days} options={options} />
  }
}
