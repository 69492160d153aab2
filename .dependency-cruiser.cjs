const TESTS = '\\.test\\.tsx?$|(^|/)testing/'
const ENGINE = '^electron/engine/'

const sharing = ['lib', 'store', 'content', 'network', 'shelf', 'catalog', 'transfer']
const crawling = ['lib', 'store', 'content', 'web', 'filter']
const belowOnly = (chain) => chain.map((part, level) => [part, chain.slice(0, level)])

/** Each part of the engine, with the parts that it may import. */
const engineParts = Object.fromEntries([
  ...belowOnly(sharing),
  ...belowOnly(crawling),
  ['exchange', [...crawling, 'network']],
  ['crawl', [...crawling, 'network', 'catalog', 'exchange']],
  ['search', [...sharing, ...crawling, 'exchange', 'crawl']],
  ['recommend', [...sharing, ...crawling, 'crawl']],
  ['news', [...sharing, ...crawling, 'crawl', 'search']],
])

/** lib/ has no state to guard, and is imported file by file. describable.ts lets a thread do without the readers. */
const ENTRIES = [
  `${ENGINE}lib/`,
  `${ENGINE}[^/]+/(index|upkeep|in-worker)\\.ts$`,
  `${ENGINE}content/describable\\.ts$`,
]

/** With the packages that are used beyond their public interface, or whose factories take a node's components. */
const LIBP2P_INTERNALS = [
  `${ENGINE}network/libp2p/internals\\.ts$`,
  '(^|/)node_modules/@libp2p/(interface-internal|circuit-relay-v2|mdns|tls|upnp-nat)/',
]

const anyOf = (names) => `(${names.join('|')})/`
const forbid = (name, from, to) => ({ name, severity: 'error', from, to })

module.exports = {
  forbidden: [
    ...Object.entries(engineParts).map(([part, below]) =>
      forbid(
        `engine-${part}-imports-only-parts-below`,
        { path: `${ENGINE}${part}/`, pathNot: TESTS },
        { path: ENGINE, pathNot: ENGINE + anyOf([part, ...below]) },
      ),
    ),
    forbid(
      'engine-part-needs-a-place-in-the-order',
      { path: `${ENGINE}[^/]+/`, pathNot: [TESTS, ENGINE + anyOf(Object.keys(engineParts))] },
      {},
    ),
    forbid(
      'parts-are-reached-through-their-index',
      { path: `${ENGINE}([^/]+)/`, pathNot: TESTS },
      { path: `${ENGINE}[^/]+/`, pathNot: [`${ENGINE}$1/`, ...ENTRIES] },
    ),
    forbid(
      'hosts-reach-parts-through-their-index',
      { path: '^electron/', pathNot: [TESTS, `${ENGINE}[^/]+/`] },
      { path: `${ENGINE}[^/]+/`, pathNot: ENTRIES },
    ),
    forbid(
      'libp2p-internals-stay-in-one-folder',
      { path: '^electron/', pathNot: [TESTS, `${ENGINE}network/libp2p/`] },
      { path: LIBP2P_INTERNALS },
    ),
    forbid('engine-knows-no-host', { path: ENGINE }, { path: '^electron/', pathNot: ENGINE }),
    forbid(
      'only-desktop-imports-electron',
      { pathNot: '^electron/desktop/' },
      { path: '(^|/)node_modules/electron/' },
    ),
    {
      name: 'cli-never-reaches-electron',
      severity: 'error',
      from: { path: '^electron/cli/main\\.ts$' },
      to: { path: '(^|/)node_modules/electron/', reachable: true },
    },
    forbid(
      'pages-import-nothing-from-node',
      { path: '^(shared|renderer)/', pathNot: TESTS },
      { dependencyTypes: ['core'] },
    ),
    forbid(
      'shared-stands-alone',
      { path: '^shared/' },
      { dependencyTypes: ['local'], pathNot: '^(shared|resources)/' },
    ),
    forbid(
      'shared-imports-no-ui',
      { path: '^shared/' },
      { path: '(^|/)node_modules/(@types/)?(react|@mantine|zustand)' },
    ),
    forbid(
      'renderer-imports-only-shared',
      { path: '^renderer/' },
      { dependencyTypes: ['local'], pathNot: '^(renderer|shared|resources)/' },
    ),
    forbid(
      'main-side-imports-only-shared',
      { path: '^electron/', pathNot: TESTS },
      { dependencyTypes: ['local'], pathNot: '^((electron|shared|resources)/|package\\.json$)' },
    ),
    forbid(
      'product-imports-no-test-code',
      { path: '^(electron|renderer|shared)/', pathNot: TESTS },
      { dependencyTypes: ['local'], path: TESTS },
    ),
    forbid('no-cycles', {}, { circular: true }),
    forbid('no-unresolved', {}, { couldNotResolve: true, pathNot: '^original-fs$' }),
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: {
      exportsFields: ['exports'],
      conditionNames: ['import', 'require', 'node', 'default', 'types'],
    },
  },
}
