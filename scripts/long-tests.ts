/** Installs, packaging and long simulations. CI runs them too, and `npm test` does when they are named. */
export const LONG = [
  'cli/npm-package.spec.ts',
  'shell/packaged.linux.spec.ts',
  'faults/sample.spec.ts',
  'secrets/canaries.spec.ts',
  'month/month.real.test.ts',
  'goals/long.real.test.ts',
];
