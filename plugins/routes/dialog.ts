import type { Mount } from '../mount.js'

export function dialogRoutes(_mount: Mount): void {}
