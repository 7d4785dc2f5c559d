import type { VNode } from 'preact'

const RING = 'M3 12a9 9 0 1 0 18 0a9 9 0 1 0-18 0'
const PERSON = 'M5 8a4 4 0 1 0 8 0a4 4 0 1 0-8 0M2 21a7 6 0 0 1 14 0'
const PATHS = {
  gate: 'M5 20V11a7 7 0 0 1 14 0v9M9 13l2.2 2.2L15 11',
  chart: 'M4 4v16h16M9 16v-4M14 16V7M19 16v-6',
  check: `${RING}M8 12.5l3 3 5-6`,
  handoff: `${PERSON}M16 11h6M19 8l3 3-3 3`,
  question: `${RING}M9.5 9.5a2.5 2.5 0 1 1 4 2c-1 .7-1.5 1-1.5 2M12 17v.1`,
  chat: 'M4 5h16v11H10l-4 4v-4H4zM8 9h8M8 12h5',
  list: 'M6 3h12v18H6zM9.5 8h5M9.5 12h5M9.5 16h3',
  eye: 'M2 12q10-13 20 0q-10 13-20 0M9.5 12a2.5 2.5 0 1 0 5 0a2.5 2.5 0 1 0-5 0',
  sliders: 'M4 7h16M4 17h16M9 4v6M15 14v6',
  shadow: `${RING}M12 3v18M12 9l5-4M12 14l8-6M12 19l9-7`,
  undo: 'M8 4L4 8l4 4M4 8h10a6 6 0 0 1 0 12H8',
  ban: `${RING}M6 6l12 12`,
  lock: 'M5 11h14v10H5zM8 11V7a4 4 0 0 1 8 0v4M12 15v2',
  box: 'M12 3l8 4.5v9L12 21l-8-4.5v-9zM4 7.5l8 4.5 8-4.5M12 12v9',
  warning: 'M12 4l9.5 16h-19zM12 10v4M12 17v.1',
  menu: 'M4 6h16M4 12h16M4 18h16',
  tray: 'M3 14l3-9h12l3 9v5H3zM3 14h5l1 2h6l1-2h5'
}
export type IconName = keyof typeof PATHS

export const Icon = ({ name }: { name: IconName }): VNode => (
  <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
    <path d={PATHS[name]} />
  </svg>
)
