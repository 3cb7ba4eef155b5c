// The thirty days of `e2e/month/`, with no restart. Each evening the JavaScript heap is read after a full collection.
// The figure is the least of the last five days less the least of days 10 to 14, by when all code is loaded. It
// counts main, the workers and the simulation's own records, which share the process.
import { startVitest } from 'vitest/node';
import { z } from 'zod';
import { ROOT } from '../../harness/index.ts';
import type { Measure } from '../measure.ts';

const Meta = z.object({ heaps: z.array(z.object({ day: z.number(), heap: z.number() })) });

export const measure: Measure = async () => {
  const vitest = await startVitest('test', [], {
    root: ROOT,
    config: false,
    watch: false,
    include: ['e2e/month/heap.ts'],
    execArgv: ['--expose-gc'],
    testTimeout: 600_000,
    reporters: [{}],
  });
  const [test] = vitest.state.getTestModules().flatMap(({ children }) => [...children.allTests()]);
  await vitest.close();
  if (!test?.ok()) throw new Error(`The month did not run: ${test?.result().errors?.[0]?.message ?? ''}`);
  const { heaps } = Meta.parse(test.meta());
  const least = (from: number): number =>
    Math.min(...heaps.filter(({ day }) => day >= from && day < from + 5).map(({ heap }) => heap));
  return [
    {
      name: 'Growth of the heap from day 10 to day 25 of a month (MB)',
      value: (least(25) - least(10)) / 1e6,
      goal: 3,
    },
  ];
};
