// node crawlee.cjs TOOLS_DIR START_URL: follows every link on the site, and keeps nothing.
const [tools = '', start = ''] = process.argv.slice(2)
const { CheerioCrawler, Configuration, log } = require(
  require.resolve('@crawlee/cheerio', { paths: [tools] }),
)

log.setLevel(log.LEVELS.OFF)
const options = {
  minConcurrency: 16,
  maxConcurrency: 16,
  maxRequestRetries: 0,
  useSessionPool: false,
  persistCookiesPerSession: false,
  /** @param {{ enqueueLinks: () => Promise<unknown> }} context */
  requestHandler: ({ enqueueLinks }) => enqueueLinks(),
}
void new CheerioCrawler(options, new Configuration({ persistStorage: false })).run([start])
