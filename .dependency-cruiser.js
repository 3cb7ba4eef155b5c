const MANIFESTS = '^(connectors|workers/loops)/(catalog|[^/]+/manifest)\\.ts$';
const TESTS = '\\.test\\.tsx?$|/testing/';
const PRODUCT = '^(core|connectors|workers|main|preload|renderer|cli)/';

/** A folder's source may import its own files, packages, and the folders named here. */
function mayImport(folder, allowed) {
  return {
    name: `${folder}-imports`,
    severity: 'error',
    from: { path: `^${folder}/`, pathNot: TESTS },
    to: { path: `${PRODUCT}|^(e2e|scripts)/`, pathNot: [`^${folder}/`, ...allowed] },
  };
}

function never(name, from, to) {
  return { name, severity: 'error', from: { ...from, pathNot: [TESTS, ...(from.pathNot ?? [])] }, to };
}

const packages = (...names) => `node_modules/(${names.join('|')})/`;

export default {
  forbidden: [
    mayImport('core', []),
    mayImport('connectors', ['^core/']),
    mayImport('workers', ['^core/', '^connectors/']),
    mayImport('main', ['^core/', MANIFESTS]),
    mayImport('preload', ['^core/']),
    mayImport('renderer', ['^core/']),
    mayImport('cli', ['^core/']),
    never('no-io-in-core-or-window', { path: '^(core|renderer)/' }, { dependencyTypes: ['core'] }),
    never(
      'no-io-packages-in-core',
      { path: '^core/' },
      { path: packages('better-sqlite3', 'execa', 'simple-git', 'undici') },
    ),
    never('manifests-are-data', { path: MANIFESTS }, { pathNot: ['^core/', MANIFESTS, packages('zod')] }),
    never(
      'electron-only-in-the-shell',
      { path: PRODUCT, pathNot: ['^main/shell/', '^main/index\\.ts$', '^preload/'] },
      { path: packages('electron', 'electron-store') },
    ),
    never(
      'no-service-sdk-in-main',
      { path: '^main/' },
      {
        path: packages(
          '@gitbeaker',
          '@octokit',
          '@notionhq',
          '@slack',
          '@discordjs',
          '@modelcontextprotocol',
          '@agentclientprotocol',
          '@azure',
          'google-auth-library',
          'undici',
          'simple-git',
          '@anthropic-ai',
        ),
      },
    ),
    never('one-ledger-writer', { path: PRODUCT, pathNot: ['^main/'] }, { path: packages('better-sqlite3') }),
    never('one-http-layer', { path: PRODUCT, pathNot: ['^connectors/http/'] }, { path: packages('undici') }),
    never('loops-know-no-connector', { path: '^workers/loops/' }, { path: '^connectors/(?!short-hash)' }),
    never(
      'mcp-holds-only-a-clients-calls',
      { path: '^cli/mcp/' },
      { path: '^cli/(?!mcp/|text/)|^core/api/index' },
    ),
    never('no-test-code-in-the-product', { path: PRODUCT }, { path: TESTS }),
  ],
  options: { parser: 'swc', doNotFollow: { path: 'node_modules' } },
};
