import type { Mount } from '../mount.js'

export function privacyRoutes(_mount: Mount): void {}
