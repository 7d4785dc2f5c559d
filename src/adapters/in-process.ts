import { confirmAction, declineAction } from '../actions/agree.js'
import { type Completion, completeAction } from '../actions/complete.js'
import type { Owner } from '../actions/load.js'
import { confirmActions } from '../actions/plans.js'
import { getAction, listActions } from '../actions/read.js'
import { undoOwnAction } from '../actions/undo.js'
import { audited, type Sender } from '../audit/refusals.js'
import { asUuid } from '../base/ids.js'
import { type Person, type Principal, principalFrom } from '../base/principal.js'
import { checkerFor } from '../base/validation.js'
import { closeSession } from '../calls/sessions.js'
import { type Action, ActionFilter, type ActionPage, type PlanOutcome, Press } from '../contract/actions.js'
import { type ModeChange, ModeSetting, type RevocationChange } from '../contract/operations.js'
import { SessionRequest } from '../contract/sessions.js'
import { countRequest, takeAllowance } from '../identity/limiter.js'
import { personKey } from '../identity/people.js'
import { openSession, resumeSession } from '../identity/sessions.js'
import { setMode } from '../staff/modes.js'
import { setRevoked } from '../staff/revocation.js'
import { ChatSession } from './chat-session.js'
import { continueChat } from './continue-chat.js'
import { type Handoffs, handoffsOf } from './handoffs.js'
import type { AdapterServices } from './services.js'

const checkSessionRequest = checkerFor(SessionRequest)
const checkActionFilter = checkerFor(ActionFilter)
const checkModeSetting = checkerFor(ModeSetting)
const checkPress = checkerFor(Press)

/** Whole actions, as `list` gives them, will do. */
const toPress = (given: unknown): Press =>
  checkPress({
    actions: Array.isArray(given) ? given.map((item) => ({ actionId: item?.actionId, digest: item?.digest })) : given
  })

/** What a user may do, for channels that bring their own buttons. Call these only on the user's own act, never the model's. */
export interface UserActions {
  list(filter?: ActionFilter): Promise<ActionPage>
  get(actionId: string): Promise<Action>
  confirm(actionId: string, digest: string): Promise<Action>
  /** Confirms several drafts with one press. They run in the order in which they were proposed. */
  confirmAll(actions: readonly { actionId: string; digest?: string | undefined }[]): Promise<PlanOutcome>
  decline(actionId: string): Promise<Action>
  undo(actionId: string): Promise<Action>
  closeSession(sessionId: string): Promise<void>
}

/** `app.toolgate`. Its methods reject with a `Refusal`, whose `code` is the one that HTTP would give. */
export class Toolgate {
  readonly handoffs: Handoffs
  readonly #gate: AdapterServices

  /** @internal */
  constructor(gate: AdapterServices) {
    this.#gate = gate
    this.handoffs = handoffsOf(gate)
  }

  /** For the project's own tests. @internal */
  static servicesOf(toolgate: Toolgate): AdapterServices {
    return toolgate.#gate
  }

  async openSession(principal: Principal, options: Omit<SessionRequest, 'anonymous'> = {}): Promise<ChatSession> {
    const user = principalFrom(principal)
    const agent = await this.#audited(user, 'session_open', () =>
      openSession(this.#gate, user, checkSessionRequest(options))
    )
    return new ChatSession(this.#gate, agent)
  }

  /** Reaches only `public` tools and those open to `guests`. With `address`, it counts toward that address's limits. */
  async openAnonymousSession(
    options: Omit<SessionRequest, 'anonymous'> & { tenantId?: string; address?: string } = {}
  ): Promise<ChatSession> {
    const { tenantId, address, ...request } = options
    const tenant = principalFrom({ userId: 'anonymous', tenantId }).tenantId ?? ''
    const agent = await this.#audited(undefined, 'session_open', () =>
      openSession(this.#gate, { tenant, address }, checkSessionRequest(request))
    )
    return new ChatSession(this.#gate, agent, this.#gate.tokens.mintForVisitor(agent))
  }

  /** Resumes one of this user's open chat sessions. */
  async session(sessionId: string, principal: Principal): Promise<ChatSession> {
    const user = principalFrom(principal)
    return new ChatSession(
      this.#gate,
      await this.#audited(user, 'session_renew', () => resumeSession(this.#gate, user, asUuid(sessionId)))
    )
  }

  /** Resumes an anonymous chat session by its token. With a principal, binds it to that user, once. */
  async anonymousSession(token: string, principal?: Principal): Promise<ChatSession> {
    const gate = this.#gate
    const user = principal && principalFrom(principal)
    return new ChatSession(
      gate,
      await this.#audited(user, 'session_renew', () => continueChat(gate, gate.tokens.verify(token), user))
    )
  }

  user(given: Principal): UserActions {
    const principal = principalFrom(given)
    const count = (): Promise<unknown> => takeAllowance(this.#gate, 'requestsPerMinute', personKey(principal))
    return {
      ...this.#actionsOf(principal, { principal }, count),
      closeSession: (id) =>
        this.#audited(principal, 'session_close', () =>
          count().then(() => closeSession(this.#gate, principal, asUuid(id)))
        )
    }
  }

  /** The same for the holder of an anonymous chat's `visitorToken`. Throws if that is not valid. */
  visitor(visitorToken: string): Omit<UserActions, 'closeSession'> {
    const guest = this.#gate.tokens.verifyVisitor(visitorToken)
    return this.#actionsOf(guest, { agent: guest }, () => countRequest(this.#gate, guest))
  }

  /** Ends a write whose `execute` returned `later()`, and resolves to the action as it then stands. */
  complete(actionId: string, completion: Completion): Promise<Action> {
    return this.#audited(undefined, 'complete', () =>
      this.#gate.tasks.track(completeAction(this.#gate, asUuid(actionId), completion))
    )
  }

  /** Takes effect at once, on every instance, and lasts until `restore`. */
  async revoke(person: Person): Promise<RevocationChange> {
    const user = principalFrom(person)
    return (await this.#audited(user, 'revoke', () => setRevoked(this.#gate, user, true))) as RevocationChange
  }

  /** `changed` is false if they were not revoked. */
  async restore(person: Person): Promise<{ changed: boolean }> {
    const user = principalFrom(person)
    return (await this.#audited(user, 'restore', () => setRevoked(this.#gate, user, false))) ?? { changed: false }
  }

  /** Without `tenantId`, for every tenant; without `tool`, for every tool. */
  setMode(setting: Omit<ModeSetting, 'allTenants'>): Promise<Omit<ModeChange, 'items'>> {
    return this.#audited(undefined, 'mode', () => setMode(this.#gate, checkModeSetting(setting), setting.tenantId))
  }

  #actionsOf(owner: Owner, sender: Sender, count: () => Promise<unknown>): Omit<UserActions, 'closeSession'> {
    const gate = this.#gate
    const act = <T>(event: string, work: () => Promise<T>): Promise<T> =>
      audited(gate, sender, event, () => count().then(work))
    return {
      list: (filter = {}) => act('read', () => listActions(gate, { owner }, checkActionFilter(filter))),
      get: (id) => act('read', () => getAction(gate, { owner }, asUuid(id))),
      confirm: (id, digest) => act('confirm', () => confirmAction(gate, owner, asUuid(id), String(digest))),
      confirmAll: (actions) => act('confirm', () => confirmActions(gate, owner, toPress(actions))),
      decline: (id) => act('decline', () => declineAction(gate, owner, asUuid(id))),
      undo: (id) => act('undo', () => undoOwnAction(gate, owner, asUuid(id)))
    }
  }

  #audited<T>(principal: Principal | undefined, event: string, work: () => Promise<T>): Promise<T> {
    return audited(this.#gate, { principal }, event, work)
  }
}
