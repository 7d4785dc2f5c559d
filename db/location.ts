// Apart from the driver, so that the package's public declarations do not import Drizzle's.
export interface ServerLocation {
  url: string
  /** The most connections that one instance opens; 10 by default, at least 4. */
  connections?: number
  /** Set it behind a pooler in transaction mode that does not keep prepared statements. */
  pooler?: boolean
  /** As in `tls.connect`, when the URL's `sslmode` is not enough. */
  ssl?: object
}
