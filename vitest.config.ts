import { globSync, readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { defineConfig } from 'vitest/config';
import { LEFT_OUT } from './scripts/linux-only.ts';
import { LONG } from './scripts/long-tests.ts';

const root = import.meta.dirname;
const FOLDERS = '{core,connectors,workers,main,renderer,cli,scripts,examples,e2e}';
const TESTS = `${FOLDERS}/**/*.test.{ts,tsx}`;
/** These start real programs (agent CLIs, sandboxes, servers), so they are slow and run apart. */
const REAL = `${FOLDERS}/**/*.real.test.ts`;

/** A module that an earlier file has loaded can no longer be replaced, so these get a process each. */
const mocking = globSync(TESTS, { cwd: root, exclude: [REAL] }).filter((file) =>
  /\bvi\.(?:do)?mock\(/i.test(readFileSync(join(root, file), 'utf8')),
);

/** A ledger waits for the disk at many points. Sandboxes hide this folder, so only unit tests can use it. */
const hasMemoryFolder =
  process.platform === 'linux' &&
  /^\S+ \/dev\/shm tmpfs rw(?!\S*noexec)/m.test(readFileSync('/proc/mounts', 'utf8'));

const env = { NODE_COMPILE_CACHE: join(root, 'node_modules/.cache/compiled') };
const unit = {
  env: { ...env, ...(hasMemoryFolder && { TMPDIR: '/dev/shm' }) },
  testTimeout: 30_000,
  unstubEnvs: true,
  unstubGlobals: true,
};
const real = { env, testTimeout: 300_000, hookTimeout: 300_000 };
const long = LONG.filter((file) => file.endsWith('.test.ts')).map((file) => `${FOLDERS}/${file}`);

export default defineConfig({
  test: {
    // Tests also wait, for servers and for back-offs, and the extra worker has the core meanwhile.
    maxWorkers: availableParallelism() + 1,
    projects: [
      { test: { ...unit, name: 'unit', include: [TESTS], exclude: [REAL, ...mocking], isolate: false } },
      { test: { ...unit, name: 'unit-mocking', include: mocking } },
      { test: { ...real, name: 'real', include: [REAL], exclude: [...LEFT_OUT, ...long] } },
      { test: { ...real, name: 'long', include: long } },
    ],
  },
});
