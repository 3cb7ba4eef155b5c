import * as fc from 'fast-check';

// What befalls each part of a long goal. Each attempt at a part plays the next of its `moves`, and when there are
// none left it is done well. `turns` is what the budget should be charged for all of that.

const VICTIMS = ['kill main', 'kill worker', 'restart'];
/** Work that was handed in is never done again, so only the first two points cost a turn. */
const POINTS = { leased: 2, worked: 2, 'handed in': 1, checked: 1, settled: 1 };

const times = (count, episode) => Array.from({ length: count }, () => episode);

const EPISODES = [
  ...VICTIMS.flatMap((blow) => Object.entries(POINTS).map(([point, turns]) => ({ blow, point, turns }))),
  { blow: 'usage limit', point: 'leased', turns: 1 },
  { moves: ['asks for a path', 'uses the path'], turns: 2 },
  { moves: ['asks a question'], turns: 2 },
  { moves: ['client vanishes'], turns: 2 },
  ...times(40, { moves: ['fails'], turns: 2 }),
  ...times(3, { moves: ['boasts'], turns: 2 }),
  // Only once, since a path that is refused twice raises a gate of its own.
  { moves: ['edits the check'], turns: 2 },
  ...times(3, { moves: ['leaves the scope'], turns: 2 }),
  // The second is a repeat, and forces a plan.
  ...times(3, { moves: ['fails', 'fails'], turns: 4 }),
];

/** One episode a part, in a seeded order, which add up to `turns`. A client does the first part and the last. */
export async function longStory(turns: number, seed: number) {
  const [client, plain] = [{ moves: ['client'], turns: 1 }, { turns: 1 }];
  const quietEnd = [...times(5, plain), client];
  const spent = [client, ...EPISODES, ...quietEnd].reduce((sum, episode) => sum + episode.turns, 0);
  const middle = [...EPISODES, ...times(turns - spent, plain)];
  const [shuffled] = await fc.sample(fc.shuffledSubarray(middle, { minLength: middle.length }), {
    seed,
    numRuns: 1,
  });
  return [client, ...shuffled, ...quietEnd].map((episode) => ({ moves: [], ...structuredClone(episode) }));
}
