import type { Action } from '../../../contract/actions.js'
import { loginLink } from '../../browser/login.js'
import type { ActionState, Attempt } from './action-card.js'
import { arrange, openUndoOf } from './arrange.js'
import { CardList } from './card-list.js'
import { h } from './dom.js'
import { failureNote } from './failure-note.js'
import { type ExtraHeaders, type Failure, Gateway, isDraft, isOpen, keyOf, type Token, type Verb } from './gateway.js'
import { Poller } from './poller.js'
import { LANGUAGES, type Texts } from './texts.js'

/** Finished cards beyond this many fold away, unless the `receipts` attribute says otherwise. */
const RECEIPTS = 3
const TICK_MS = 200

// A module script has no `currentScript`.
const script = (document.currentScript ?? document.querySelector('script[src*="/confirm.js"]')) as HTMLScriptElement
const scriptFolder = script?.src ? new URL('.', script.src).href : ''

const past = (time: string | undefined, now: number): boolean => time !== undefined && Date.parse(time) <= now

/** `<toolgate-confirm>`: the user's drafts and receipts. All that it shows comes from the server. */
export class ToolgateConfirm extends HTMLElement {
  static observedAttributes = ['session-id', 'action-id', 'base-url', 'lang', 'login-url', 'receipts']

  #token: Token
  #headers: ExtraHeaders
  #texts: Partial<Texts> = {}
  /** Oldest first. Undefined until the first answer. */
  #actions: Action[] | undefined
  #loadFailure: Failure | undefined
  /** Both by the key of the actions that were pressed. */
  readonly #sending = new Map<string, Verb>()
  readonly #failures = new Map<string, Failure>()
  #showAll = false
  /** Grows whenever an answer that is still on its way has become out of date. */
  #epoch = 0
  #tickedAt = 0
  #clock: ReturnType<typeof setInterval> | undefined

  readonly #gateway = new Gateway(() => ({
    baseUrl: (this.getAttribute('base-url') ?? scriptFolder).replace(/\/$/, ''),
    token: this.#token,
    headers: this.#headers
  }))
  readonly #poller = new Poller(
    () => this.#load(),
    () => this.isConnected
  )
  readonly #list = new CardList(this.attachShadow({ mode: 'open' }), (verb, actions) => void this.#send(verb, actions))

  /** For a bearer login: the user's own token, or a function that returns the current one. */
  get token(): Token {
    return this.#token
  }

  set token(token: Token) {
    if (token === this.#token) return
    this.#token = token
    this.#epoch++
    void this.refresh()
  }

  /** The app's own headers for each request, such as its CSRF token, or a function that returns them. */
  get headers(): ExtraHeaders {
    return this.#headers
  }

  set headers(headers: ExtraHeaders) {
    this.#headers = headers
  }

  /** Reads as every text in use. Set it to those that you want to replace. */
  get texts(): Texts {
    return { ...(LANGUAGES[new Intl.Locale(this.#language).language] ?? LANGUAGES.en), ...this.#texts }
  }

  set texts(texts: Partial<Texts>) {
    this.#texts = texts
    this.#render()
  }

  /** Asks the server now. Call it after each of the model's turns, and after a login. */
  refresh(): Promise<void> {
    for (const [key, failure] of this.#failures) if (failure.status === 401) this.#failures.delete(key)
    return this.#poller.now()
  }

  /** The card that shows an action, so that a page can scroll to it. A folded one is not there. */
  cardOf(actionId: string): HTMLElement | undefined {
    return this.#list.cardOf(actionId)
  }

  connectedCallback(): void {
    // A property that was set before this script loaded hides its setter.
    for (const name of ['headers', 'token', 'texts']) {
      const early = Object.getOwnPropertyDescriptor(this, name)
      if (early && Reflect.deleteProperty(this, name)) Reflect.set(this, name, early.value)
    }
    document.addEventListener('visibilitychange', this.#wake)
    addEventListener('online', this.#wake)
    this.#clock = setInterval(() => this.#tick(), TICK_MS)
    void this.refresh()
  }

  disconnectedCallback(): void {
    document.removeEventListener('visibilitychange', this.#wake)
    removeEventListener('online', this.#wake)
    clearInterval(this.#clock)
  }

  attributeChangedCallback(name: string, before: string | null, after: string | null): void {
    if (before === after) return
    if (name === 'session-id' || name === 'action-id' || name === 'base-url') {
      this.#epoch++
      this.#actions = this.#loadFailure = undefined
      this.#showAll = false
      void this.refresh()
    }
    this.#render()
  }

  // Another window may close under the pointer, between the two halves of a double click.
  readonly #wake = (): void => {
    if (document.hidden) return
    this.#list.guard()
    void this.#poller.now()
  }

  get #language(): string {
    const tag = this.closest('[lang]')?.getAttribute('lang') || this.#actions?.at(-1)?.locale || navigator.language
    try {
      return new Intl.Locale(tag.replaceAll('_', '-')).baseName
    } catch {
      return 'en'
    }
  }

  async #load(): Promise<void> {
    const epoch = this.#epoch
    const id = this.getAttribute('action-id')
    const sessionId = this.getAttribute('session-id')
    // An empty attribute is a template that has no id yet. It must not widen to all of the user's actions.
    if (id === '' || sessionId === '') return
    let actions = this.#actions
    let failure: Failure | undefined
    try {
      actions = id ? [await this.#gateway.get(id)] : await this.#gateway.list(sessionId, actions ?? [])
    } catch (error) {
      failure = error as Failure
    }
    if (epoch !== this.#epoch) return

    if (failure?.status === 429) this.#poller.pause(failure.retryAfterSeconds ?? 30)
    // The login is gone, revoked or somebody else's, so what is on screen must go.
    if ([401, 403, 404].includes(failure?.status ?? 0)) actions = undefined
    // A visitor who has nothing to confirm need not hear that the list could not be loaded.
    const matters = id || this.#actions?.length || this.#loadFailure
    const loggedOut = failure?.status === 401 && matters && this.#loadFailure?.status !== 401
    this.#loadFailure = matters ? failure : undefined
    this.#accept(actions)
    if (loggedOut) this.#emit('login', { stepUp: false })
  }

  async #send(verb: Verb, pressed: Action[]): Promise<void> {
    const key = keyOf(pressed)
    this.#sending.set(key, verb)
    this.#failures.delete(key)
    this.#render()
    let answers: (Action | undefined)[]
    try {
      answers = await this.#gateway.send(verb, pressed)
    } catch (error) {
      // A refusal, or a lost answer, may still have changed the actions. Only the server knows.
      const failure = error as Failure
      answers = await Promise.all(pressed.map(({ actionId }) => this.#gateway.get(actionId).catch(() => undefined)))
      // A poll may have shown meanwhile that the press took effect.
      const isUnchanged = ({ actionId, status }: Action): boolean | undefined =>
        this.#actions?.some((now) => now.actionId === actionId && now.status === status)
      if (pressed.every(isUnchanged)) this.#failures.set(key, failure)
      if (failure.code === 'step_up_required') this.#emit('login', { stepUp: true })
    }
    this.#epoch++
    this.#sending.delete(key)
    this.#accept(this.#actions?.map((old) => answers.find((answer) => answer?.actionId === old.actionId) ?? old))
    // Other drafts may have turned stale, and other receipts may have lost their Undo.
    await this.#poller.now()
  }

  #accept(actions: Action[] | undefined): void {
    const before = this.#actions && new Map(this.#actions.map((action) => [action.actionId, action.status]))
    // Ids are ordered by time.
    this.#actions = actions?.sort((a, b) => (a.actionId < b.actionId ? -1 : 1))
    const changed = actions?.filter((action) => !action.undoes && before?.get(action.actionId) !== action.status) ?? []
    // The new status says more than the refusal that came with it.
    for (const key of this.#failures.keys()) {
      if (changed.some(({ actionId }) => key.includes(actionId))) this.#failures.delete(key)
    }
    this.#render()
    if (changed.length === 0) return

    this.#poller.hurry()
    const { texts } = this
    const news = changed.filter((action) => before ?? isOpen(action))
    this.#list.announce(news.map(({ preview, status }) => `${preview.title}: ${texts[status]}`).join('. '))
    for (const { digest: _, ...action } of changed) {
      this.#emit('change', action)
      if (before?.has(action.actionId) && !isOpen(action)) this.#emit('settled', action)
    }
  }

  #tick(): void {
    const now = this.#gateway.now()
    this.#list.tick(now)
    // Only the server declares a draft expired. Ask it once, as soon as its time is surely up.
    const isDue = (time: string | undefined): boolean => past(time, now - 1500) && !past(time, this.#tickedAt - 1500)
    if (this.#actions?.some(({ expiresAt, undoUntil }) => isDue(expiresAt ?? undoUntil))) void this.#poller.now()
    this.#tickedAt = now
  }

  /** After a step-up or with the wrong account the user is signed in already, so the login page must ask again. */
  #loginUrl({ status, code }: Failure = {}): string | undefined {
    if (status !== 401 && code !== 'not_found') return undefined
    return loginLink(this.getAttribute('login-url'), code === 'step_up_required' || code === 'not_found')
  }

  #attemptOn(actions: Action[]): Attempt {
    const failure = this.#failures.get(keyOf(actions))
    return { sending: this.#sending.get(keyOf(actions)), failure, loginUrl: this.#loginUrl(failure) }
  }

  #header(folded: number, texts: Texts): HTMLElement[] {
    const lost = this.#loadFailure
    const notes = lost ? [failureNote(lost, texts, this.#loginUrl(lost), texts.offline)] : []
    if (folded === 0) return notes
    const button = h('button', { name: 'earlier', part: 'button earlier' }, `${texts.earlier} (${folded})`)
    button.onclick = () => {
      this.#showAll = true
      this.#render()
    }
    return [...notes, button]
  }

  #render(): void {
    const wording = { texts: this.texts, language: this.#language }
    const now = this.#gateway.now()
    const all = this.#actions ?? []
    const { cards, folded } = arrange(all, {
      shows: this.hasAttribute('action-id') ? 'action' : this.hasAttribute('session-id') ? 'session' : 'user',
      receipts: this.#showAll ? all.length : Number(this.getAttribute('receipts')) || RECEIPTS,
      now
    })
    const stateOf = (action: Action): ActionState => {
      const undoing = openUndoOf(action, all)?.status
      const reopened = isDraft(action) && all.some(({ plan }) => plan?.actionIds.includes(action.actionId))
      return { action, undoing, reopened, ...this.#attemptOn([action]), ...(undoing && { failure: undefined }) }
    }
    const states = cards.map((actions) => ({
      states: actions.map(stateOf),
      attempt: this.#attemptOn(actions),
      wording
    }))
    this.#list.show(states, this.#header(folded, wording.texts), wording.language)
    this.#list.tick(now)
  }

  #emit(name: 'settled' | 'change' | 'login', detail: object): void {
    this.dispatchEvent(new CustomEvent(`toolgate:${name}`, { detail, bubbles: true, composed: true }))
  }
}
