// Apart from the driver, so that the package's public declarations do not import Drizzle's.
export interface ServerLocation {
  url: string
  /** The most connections that one instance opens; 10 by default, at least 4. */
  connections?: number
  /** Found out by default. `false` keeps prepared statements behind a pooler that supports them, which is faster. */
  pooler?: boolean
  /** As in `tls.connect`, when the URL's `sslmode` is not enough. */
  ssl?: object
}
