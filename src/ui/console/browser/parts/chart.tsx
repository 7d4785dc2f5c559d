import type { VNode } from 'preact'
import { useRef, useState } from 'preact/hooks'
import { number } from '../format.js'
import { Before } from './figures.js'
import { Codes } from './text.js'

interface Series {
  name: string
  colour: 'blue' | 'red' | 'green' | 'amber' | 'grey'
  values: (number | undefined)[]
  /** Where each value's calls are. */
  links: string[]
}

interface ChartProps {
  label: string
  kind: 'bars' | 'lines'
  times: string[]
  series: Series[]
  format?: (value: number) => string
}

/** A round number at or above `value` whose half is round too. */
function ceiling(value: number): number {
  const magnitude = 10 ** Math.floor(Math.log10(Math.max(value, 2)))
  return ([2, 4, 6, 8].find((step) => step * magnitude >= value) ?? 10) * magnitude
}

const sumAt = (series: Series[], index: number): number =>
  series.reduce((sum, { values }) => sum + (values[index] ?? 0), 0)

function barsPath({ values }: Series, below: Series[], y: (value: number) => number): string {
  const bar = (value: number | undefined, x: number): string => {
    const base = sumAt(below, x)
    return value ? `M${x + 0.15} ${y(base)}V${y(base + value)}h.7V${y(base)}z` : ''
  }
  return values.map(bar).join('')
}

/** A bucket without a value breaks the line. With `dots`, only the values that are left with no neighbour. */
function linePath({ values }: Series, y: (value: number) => number, dots = false): string {
  const point = (value: number | undefined, x: number): string => {
    if (value === undefined || (dots && (values[x - 1] ?? values[x + 1]) !== undefined)) return ''
    return `${values[x - 1] === undefined ? 'M' : 'L'}${x + 0.5} ${y(value)}h0`
  }
  return values.map(point).join('')
}

/** The series that is drawn nearest to `height` in a bucket. With no height, the one with the largest value. */
function seriesAt(
  { kind, series }: Pick<ChartProps, 'kind' | 'series'>,
  x: number,
  height?: number
): Series | undefined {
  const drawn = series.filter(({ values }) => (kind === 'bars' ? values[x] : values[x] !== undefined))
  const valueOf = ({ values }: Series): number => values[x] as number
  if (height === undefined) return drawn.toSorted((a, b) => valueOf(b) - valueOf(a))[0]
  if (kind === 'bars') return drawn.find((_, index) => sumAt(drawn.slice(0, index + 1), x) >= height) ?? drawn.at(-1)
  return drawn.toSorted((a, b) => Math.abs(valueOf(a) - height) - Math.abs(valueOf(b) - height))[0]
}

/**
 * Stacked bars or lines over time. It is a slider to the keyboard and to screen readers: each step reads a bucket, and
 * Enter opens its calls. So does a click, or a tap on the bucket that an earlier tap has picked.
 */
export function Chart({ label, kind, times, series, format = number }: ChartProps): VNode {
  const [picked, pick] = useState<number | undefined>(undefined)
  const last = times.length - 1
  const at = picked ?? last
  const heights = kind === 'bars' ? times.map((_, x) => sumAt(series, x)) : series.flatMap(({ values }) => values)
  const top = ceiling(Math.max(...heights.map((height) => height ?? 0)))
  const y = (value: number): number => 100 - (100 * value) / top
  const reading = ({ values }: Series): string => (values[at] === undefined ? '–' : format(values[at]))
  const moveTo = (index: number): void => pick(Math.max(0, Math.min(last, index)))

  const mayOpen = useRef(false)
  const open = (x: number, height?: number): void => {
    const address = seriesAt({ kind, series }, x, height)?.links[x]
    if (address) location.hash = address
  }

  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === 'Enter') open(at)
    const to = { ArrowLeft: at - 1, ArrowDown: at - 1, ArrowRight: at + 1, ArrowUp: at + 1, Home: 0, End: last }[
      event.key
    ]
    if (to === undefined) return
    event.preventDefault()
    moveTo(to)
  }
  const placeOf = (event: MouseEvent): { x: number; height: number } => {
    const box = (event.currentTarget as Element).getBoundingClientRect()
    return {
      x: Math.floor(((event.clientX - box.left) / box.width) * times.length),
      height: ((box.bottom - event.clientY) / box.height) * top
    }
  }
  const onPointerDown = (event: PointerEvent): void => {
    const { x } = placeOf(event)
    mayOpen.current = event.pointerType === 'mouse' || x === picked
    moveTo(x)
  }

  return (
    <div class="chart">
      <div class="legend" aria-hidden="true">
        {series.map((one) => (
          <span class={one.colour}>
            {one.name} {picked !== undefined && <b>{reading(one)}</b>}
          </span>
        ))}
        {picked !== undefined && <b>{times[at]}</b>}
      </div>
      <div class="scale" aria-hidden="true">
        {[top, top / 2, 0].map((value) => (
          <span>{format(value)}</span>
        ))}
      </div>
      <div
        class="plot"
        role="slider"
        tabIndex={0}
        aria-label={label}
        aria-valuemin={0}
        aria-valuemax={last}
        aria-valuenow={at}
        aria-valuetext={`${times[at]}: ${series.map((one) => `${one.name} ${reading(one)}`).join(', ')}`}
        onKeyDown={onKeyDown}
        onPointerMove={(event) => moveTo(placeOf(event).x)}
        onPointerDown={onPointerDown}
        onClick={(event) => mayOpen.current && open(at, placeOf(event).height)}
        onPointerLeave={(event) => event.pointerType === 'mouse' && pick(undefined)}
        onFocus={() => pick((index) => index ?? last)}
        onBlur={() => pick(undefined)}
      >
        <svg viewBox={`0 0 ${times.length} 100`} preserveAspectRatio="none" aria-hidden="true">
          {picked !== undefined && <rect class="cursor" x={at} width="1" height="100" />}
          <path class="grid" d={[0, 50, 100].map((line) => `M0 ${line}h${times.length}`).join('')} />
          {series.map((one, index) => (
            <path
              class={`${kind} ${one.colour}`}
              d={kind === 'bars' ? barsPath(one, series.slice(0, index), y) : linePath(one, y)}
            />
          ))}
          {kind === 'lines' && series.map((one) => <path class={`dots ${one.colour}`} d={linePath(one, y, true)} />)}
        </svg>
      </div>
      <div class="times" aria-hidden="true">
        {[...new Set([0, Math.round(last / 2), last])].map((index) => (
          <span>{times[index]}</span>
        ))}
      </div>
    </div>
  )
}

interface Cause {
  code?: string
  reason?: string
}

interface RankingProps {
  of: (Cause & { count: number; previous?: number })[]
  colour: string
  /** Where a cause's calls are. The row that sums up the rest has no cause. */
  toCalls: (cause: Cause) => string
}

/** Counts by reason code, the largest first. */
export function Ranking({ of, colour, toCalls }: RankingProps): VNode {
  const sorted = of.toSorted((a, b) => b.count - a.count)
  const rest = sorted.splice(8).reduce((sum, { count }) => sum + count, 0)
  const rows = sorted.map((row) => ({ ...row, href: toCalls({ code: row.code, reason: row.reason ?? '-' }) }))
  if (rest) rows.push({ code: 'all others', count: rest, href: toCalls({}) })
  const most = Math.max(...rows.map(({ count }) => count))
  return (
    <ul class={`ranking ${colour}`}>
      {rows.map(({ code, reason, count, previous, href }) => (
        <li>
          <a href={href}>
            <Codes code={code} reason={reason} />
          </a>
          <span>
            <b>{number(count)}</b> <Before was={previous} />
          </span>
          <i style={{ width: `${(100 * count) / most}%` }} />
        </li>
      ))}
    </ul>
  )
}
