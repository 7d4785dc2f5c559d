import { type ModeRow, readModes } from '../../db/queries/modes.js'
import type { Switches } from '../base/settings.js'
import { MODES, type Mode } from '../contract/common.js'
import type { Catalogue } from '../tools/catalogue.js'
import type { Storage } from './storage.js'

export const ALL = '*'
export const tenantScope = (tenant: string): string => `tenant:${tenant}`

export interface ModeRule extends ModeRow {
  mode: Mode
  source: 'options' | 'runtime'
}

function rulesInOptions({ mode = 'live', modes = {} }: Switches): ModeRule[] {
  const rules = [
    { scope: ALL, tool: ALL, mode },
    ...Object.entries(modes.tools ?? {}).map(([tool, mode]) => ({ scope: ALL, tool, mode })),
    ...Object.entries(modes.tenants ?? {}).map(([tenant, mode]) => ({ scope: tenantScope(tenant), tool: ALL, mode }))
  ]
  return rules.filter((rule) => rule.mode !== 'live').map((rule) => ({ ...rule, source: 'options' }))
}

/** This instance's copy of the modes. It is read again whenever a load reports another version. */
export class CurrentModes {
  rules: readonly ModeRule[] = []
  #strictness = new Map<string, number>()
  #version: number | undefined
  #reading: Promise<void> | undefined

  constructor(
    private readonly storage: Storage,
    private readonly settings: Switches,
    private readonly tools: Catalogue
  ) {}

  /** The strictest mode that applies. A built-in tool works in all of them. */
  of(tenant: string, tool: string): Mode {
    if (this.#strictness.size === 0 || this.tools.get(tool)?.builtIn) return 'live'
    const levels = [ALL, tenantScope(tenant)].flatMap((scope) =>
      [ALL, tool].map((name) => this.#strictness.get(`${name} ${scope}`) ?? 0)
    )
    return MODES[Math.max(...levels)] as Mode
  }

  isAt(version: number): boolean {
    return version === this.#version
  }

  /** `version` is what a load has just reported. It may be lower than ours: a restore takes the modes back too. */
  async follow(version: number): Promise<void> {
    // A reading that began before that load may be older than it.
    if (version !== this.#version) await this.#reading
    if (version === this.#version) return
    this.#reading ??= this.#read().finally(() => (this.#reading = undefined))
    await this.#reading
  }

  async refresh(): Promise<void> {
    await this.follow(Number.NaN)
  }

  async #read(): Promise<void> {
    const { version, rows } = await readModes(this.storage.db)
    const stored = rows.map((row) => ({ ...row, source: 'runtime' }) as ModeRule)
    this.rules = [...rulesInOptions(this.settings), ...stored]
    this.#strictness = new Map()
    for (const { scope, tool, mode } of this.rules) {
      const key = `${tool} ${scope}`
      this.#strictness.set(key, Math.max(this.#strictness.get(key) ?? 0, MODES.indexOf(mode)))
    }
    this.#version = version
  }
}
