import { describe, expect, test } from 'vitest';
import type { Todo } from '../../../core/capabilities/todos.ts';
import { AN_INSTANT, SOME_TEXT, testsWith, type Later, type Limits, type World } from './world.ts';

export type TodosFeature = 'confidential issues';

/** Nothing awaits the owner yet. */
export interface TodosWorld extends World {
  /** Each is newer than the one before. `finish` is the owner marking it as done. */
  addTodo(seed: Pick<Todo, 'reason' | 'title' | 'confidential'>): Later<{ finish(): Later<void> }>;
}

/** What every list of to-dos promises. */
export function describeTodos(
  type: string,
  start: () => Promise<TodosWorld>,
  limits: Limits<TodosFeature> = {},
): void {
  const given = testsWith(limits);

  async function setUp() {
    const world = await start();
    const add = async (title, more?) =>
      world.addTodo({ title, reason: 'assigned', confidential: false, ...more });
    return { add, ...(await world.open([])) };
  }

  describe(`todos on ${type}`, () => {
    test('lists what is pending with its reason, newest first, and reading marks nothing as done', async () => {
      const { todos, add } = await setUp();
      expect(await todos.pending()).toEqual([]);
      const reasons = ['assigned', 'review', 'mentioned', 'failed', 'other'];
      for (const reason of reasons) await add(`About ${reason}`, { reason });
      await (await add('Dealt with')).finish();

      const pending = await todos.pending();
      const common = { reference: SOME_TEXT, url: SOME_TEXT, confidential: false, createdAt: AN_INSTANT };
      expect(pending).toMatchObject(
        reasons.toReversed().map((reason) => ({ ...common, reason, title: `About ${reason}` })),
      );
      expect(await todos.pending()).toEqual(pending);
    });

    test('reads past the end of a page', async () => {
      const { todos, add } = await setUp();
      for (let count = 0; count < 101; count++) await add(`Number ${count}`);
      expect(new Set((await todos.pending()).map(({ id }) => id)).size).toBe(101);
    });

    given('confidential issues')(
      'marks one about a confidential issue, whose reference gives nothing away',
      async () => {
        const { todos, add } = await setUp();
        await add('Breach', { confidential: true });
        expect(await todos.pending()).toMatchObject([
          { confidential: true, reference: expect.not.stringMatching(/breach/i) },
        ]);
      },
    );
  });
}
