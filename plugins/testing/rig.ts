import { randomBytes } from 'node:crypto'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import Fastify from 'fastify'
import type { Principal } from '../../src/base/principal.js'
import { CHECKS, type MatrixOptions, type PlannedCase } from '../../src/testing/plan.js'
import { Scene, standIn } from '../../src/testing/stand-in.js'
import { KIT_LIMITS, Trial } from '../../src/testing/trial.js'
import toolgate from '../index.js'
import { logIn } from './log-in.js'

const PLENTY = 1_000_000
const OUT_OF_THE_WAY = {
  requestsPerMinute: PLENTY,
  sessionsPerMinute: PLENTY,
  userCallsPerDay: PLENTY,
  userWritesPerDay: PLENTY,
  addressWritesPerHour: PLENTY,
  haltAfter: PLENTY
}

export interface Rig {
  /** One at a time: the stand-ins serve the current case. */
  run(planned: PlannedCase): Promise<void>
  close(): Promise<void>
}

/** A gate of the kit's own around stand-ins of the tools, on an embedded database that is deleted afterwards. */
export async function startRig({ tools, schemas = {} }: MatrixOptions): Promise<Rig> {
  const dataDir = mkdtempSync(join(tmpdir(), 'toolgate-kit-'))
  const secret = randomBytes(32).toString('hex')
  const app = Fastify({ pluginTimeout: 0 })
  let scene = new Scene(undefined)
  const close = async (): Promise<void> => {
    await app.close()
    rmSync(dataDir, { recursive: true, force: true })
  }

  try {
    for (const schema of Object.values(schemas)) app.addSchema(schema)
    await app.register(toolgate, {
      tools: tools.map((tool) => standIn(tool, () => scene)),
      auth: {
        jwt: { secret },
        refresh: (principal) => scene.refresh(principal),
        anonymousTenant: () => scene.tenant(scene.visitedTenant)
      },
      dataDir,
      docs: false,
      limits: { ...OUT_OF_THE_WAY, ...KIT_LIMITS },
      onError: (error) => scene.errors.push(error)
    })
    await app.ready()
  } catch (error) {
    await close().catch(() => {})
    throw error
  }

  async function run({ name, tool, example, otherUsers, examples, check }: PlannedCase): Promise<void> {
    scene = new Scene(example.output, example.as?.tenantId)
    const inScene = (principal: Principal): Principal => ({ ...principal, tenantId: scene.tenant(principal.tenantId) })
    const trial = new Trial(
      tool,
      example,
      otherUsers,
      examples,
      scene,
      (principal) => logIn(app, principal && { as: inScene(principal), secret }),
      () => app.toolgate.revoke(inScene(example.as as Principal))
    )
    try {
      await CHECKS[check].run(trial)
    } catch (error) {
      throw new Error(`${name}: ${(error as Error).message}`, { cause: scene.errors.at(-1) })
    }
  }

  return { run, close }
}
