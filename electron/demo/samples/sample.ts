export interface Sample {
  /** Starts with the folder that a member shares. */
  readonly path: string
  readonly make: () => string | Uint8Array | Promise<Uint8Array>
  /** The file's date, where it is not today. */
  readonly date?: Date
}
