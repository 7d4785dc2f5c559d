// `light-dark()` follows the page's own `color-scheme`, so a page that is always light never gets a dark card.
export const STYLES = `
:host { display: block;
--bg: var(--toolgate-background, light-dark(#fff, #1b1f27));
--text: var(--toolgate-text, light-dark(#161a22, #eceff4));
--muted: var(--toolgate-muted, light-dark(#5a6272, #a3abba));
--line: var(--toolgate-border, light-dark(#dde1e8, #363c49));
--accent: var(--toolgate-accent, light-dark(#2453d4, #93b2ff));
--warning: var(--toolgate-warning, light-dark(#8f5200, #f2bd62));
--radius: var(--toolgate-radius, 12px);
font-family: var(--toolgate-font, inherit); font-size: var(--toolgate-font-size, 15px); line-height: 1.45 }
:host([hidden]) { display: none }
* { box-sizing: border-box; margin: 0; min-width: 0; overflow-wrap: anywhere }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 2px }
section { display: grid; gap: .75em }
[data-status] { --tone: var(--muted); display: grid; gap: .6em }
[part~=card] { padding: 1em 1.15em .8em; color: var(--text); background: var(--bg);
border: 1px solid var(--line); border-radius: var(--radius) }
[data-status=needs_confirmation], [data-status=running], [data-status=accepted] { --tone: var(--accent) }
[part~=card][data-status=needs_confirmation] { border-color: var(--accent); box-shadow: 0 6px 20px -10px #0005 }
[data-status=needs_approval], [data-status=unknown], [data-status=stale], [data-status=partly_done] { --tone: var(--warning) }
[data-status=succeeded] { --tone: var(--toolgate-success, light-dark(#14743f, #6ed69b)) }
[data-status=failed], [data-status=denied], [data-status=rejected] {
--tone: var(--toolgate-danger, light-dark(#bb2424, #ff9b94)) }
header, footer, dl div { display: flex; gap: .6em; align-items: center }
header { justify-content: space-between }
b { color: var(--tone); font-size: .87em; font-weight: 600 }
b::before { content: ''; display: inline-block; width: .6em; height: .6em; margin-inline-end: .55em;
border-radius: 50%; background: currentColor }
small, summary { color: var(--muted); font-size: .87em; font-variant-numeric: tabular-nums }
header small { flex: none }
.soon { color: var(--warning); font-weight: 600 }
h2 { font-size: 1.13em; line-height: 1.3; font-weight: 650; margin-top: -.2em }
h3 { font-size: 1em; line-height: 1.3; font-weight: 650 }
h2, h3, dt, dd, p, pre, button { overflow: clip }
dl div { justify-content: space-between; align-items: baseline; gap: 1.2em; padding: .45em 0;
border-top: 1px solid var(--line) }
dt { color: var(--muted); flex: none; max-width: 45% }
dd { text-align: end; font-weight: 600 }
p { color: var(--muted) }
.brief { display: flex; flex-wrap: wrap; column-gap: 1em; font-size: .87em }
.brief div, .brief dt, .brief dd { display: inline; padding: 0; border: 0; font-weight: 400 }
.brief dt::after { content: ': ' }
ol { padding: 0; list-style: none }
li { display: grid; grid-template-columns: 1.5em 1fr; align-items: baseline; padding: .75em 0 .4em;
border-top: 1px solid var(--line) }
li::before { content: counter(list-item) '.'; counter-increment: list-item; color: var(--muted); font-weight: 600 }
li [data-status] { gap: .35em }
li [data-status=needs_confirmation] { grid-template-columns: 1fr auto; align-items: baseline; gap: .2em .6em }
li [data-status=needs_confirmation] > :not(h3) { grid-column: 1 / -1 }
li [data-status=needs_confirmation] > footer { grid-area: 1 / 2; font-size: .87em }
li dt { max-width: 55% }
li .full div { padding: .1em 0; border: 0 }
[part=terms] { padding-top: .75em; margin-top: -.6em; color: var(--text); border-top: 1px solid var(--line) }
[part=terms] ~ footer { padding-bottom: .35em }
.alert { padding: .6em .8em; color: var(--text); border-inline-start: 3px solid var(--warning);
border-radius: calc(var(--radius) / 2); background: color-mix(in srgb, var(--toolgate-warning, #f5b02e) 16%, var(--bg)) }
a { color: inherit; font-weight: 600 }
footer { flex-wrap: wrap }
button { min-height: 44px; padding: .5em 1.1em; font: inherit; font-weight: 600; color: var(--text);
background: var(--bg); border: 1px solid var(--line); border-radius: calc(var(--radius) * .7); cursor: pointer;
transition: opacity .15s }
button:hover { border-color: var(--text) }
[name=confirm] + button { flex: auto }
[name=confirm] { flex: 99 1 auto; color: var(--toolgate-on-accent, light-dark(#fff, #0d1630)); background: var(--accent);
border-color: var(--accent) }
[name=earlier] { min-height: 32px; padding: 0 1em; justify-self: center; font-size: .87em; font-weight: 400 }
[aria-disabled=true] { opacity: .65; cursor: default }
[aria-busy=true] { cursor: progress }
[aria-busy=true]::after { content: '…' }
summary { width: fit-content; padding: .2em 0; cursor: pointer }
details > :not(summary) { margin-top: .4em }
pre { padding: .7em .9em; font: .85em/1.5 ui-monospace, monospace; white-space: pre-wrap;
border-radius: calc(var(--radius) / 2); background: color-mix(in srgb, var(--text) 6%, var(--bg)) }
[role=status] { position: fixed; top: 0; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%) }
`
