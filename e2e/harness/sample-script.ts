import type { FixerAnswer, ReviewerAnswer } from '../../workers/loops/issues/answers.ts';
import type { Conversation, Move, Script } from '../stand-ins/model/index.ts';

/** In one process, where plain `node --test` would start another Node for each file. */
export const SAMPLE_TEST_COMMAND = 'node --test --experimental-test-isolation=none';

export function concludes(answer: Partial<FixerAnswer> & Pick<FixerAnswer, 'outcome'>): Move {
  const blank = { language: 'en', summary: '', title: '', cause: '', change: '', reply: '', lesson: '' };
  return { answer: { ...blank, ...answer } };
}

export function reviews(answer: Partial<ReviewerAnswer> = {}): Move {
  const reason = 'The remainder is now shared out, and the new test covers an uneven bill.';
  return { answer: { agrees: true, weakensTests: false, reason, ...answer } };
}

/** The reviewer is the one that is offered no tools. */
export function isReviewer({ tools }: Conversation): boolean {
  return tools.length === 0;
}

/** Plays the moves in order, one for each tool result so far. */
export function play(moves: readonly Move[], { turn }: Conversation): Move {
  const move = moves[Math.min(turn, moves.length - 1)];
  if (!move) throw new Error('The script has no moves.');
  return move;
}

const FAIR_SPLIT = `/** Each person's share of a bill, in cents. The first few take the odd cents. */
export function splitBill(cents, people) {
  const share = Math.floor(cents / people);
  const odd = cents % people;
  return Array.from({ length: people }, (_, index) => share + (index < odd ? 1 : 0));
}
`;

const UNEVEN_TEST = `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { splitBill } from '../src/split.js';

test('the shares of an uneven bill add up', () => {
  assert.deepEqual(splitBill(1000, 3), [334, 333, 333]);
});
`;

const ROUNDED_TIP = `/** The tip on a bill, rounded up to a whole unit. */
export function tip(cents, percent) {
  return Math.ceil((cents * percent) / 10000) * 100;
}
`;

export const SPLIT_EDITS: readonly Move[] = [
  { write: { path: 'test/uneven.test.js', content: UNEVEN_TEST }, says: 'A failing test comes first.' },
  { write: { path: 'src/split.js', content: FAIR_SPLIT } },
];

export const SPLIT_FIXED = {
  outcome: 'fixed',
  summary: 'The odd cents now go to the first shares, so a split always adds up.',
  title: 'Share out the odd cents of a split bill',
  cause: '`splitBill` rounded every share down and dropped the remainder.',
  change:
    'The first `cents % people` shares each get one more cent. A new test covers 1000 split three ways.',
  lesson: 'Amounts are whole cents; a division has to account for its remainder.',
} as const;

export const FIX_SPLIT: readonly Move[] = [...SPLIT_EDITS, concludes(SPLIT_FIXED)];

/** The model claims a fix here, but the edit breaks a test that the project already has. */
export const BREAK_TIP: readonly Move[] = [
  { write: { path: 'src/tip.js', content: ROUNDED_TIP } },
  concludes({
    outcome: 'fixed',
    summary: 'Tips are rounded up.',
    title: 'Round tips up to a whole amount',
    cause: '`tip` rounds to the nearest cent.',
    change: 'Made `tip` round up to the next whole unit.',
  }),
];

const BY_TITLE: Readonly<Record<string, readonly Move[]>> = {
  'Splitting a bill loses cents': [
    { read: 'src/split.js' },
    ...SPLIT_EDITS,
    { run: SAMPLE_TEST_COMMAND },
    concludes(SPLIT_FIXED),
  ],
  'Which currencies can be formatted?': [
    { read: 'src/format.js' },
    concludes({
      outcome: 'answered',
      summary: 'Only dollars, euros and pounds are supported.',
      reply:
        'Not yet. `SYMBOLS` in `src/format.js` lists USD, EUR and GBP, and any other code throws. ' +
        'Yen needs more than a symbol, because `formatMoney` always divides by 100.',
    }),
  ],
  'The total is sometimes wrong': [
    { run: 'grep -rni total src' },
    concludes({
      outcome: 'asked',
      summary: 'Asked for the amounts that looked wrong.',
      reply:
        'Nothing in `src/` computes a total, so I cannot tell which result was off. ' +
        'Could you give the bill, the tip and the number of people, with what you saw and what you expected?',
    }),
  ],
  'Round tips up to a whole amount': BREAK_TIP,
};

/** Works the four issues of the sample project. */
export const sampleScript: Script = (conversation) => {
  if (isReviewer(conversation)) return reviews();
  const [, moves = []] =
    Object.entries(BY_TITLE).find(([title]) => conversation.prompt.includes(title)) ?? [];
  return play(moves, conversation);
};
