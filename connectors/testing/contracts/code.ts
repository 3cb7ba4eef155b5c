import { tmpdir } from 'node:os';
import { describe, expect, test } from 'vitest';
import { git } from '../../../e2e/stand-ins/gitlab/repository.ts';
import {
  expectFoundAfterLostAnswer,
  expectRefusedWithoutGrant,
  propose,
  SOME_TEXT,
  testsWith,
  type Later,
  type Limits,
  type RepositoryWorld,
  type WritableWorld,
} from './world.ts';

/** In a plain repository the branch is the change: nothing is opened, and nothing ties it to an issue. */
export type CodeFeature = 'change requests';

export interface CodeWorld extends RepositoryWorld, WritableWorld {
  /** Gives the new issue's id, as `IssueRef` has it. */
  addIssue?(): Later<string>;
}

const BRANCH = 'loop/fix-1';

/** What every code host promises. */
export function describeCode(
  type: string,
  start: () => Promise<CodeWorld>,
  limits: Limits<CodeFeature> = {},
): void {
  const given = testsWith(limits);

  async function setUp() {
    const world = await start();
    const { project } = world;
    const { code, writer } = await world.open(['change.open']);
    const head = await world.push(BRANCH, { 'fix.txt': 'fixed\n' }, 'Fix it');
    const effect = {
      kind: 'change.open',
      project,
      branch: BRANCH,
      target: 'main',
      title: 'Fix it',
      body: 'The cause.',
    };
    return { world, project, code, writer, head, effect };
  }

  describe(`code on ${type}`, () => {
    test('git reaches the repository by its remote, whose address holds no credentials', async () => {
      const { code, project, head } = await setUp();
      const { url, credentials } = await code.remote(project);
      expect(URL.parse(url)?.password ?? '').toBe('');
      expect(URL.parse(url)?.username ?? '').toBe('');
      const login = credentials && btoa(`${credentials.username}:${credentials.password}`);
      const signIn = login ? ['-c', `http.extraHeader=Authorization: Basic ${login}`] : [];
      expect(await git(tmpdir(), [...signIn, 'ls-remote', url])).toContain(`${head}\trefs/heads/${BRANCH}`);
      expect(await code.author()).toEqual({ name: SOME_TEXT, email: expect.stringContaining('@') });
    });

    test('a change is opened once for a branch, is known as Loop X’s, and is followed to its merge', async () => {
      const { world, code, writer, project, effect } = await setUp();
      const result = await writer.perform(effect, 'key1');
      expect(await writer.perform(effect, 'key1')).toEqual(result);
      const change = { reference: result.reference, branch: BRANCH, origin: 'loopx' };
      expect(await code.changeFrom(project, BRANCH)).toMatchObject({ ...change, state: 'open' });
      expect(await code.changeFrom(project, 'loop/other')).toBeUndefined();

      await world.merge(BRANCH);
      expect(await code.changeFrom(project, BRANCH)).toMatchObject({ ...change, state: 'merged' });
      expect(await writer.lookUp(effect, 'key1')).toEqual(result);
    });

    test('a person’s change is theirs, and a job without the grant opens none', async () => {
      const { world, code, project, effect } = await setUp();
      await propose(world, 'theirs');
      expect(await code.changeFrom(project, 'theirs')).toMatchObject({ origin: 'person', state: 'open' });
      await expectRefusedWithoutGrant(world, effect);
    });

    given('change requests')(
      'a change whose answer was lost is found, and reads back by its address',
      async () => {
        const { world, code, writer, effect } = await setUp();
        await expectFoundAfterLostAnswer(world, writer, effect);
        const result = await writer.lookUp(effect, 'key1');
        expect(await writer.perform(effect, 'key1')).toEqual(result);
        expect(await code.changeAt(result.url)).toMatchObject({
          ...result,
          title: 'Fix it',
          description: expect.stringMatching(/^The cause\./),
          state: 'open',
          hasConflicts: false,
        });
        expect(await code.changeAt('https://elsewhere.example/team/app/pull/1')).toBeUndefined();
      },
    );

    given('change requests')('lists the open changes whose title cites a ticket', async () => {
      const { world, code, project } = await setUp();
      await propose(world, 'theirs', { title: '[ENG-7] Round totals' });
      await propose(world, 'other', { title: 'ENG-70: Add tips', description: 'After ENG-7.' });
      expect(await code.changesCiting(project, 'ENG-7')).toMatchObject([
        { branch: 'theirs', origin: 'person' },
      ]);
    });

    given('change requests')(
      'lists the changes that set out to resolve an issue, not those that only mention it',
      async () => {
        const { world, code, writer, project, effect } = await setUp();
        const issue = await world.addIssue();
        await propose(world, 'mention', { description: `See #${issue}.` });
        expect(await code.changesFor({ project, issue })).toEqual([]);

        await propose(world, 'theirs', { description: `Closes #${issue}` });
        await writer.perform({ ...effect, resolves: issue }, 'key1');
        const changes = await code.changesFor({ project, issue });
        expect(changes.map(({ branch, origin }) => `${branch} ${origin}`).toSorted()).toEqual([
          `${BRANCH} loopx`,
          'theirs person',
        ]);
      },
    );
  });
}
