import { describe, expect, test } from 'vitest';
import { problemOf } from '../open.ts';
import { propose, SOME_TEXT, type Later, type RepositoryWorld } from './world.ts';

export interface TagsWorld extends RepositoryWorld {
  /** With a message, it is an annotated tag. */
  tag(name: string, commit: string, message?: string): Later<void>;
}

/** What every host of tags promises. */
export function describeTags(type: string, start: () => Promise<TagsWorld>): void {
  async function setUp() {
    const world = await start();
    const { tags } = await world.open([]);
    const commit = (message) => world.push('main', { 'a.txt': message }, message);
    return { world, project: world.project, tags, commit };
  }

  describe(`tags on ${type}`, () => {
    test('each tag names its commit, an annotated one too', async () => {
      const { world, project, tags, commit } = await setUp();
      expect(await tags.list(project)).toEqual([]);
      const [first, second] = [await commit('First'), await commit('Second')];
      await world.tag('v1.0', first);
      await world.tag('app/v2.0+1', second, 'The second release');
      const list = await tags.list(project);
      expect(Object.fromEntries(list.map((tag) => [tag.name, tag.commit]))).toEqual({
        'v1.0': first,
        'app/v2.0+1': second,
      });
    });

    test('a range has its commits oldest first, and each change that brought them in, once', async () => {
      const { world, project, tags, commit } = await setUp();
      await propose(world, 'earlier');
      await world.merge('earlier');
      const from = await commit('Release 1');
      const { ref, head } = await propose(world, 'feature', { title: 'Add a feature' });
      const more = await world.push('feature', { 'more.txt': 'more\n' }, 'More\n\nAnd why.');
      await world.merge('feature');
      await propose(world, 'unmerged');
      const to = await commit('Release 2');
      await commit('Afterwards');

      const { commits, changes, isCut } = await tags.between(project, from, to);
      expect(commits).toMatchObject([
        { id: head, author: SOME_TEXT },
        { id: more, message: expect.stringMatching(/^More\n\nAnd why\.\n?$/) },
        { message: SOME_TEXT },
        { id: to },
      ]);
      expect(changes).toMatchObject([{ ...ref, title: 'Add a feature', state: 'merged' }]);
      expect(isCut).toBe(false);
      expect(await tags.between(project, to, from)).toEqual({ commits: [], changes: [], isCut: false });
    });

    test('a range with no start is the whole history', async () => {
      const { world, project, tags, commit } = await setUp();
      const { ref, head } = await propose(world, 'feature');
      await world.merge('feature');
      const to = await commit('Release 1');
      await commit('Afterwards');

      const { commits, changes, isCut } = await tags.between(project, undefined, to);
      expect(commits.map(({ id }) => id)).toContain(head);
      expect([commits.at(-1).id, isCut]).toEqual([to, false]);
      expect(changes).toMatchObject([ref]);
    });

    test('a commit that is gone is not taken for an empty range', async () => {
      const { project, tags, commit } = await setUp();
      const range = tags.between(project, 'a'.repeat(40), await commit('First'));
      expect(await problemOf(range)).toMatchObject({ kind: 'not-found' });
    });
  });
}
