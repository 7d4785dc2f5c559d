import { CONTENDERS, isOurs } from '../contenders/index.js'
import { FLOWS } from './flows.js'
import { number, plural } from './format.js'
import { distinct, where } from './results.js'

const WIDTH = 720
const MARGIN = 20
const BAR_START = 170
const BAR_LENGTH = 470
const ROW = 24

// It paints its own background, because a page's theme can differ from the system's.
const STYLE = `
  text { font: 13px system-ui, -apple-system, 'Segoe UI', sans-serif; fill: #1f2328 }
  .title { font-size: 16px } .title, .strong { font-weight: 600 } .note { fill: #59636e }
  .page { fill: #fff } .bar { fill: #9aa4af } .bar.strong { fill: #0969da }
  @media (prefers-color-scheme: dark) {
    text { fill: #f0f6fc } .note { fill: #9198a1 }
    .page { fill: #0d1117 } .bar { fill: #656c76 } .bar.strong { fill: #4493f8 }
  }
`

const text = (x, y, style, words, anchor = 'start') =>
  `<text x="${x}" y="${y}" class="${style}" text-anchor="${anchor}">${words}</text>`

/** An SVG bar chart of throughput at the highest number of connections, one panel for each flow. */
export function chart(results) {
  const connections = Math.max(...distinct(results, 'connections'))
  const title = `Flows per second at ${plural(connections, 'connection')}`
  const parts = [
    text(MARGIN, 32, 'title', title),
    text(MARGIN, 52, 'note', 'Longer is better. Each panel has its own scale.')
  ]
  let y = 60
  for (const flow of distinct(results, 'flow')) {
    const bars = where(results, { flow, connections, delayMs: 0 }).sort((a, b) => b.perSecond - a.perSecond)
    parts.push(text(MARGIN, y + 26, 'strong', FLOWS[flow].label))
    y += 36
    for (const { contender, perSecond } of bars) {
      const style = isOurs(contender) ? 'strong' : 'plain'
      const length = Math.max(1, Math.round((perSecond / bars[0].perSecond) * BAR_LENGTH))
      parts.push(
        text(BAR_START - 10, y + 13, style, CONTENDERS[contender], 'end'),
        `<rect x="${BAR_START}" y="${y}" width="${length}" height="17" rx="2" class="bar ${style}"/>`,
        text(BAR_START + length + 8, y + 13, style, number(perSecond))
      )
      y += ROW
    }
  }
  const height = y + MARGIN - 6
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}" role="img">
<title>${title}</title>
<style>${STYLE}</style>
<rect width="${WIDTH}" height="${height}" rx="6" class="page"/>
${parts.join('\n')}
</svg>
`
}
