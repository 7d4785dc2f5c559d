import type { Mount } from '../mount.js'

export function auditRoutes(_mount: Mount): void {}
