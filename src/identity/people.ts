import { randomBytes, randomUUID } from 'node:crypto'
import type { LoadRequest } from '../../db/changes.js'
import { actorFinder, addAnonymousActor, addSubject, type NewActor } from '../../db/queries/actors.js'
import { DatabaseDown } from '../../db/store.js'
import { createCache } from '../base/cache.js'
import { merged } from '../base/merged.js'
import { type Person, tenantOf } from '../base/principal.js'
import { Refusal } from '../base/refusal.js'
import type { Snapshot } from '../state/snapshot.js'
import type { State } from '../state/state.js'
import type { Storage } from '../state/storage.js'

/** Where a user id is sealed, under its actor's key. */
export const USER_ID = 'user id'

export const newActor = (tenant: string): NewActor => ({
  id: randomUUID(),
  tenant,
  salt: randomBytes(16).toString('base64url')
})
export const personKey = (person: Person): string => `${tenantOf(person)}\n${person.userId}`

/** The keyed hash by which a person's pseudonym is found. */
export const lookupOf = (keys: Storage['keys'], tenant: string, userId: string): string =>
  keys.hash('person', tenant, userId)

type Wanted = Omit<LoadRequest, 'actor'>

/** Maps people to their random pseudonyms. */
export class Pseudonyms {
  readonly #findActor: ReturnType<typeof actorFinder>

  constructor(private readonly storage: Storage) {
    this.#findActor = actorFinder(storage.db)
  }

  /** The person's pseudonym as the database has it now, if they have one. */
  async find(person: Person): Promise<string | undefined> {
    if (this.storage.store.down) throw new DatabaseDown()
    return this.#findActor(this.#lookup(person))
  }

  /** The person's pseudonym, made on first need. That links their id to our records, so only their own act may need it. */
  async actorOf(person: Person): Promise<string> {
    const known = await this.find(person)
    if (known) return known
    const actor = newActor(tenantOf(person))
    const sealed = this.storage.keys.vault(actor.salt).seal(person.userId, USER_ID)
    await addSubject(this.storage.db, actor, this.#lookup(person), sealed)
    return this.actorOf(person)
  }

  async addVisitor(tenant: string): Promise<string> {
    if (this.storage.store.down) throw new DatabaseDown()
    const actor = newActor(tenant)
    await addAnonymousActor(this.storage.db, actor)
    return actor.id
  }

  #lookup(person: Person): string {
    return lookupOf(this.storage.keys, tenantOf(person), person.userId)
  }
}

/** Loads people's rows, by their pseudonyms. */
export class People extends Pseudonyms {
  /** A pseudonym is a person's until it is erased or a restore takes it back, and its load shows either. */
  readonly #pseudonyms = createCache<string>()

  constructor(
    storage: Storage,
    private readonly state: State
  ) {
    super(storage)
  }

  /** The person's rows, unless they have none: merely looking leaves no trace of somebody. */
  async loadIfKnown(person: Person, wanted: Wanted = {}): Promise<Snapshot | undefined> {
    const cached = this.#pseudonyms.get(personKey(person))
    try {
      const snapshot = cached && (await this.state.load(merged(wanted, { actor: cached })))
      if (snapshot && snapshot.actor.salt) return snapshot
    } catch (error) {
      if (!(error instanceof Refusal)) throw error
    }
    this.forget(person)
    const actor = await this.find(person)
    return actor ? this.#load(person, actor, wanted) : undefined
  }

  async load(person: Person, wanted: Wanted = {}): Promise<Snapshot> {
    return (await this.loadIfKnown(person, wanted)) ?? this.#load(person, await this.actorOf(person), wanted)
  }

  forget(person: Person): void {
    this.#pseudonyms.delete(personKey(person))
  }

  #load(person: Person, actor: string, wanted: Wanted): Promise<Snapshot> {
    this.#pseudonyms.set(personKey(person), actor)
    return this.state.load({ ...wanted, actor })
  }
}
