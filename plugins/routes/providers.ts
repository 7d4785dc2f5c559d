import type { Mount } from '../mount.js'

export function providerRoutes(_mount: Mount): void {}
