import type { Action } from '../../../contract/actions.js'
import { type ActionState, type Attempt, renderAction, type Wording } from './action-card.js'
import { noteButtons, REACTION_MS, wasMeantForAnother } from './aim.js'
import { h } from './dom.js'
import { keyOf, type Verb } from './gateway.js'
import { renderPlan } from './plan-card.js'
import { STYLES } from './styles.js'
import { fill } from './texts.js'

const SOON_SECONDS = 30

/** Everything that one card shows. The card is rebuilt only when this changes. */
export interface CardState {
  states: ActionState[]
  /** The press on all of them together. */
  attempt: Attempt
  wording: Wording
}

interface Shown {
  state: CardState
  signature: string
  node: HTMLElement
}

const actionsOf = ({ states }: CardState): Action[] => states.map(({ action }) => action)

/** The cards on screen. It keeps focus through changes, and lets no press land on a button that just appeared or moved. */
export class CardList {
  private readonly section = h('section', { part: 'list' })
  private readonly announcer = h('div', { role: 'status' })
  private shown = new Map<string, Shown>()
  private header: HTMLElement[] = []
  private guardTimer: ReturnType<typeof setTimeout> | undefined

  constructor(
    private readonly root: ShadowRoot,
    private readonly onPress: (verb: Verb, actions: Action[]) => void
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
    const focusedId = focused?.closest('[aria-labelledby]')?.getAttribute('aria-labelledby')
    this.section.lang = this.announcer.lang = language
    this.header = header.map((node) => this.header.find((old) => old.isEqualNode(node)) ?? node)
    this.shown = new Map(states.map((state) => [keyOf(actionsOf(state)), this.card(state)]))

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
      const heading = this.root.getElementById(focusedId ?? '')
      const card = heading?.parentElement ?? this.section.querySelector<HTMLElement>('[part~=card]')
      card?.focus({ preventScroll: true })
    }
    this.guard()
  }

  cardOf(actionId: string): HTMLElement | undefined {
    return this.root.getElementById(actionId)?.closest<HTMLElement>('[part~=card]') ?? undefined
  }

  /** Makes every button ignore presses for a moment. */
  guard(): void {
    clearTimeout(this.guardTimer)
    this.disable(true)
    this.guardTimer = setTimeout(() => this.disable(false), REACTION_MS)
  }

  announce(text: string): void {
    this.announcer.textContent = text
  }

  /** Moves the timers on, and notes where the buttons are. */
  tick(now: number): void {
    noteButtons(this.section.querySelectorAll('footer button'))
    for (const { state, node } of this.shown.values()) {
      const timer = node.querySelector<HTMLElement>('[role=timer]')
      if (!timer) continue
      const left = Math.max(0, Math.floor((Date.parse(timer.dataset.until ?? '') - now) / 1000))
      const [hours, minutes, seconds] = [Math.floor(left / 3600), Math.floor(left / 60) % 60, left % 60]
      const time = (hours ? [hours, minutes, seconds] : [minutes, seconds]).join(':').replace(/:(\d)\b/g, ':0$1')
      timer.textContent = fill(state.wording.texts.timeLeft, time)
      timer.classList.toggle('soon', left <= SOON_SECONDS)
    }
  }

  /** A card takes one press at a time: a list must not be confirmed while one of its drafts is being dropped. */
  private disable(all: boolean): void {
    for (const { state, node } of this.shown.values()) {
      const isSending = [state.attempt, ...state.states].some(({ sending }) => sending)
      for (const button of node.querySelectorAll('button')) button.setAttribute('aria-disabled', `${all || isSending}`)
    }
  }

  private card(state: CardState): Shown {
    const signature = JSON.stringify(state)
    const actions = actionsOf(state)
    const old = this.shown.get(keyOf(actions))
    if (old?.signature === signature) return old
    const { states, attempt, wording } = state
    const node =
      states.length > 1 ? renderPlan(states, attempt, wording) : renderAction(states[0] as ActionState, wording)
    for (const details of node.querySelectorAll('details')) {
      details.open = this.section.querySelector(`[data-of="${details.dataset.of}"][open]`) !== null
    }
    for (const button of node.querySelectorAll('button')) {
      // The press carries the actions that this very card shows, and so the digests of what the user read.
      const own = actions.find(({ actionId }) => actionId === button.getAttribute('aria-describedby'))
      button.onclick = (event) => {
        if (wasMeantForAnother(event)) this.guard()
        if (button.getAttribute('aria-disabled') === 'false') this.onPress(button.name as Verb, own ? [own] : actions)
      }
    }
    return { state, signature, node }
  }
}
