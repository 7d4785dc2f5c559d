export { createRedactor, redact } from './redactor.js'
export type { KnownValue, RedactContext, RedactionType, Redactor, RedactorOptions } from './types.js'
export { REDACTION_TYPES } from './types.js'
export { redactValue } from './value.js'
