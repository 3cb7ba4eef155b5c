import { defineConfig } from 'vitest/config';
import { LEFT_OUT } from './scripts/linux-only.ts';

const FOLDERS = '{core,connectors,workers,main,renderer,cli,scripts,examples,e2e}';

// `*.real.test.ts` starts real programs (agent CLIs, sandboxes, servers), so it is slow and runs apart.
export default defineConfig({
  test: {
    // The default leaves a core idle, which on two cores is half the machine.
    maxWorkers: '100%',
    projects: [
      {
        test: {
          name: 'unit',
          include: [`${FOLDERS}/**/*.test.{ts,tsx}`],
          exclude: ['**/*.real.test.ts'],
          testTimeout: 30_000,
        },
      },
      {
        test: {
          name: 'real',
          include: [`${FOLDERS}/**/*.real.test.ts`],
          exclude: [...LEFT_OUT],
          testTimeout: 300_000,
          hookTimeout: 300_000,
        },
      },
    ],
  },
});
