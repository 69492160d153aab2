import type { BloomFilter } from 'bloomfilter'

/** What other members are doing for the same topic. With none, all is ours. */
export class Division {
  isOurs: (site: string) => boolean = () => true
  /** By peer. */
  readonly crawled = new Map<string, BloomFilter>()

  isCrawledElsewhere(url: string): boolean {
    return [...this.crawled.values()].some((filter) => filter.test(url))
  }
}
