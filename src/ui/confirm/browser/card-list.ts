import { type CardState, renderCard } from './card.js'
import { h } from './dom.js'
import type { Verb } from './gateway.js'
import { STYLES } from './styles.js'

/** Longer than a double click, and than it takes to notice that something has moved. */
const GUARD_MS = 600
const SOON_SECONDS = 30

interface Shown {
  state: CardState
  signature: string
  node: HTMLElement
}

/** The cards on screen. It keeps focus through changes, and lets no press land on a button that just appeared or moved. */
export class CardList {
  private readonly section = h('section', { part: 'list' })
  private readonly announcer = h('div', { role: 'status' })
  private shown = new Map<string, Shown>()
  private header: HTMLElement[] = []
  private guardTimer: ReturnType<typeof setTimeout> | undefined

  constructor(
    private readonly root: ShadowRoot,
    private readonly onPress: (verb: Verb, state: CardState) => void
  ) {
    // Unlike a <style>, a constructed sheet works under any content security policy.
    const sheet = new CSSStyleSheet()
    sheet.replaceSync(STYLES)
    root.adoptedStyleSheets = [sheet]
    root.append(this.section, this.announcer)
  }

  /** `header` stands above the cards. */
  show(states: CardState[], header: HTMLElement[], language: string): void {
    const focused = this.root.activeElement
    const focusedId = focused?.closest('article')?.getAttribute('aria-labelledby')
    this.section.lang = this.announcer.lang = language
    this.header = header.map((node) => this.header.find((old) => old.isEqualNode(node)) ?? node)
    this.shown = new Map(states.map((state) => [state.action.actionId, this.card(state)]))

    const nodes = [...this.header, ...[...this.shown.values()].map(({ node }) => node)]
    const old = [...this.section.children] as HTMLElement[]
    if (nodes.length === old.length && nodes.every((node, index) => node === old[index])) return
    for (const node of old) if (!nodes.includes(node)) node.remove()
    for (const [index, node] of nodes.entries()) {
      const there = this.section.children[index] ?? null
      if (there !== node) this.section.insertBefore(node, there)
    }
    // Focus goes to the card and never to a button, so that a held key cannot confirm or undo.
    if (focused && !focused.isConnected) {
      const card = this.shown.get(focusedId ?? '')?.node ?? this.section.querySelector('article')
      card?.focus({ preventScroll: true })
    }
    this.guard()
  }

  /** Makes every button ignore presses for a moment. */
  guard(): void {
    clearTimeout(this.guardTimer)
    this.disable(true)
    this.guardTimer = setTimeout(() => this.disable(false), GUARD_MS)
  }

  announce(text: string): void {
    this.announcer.textContent = text
  }

  tick(now: number): void {
    for (const { state, node } of this.shown.values()) {
      const timer = node.querySelector('[role=timer]')
      if (!timer || !state.action.expiresAt) continue
      const left = Math.max(0, Math.floor((Date.parse(state.action.expiresAt) - now) / 1000))
      const [hours, minutes, seconds] = [Math.floor(left / 3600), Math.floor(left / 60) % 60, left % 60]
      const time = (hours ? [hours, minutes, seconds] : [minutes, seconds]).join(':').replace(/:(\d)\b/g, ':0$1')
      timer.textContent = state.texts.timeLeft.replace('{time}', time)
      timer.classList.toggle('soon', left <= SOON_SECONDS)
    }
  }

  private disable(all: boolean): void {
    for (const { state, node } of this.shown.values()) {
      for (const button of node.querySelectorAll('button')) {
        button.setAttribute('aria-disabled', `${all || state.sending !== undefined}`)
      }
    }
  }

  private card(state: CardState): Shown {
    const signature = JSON.stringify(state)
    const old = this.shown.get(state.action.actionId)
    if (old?.signature === signature) return old
    const node = renderCard(state)
    if (old?.node.querySelector('details')?.open) node.querySelector('details')?.setAttribute('open', '')
    for (const button of node.querySelectorAll('button')) {
      // The press carries the state that this very card shows, and so the digest of what the user read.
      button.onclick = () => {
        if (button.getAttribute('aria-disabled') === 'false') this.onPress(button.name as Verb, state)
      }
    }
    return { state, signature, node }
  }
}
