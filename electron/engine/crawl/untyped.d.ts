declare module 'bloomfilter' {
  export class BloomFilter {
    readonly k: number
    readonly buckets: Uint32Array
    static withTargetError(size: number, error: number): BloomFilter
    constructor(buckets: ArrayLike<number>, hashes: number)
    add(value: string): void
    test(value: string): boolean
    /** The chance that `test` passes a value that was never added. */
    error(): number
  }
}
