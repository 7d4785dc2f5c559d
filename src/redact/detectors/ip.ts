import { isIPv4, isIPv6 } from 'node:net'
import { labelAt } from '../text/label.js'
import type { Scan } from '../text/scan.js'

const V4 = /(?<![\da-z]|\d\.)\d{1,3}(?:\.\d{1,3}){3}(?!\.?\d)/g
const V6 = /(?<![\da-z])(?:[\da-f]{1,4}:|::)[\da-f:]{2,36}[\da-f](?![\da-z])/g

export function detectIps(scan: Scan): void {
  scan.each(V4, scan.lower, ([address], start, end) => {
    if (isIPv4(address) && !labelAt(scan, start).direct.has('version')) scan.mark('IP', start, end)
  })
  if (!scan.lower.includes(':')) return
  scan.each(V6, scan.lower, ([address], start, end) => {
    if (/\d/.test(address) && isIPv6(address)) scan.mark('IP', start, end)
  })
}
