// A route's own validator for one part of its request.
import { isRecord } from '../../src/base/checks.js'
import { MAX_FAULTS, pointerStep } from '../../src/base/faults.js'
import type { Fault } from '../../src/contract/problem.js'
import { copy } from '../../src/tools/input.js'
import { asyncJudge, isStandard } from '../../src/tools/standard-schema.js'
import type { Route } from './find.js'
import type { Part } from './parts.js'
import type { Values } from './request.js'

/** `transforms`: a library has built the value, so it is that library's reading, and need not look like what was sent. */
export type Reading = { value: Values; transforms: boolean; faults?: undefined } | { faults: Fault[] }
export type Reader = (received: Values) => Promise<Reading>

interface ValidatorError {
  instancePath?: string
  message?: string
  params?: { missingProperty?: string }
}

const toFault = ({ instancePath = '', message = 'is not valid', params }: ValidatorError): Fault =>
  params?.missingProperty
    ? { path: instancePath + pointerStep(params.missingProperty), message: 'is required' }
    : { path: instancePath, message }

/** Reads a part as the route will. A validator answers as Fastify's manual describes for `setValidatorCompiler`. */
export function readerOf({ name, given }: Part, { method, declared }: Route): Reader | undefined {
  if (!given || !declared) return undefined
  if (isStandard(given)) {
    const judge = asyncJudge(given)
    return async (received) => ({ ...(await judge(received)), transforms: true }) as Reading
  }
  const { options, scope, url } = declared
  const httpPart = name === 'query' ? 'querystring' : name
  const validate = (options.validatorCompiler ?? scope.validatorCompiler)?.({ schema: given, method, url, httpPart })
  if (!validate) return undefined
  return async (received) => {
    // Ajv coerces, removes and fills in, all in place.
    const value = copy(received)
    const answer: unknown = validate(value)
    const result =
      answer instanceof Promise
        ? await answer.then(
            (passed) => passed !== false,
            (error) => ({ error })
          )
        : answer
    const errors = result === false ? (validate.errors ?? {}) : isRecord(result) && result.error
    if (errors) return { faults: ([errors].flat() as ValidatorError[]).slice(0, MAX_FAULTS).map(toFault) }
    const transforms = isRecord(result) && 'value' in result
    return { value: transforms ? (result.value as Values) : value, transforms }
  }
}
