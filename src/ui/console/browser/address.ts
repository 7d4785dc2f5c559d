import { useEffect, useState } from 'preact/hooks'
import { queryString } from './api.js'

export type Values = Record<string, string | undefined>

/** `#/view/id?query`. User ids and reasons never go here: addresses end up in histories and tickets. */
export interface Address {
  view: string
  id: string | undefined
  query: Values
}

export function currentAddress(): Address {
  const [path = '', search] = location.hash.split('?')
  const [, view = '', id] = path.split('/')
  return { view, id, query: Object.fromEntries(new URLSearchParams(search)) }
}

export const link = (path: string, query?: Values): string => `#/${path}${queryString(query)}`

/** The current view with some of its query changed. */
export function linkWith(changes: Values): string {
  const { view, query } = currentAddress()
  return link(view, { ...query, cursor: undefined, ...changes })
}

export function useAddress(): Address {
  const [address, setAddress] = useState(currentAddress)
  useEffect(() => {
    const follow = (): void => setAddress(currentAddress())
    addEventListener('hashchange', follow)
    follow()
    return () => removeEventListener('hashchange', follow)
  }, [])
  return address
}
