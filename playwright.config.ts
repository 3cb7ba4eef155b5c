import { defineConfig } from '@playwright/test';
import { HAS_OWN_DISPLAYS } from './e2e/harness/displays.ts';
import { LEFT_OUT } from './scripts/linux-only.ts';

/** These wait for the real clock. They go first, so that others have the cores meanwhile. */
const WAITING = ['**/job/interruptions.spec.ts', '**/meetings/brief.spec.ts'];

export default defineConfig({
  testDir: 'e2e',
  projects: [
    { testMatch: WAITING, testIgnore: [...LEFT_OUT] },
    { testMatch: '**/*.spec.ts', testIgnore: [...LEFT_OUT, ...WAITING] },
  ],
  outputDir: 'test-results/journeys',
  globalSetup: './e2e/harness/displays.ts',
  // Even on two cores, because some journeys wait out a real back-off.
  workers: HAS_OWN_DISPLAYS ? 4 : 1,
  // Only a bound for a journey that hangs. The longest takes two minutes when it shares two cores.
  timeout: 360_000,
  expect: { timeout: 30_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
});
