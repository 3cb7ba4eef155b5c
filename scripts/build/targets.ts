import type { InlineConfig, Plugin } from 'vite';

/** Electron itself, and the two packages whose binaries must stay files. All else is bundled. */
const EXTERNAL = [/^electron(\/|$)/, /^better-sqlite3(\/|$)/, /^@anthropic-ai\/sandbox-runtime(\/|$)/];

/** Native speed-ups that the socket libraries try to load, and do without. A bundler's empty stub would pass for one. */
const OPTIONAL = ['bufferutil', 'utf-8-validate', 'zlib-sync'];

/** The licences of the packages in a bundle travel with it. */
const license = { fileName: 'LICENSES.md' };

/** One folder of `dist/`. */
export interface Target {
  readonly name: string;
  /** The folders that it may import from. A change in any of them makes it stale. */
  readonly sources: readonly string[];
  config(): InlineConfig | Promise<InlineConfig>;
}

/** Asked for only by a build, so that finding nothing stale does not load the bundler. */
const lazyShapes = async (): Promise<Plugin> => (await import('./lazy-shapes.ts')).lazyShapes;

/** Without it, the root's `package.json` would have Node read each `.js` file as an ES module. */
const markAsCommonJs: Plugin = {
  name: 'mark-as-commonjs',
  generateBundle() {
    this.emitFile({ type: 'asset', fileName: 'package.json', source: '{ "type": "commonjs" }\n' });
  },
};

/**
 * CommonJS starts sooner: an ES import of one of Node's own modules loads all that it could offer.
 * Not minified, so that a stack trace in a log names real functions.
 */
async function forNode(entry: string, format: 'cjs' | 'es' = 'cjs'): Promise<InlineConfig> {
  return {
    plugins: [await lazyShapes(), format === 'cjs' && markAsCommonJs],
    ssr: { noExternal: true },
    build: {
      ssr: entry,
      license,
      target: 'node22',
      rolldownOptions: {
        external: [...EXTERNAL, ...OPTIONAL],
        output: { format, strict: true, entryFileNames: 'index.js', chunkFileNames: '[name]-[hash].js' },
      },
    },
  };
}

export const TARGETS: readonly Target[] = [
  {
    name: 'main',
    sources: ['main', 'core', 'connectors', 'workers/loops'],
    config: () => forNode('main/index.ts', 'es'),
  },
  { name: 'workers', sources: ['workers', 'core', 'connectors'], config: () => forNode('workers/index.ts') },
  { name: 'cli', sources: ['cli', 'core'], config: () => forNode('cli/index.ts') },
  {
    name: 'preload',
    sources: ['preload', 'core'],
    // A sandboxed preload script must be a single CommonJS file.
    config: () => ({
      build: {
        minify: false,
        lib: { entry: 'preload/index.ts', formats: ['cjs'], fileName: () => 'index.cjs' },
        rolldownOptions: { external: EXTERNAL },
      },
    }),
  },
  {
    name: 'renderer',
    sources: ['renderer', 'core'],
    async config() {
      const { default: react } = await import('@vitejs/plugin-react');
      return {
        root: 'renderer',
        base: './',
        plugins: [react(), await lazyShapes()],
        build: { license, target: 'es2024', modulePreload: { polyfill: false }, chunkSizeWarningLimit: 1500 },
      };
    },
  },
];
