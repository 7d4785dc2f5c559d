import type { Mount } from '../mount.js'

export function mcpRoutes(_mount: Mount): void {}
