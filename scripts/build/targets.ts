import type { InlineConfig, Plugin, Rolldown } from 'vite';
import { leaveOutStoreExtras } from './leave-out.ts';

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

async function forNode(entry: string, plugin: Plugin, output: Rolldown.OutputOptions): Promise<InlineConfig> {
  return {
    plugins: [await lazyShapes(), plugin],
    ssr: { noExternal: true },
    build: {
      ssr: entry,
      license,
      target: 'node22',
      rolldownOptions: {
        external: [...EXTERNAL, ...OPTIONAL],
        output: { ...output, entryFileNames: 'index.js', chunkFileNames: '[name]-[hash].js' },
      },
    },
  };
}

/** CommonJS starts sooner: an ES import of one of Node's own modules loads all that it could offer. */
function shortLived(entry: string): Promise<InlineConfig> {
  return forNode(entry, markAsCommonJs, { format: 'cjs', strict: true });
}

/**
 * V8 keeps a script's text for life, at two bytes a character if even one is beyond Latin-1.
 * Functions keep their names, so that a stack trace in a log can be read.
 */
function resident(entry: string): Promise<InlineConfig> {
  return forNode(entry, leaveOutStoreExtras, {
    minify: { compress: false, mangle: { keepNames: true }, codegen: { asciiOnly: true } },
  });
}

export const TARGETS: readonly Target[] = [
  {
    name: 'main',
    sources: ['main', 'core', 'connectors', 'workers/loops'],
    config: () => resident('main/index.ts'),
  },
  {
    name: 'workers',
    sources: ['workers', 'core', 'connectors'],
    config: () => shortLived('workers/index.ts'),
  },
  { name: 'cli', sources: ['cli', 'core'], config: () => shortLived('cli/index.ts') },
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
        build: {
          license,
          target: 'es2024',
          modulePreload: { polyfill: false },
          chunkSizeWarningLimit: 1500,
          // Each file is a trip through main, so all that the first screen needs is one.
          rolldownOptions: { output: { codeSplitting: { groups: [{ name: 'start', tags: ['$initial'] }] } } },
        },
      };
    },
  },
];
