// From starting the process to the painted Today screen, with its loops and last runs, over the same for
// an empty window. The two take turns, and the first turn of each, which fills its caches, is left out.
import { ratio } from '../beside/compare.ts';
import { EMPTY_APP, LOOP_X, withLaunched, type Subject } from '../beside/launch.ts';
import { withOwner } from '../beside/owner.ts';
import type { Measure } from '../measure.ts';

const ROUNDS = 7;

export const measure: Measure = () =>
  withOwner(async ({ scratch }) => {
    function time(subject: Subject): Promise<number> {
      const start = performance.now();
      return withLaunched(scratch, subject, [], async (app) => {
        await app.said('usable');
        return performance.now() - start;
      });
    }
    const [empty, loopX]: [number[], number[]] = [[], []];
    for (let round = 0; round <= ROUNDS; round++) {
      empty.push(await time(EMPTY_APP));
      loopX.push(await time(LOOP_X));
    }
    const samples = { loopX: loopX.slice(1), empty: empty.slice(1) };
    return [ratio('Launch to a usable Today screen (× an empty window)', samples, 'ms', 2)];
  });
