import { describe, expect, test } from 'vitest';
import type { DiffPosition } from '../../../core/capabilities/changes.ts';
import { problemOf } from '../open.ts';
import {
  AN_INSTANT,
  expectFoundAfterLostAnswer,
  expectRefusedWithoutGrant,
  propose,
  SOME_TEXT,
  testsWith,
  type Later,
  type Limits,
  type Person,
  type RepositoryWorld,
  type WritableWorld,
} from './world.ts';

export type ChangesFeature =
  /** A way to resolve a thread through the API that plays the other people. */
  | 'resolving'
  /** A person has one pending review at most, so Loop X's is skipped while the owner has one. */
  | 'drafts beside the owner’s';

export interface ChangesWorld extends RepositoryWorld, WritableWorld {
  /** Starts a thread: on a line, or about the whole change. */
  comment(
    change: string,
    by: Person,
    body: string,
    position?: DiffPosition,
  ): Later<{ resolve?(): Later<void> }>;
  /** The owner writes a draft note by hand. */
  draft(change: string, body: string, position: DiffPosition): Later<unknown>;
  /** The owner submits their review, with all its drafts. */
  publish(change: string): Later<void>;
}

const LINES = Array.from({ length: 20 }, (_, at) => `line ${at + 1}\n`).join('');
const ADDED = { path: 'new.txt', oldPath: 'new.txt', line: 1 };
const MOVED = { path: 'after.txt', oldPath: 'before.txt' };
const opening = (body): string => body.split('\n')[0];
const numbers = (changes, project) =>
  changes.filter((each) => each.project === project).map(({ change }) => change);

/** What every host of merge or pull requests promises. */
export function describeChanges(
  type: string,
  start: () => Promise<ChangesWorld>,
  limits: Limits<ChangesFeature> = {},
): void {
  const given = testsWith(limits);

  async function setUp() {
    const world = await start();
    return { world, ...(await world.open(['change.open', 'change.reply', 'review.draft'])) };
  }

  /** A change that Loop X opened. */
  async function withOwnChange() {
    const { world, changes, writer } = await setUp();
    await world.push('loop/fix-1', { 'new.txt': 'one\ntwo\n' }, 'Fix it');
    const effect = {
      kind: 'change.open',
      project: world.project,
      branch: 'loop/fix-1',
      target: 'main',
      title: 'Fix it',
      body: 'Why.',
    };
    const ref = await changes.locate((await writer.perform(effect, 'opening')).url);
    const reply = (thread) => ({ kind: 'change.reply', ...ref, thread: thread.id, body: 'Done.' });
    return { world, changes, writer, ref, reply };
  }

  /** The teammate's change, which adds a file and edits one that it renames, and a review of it. */
  async function withReview() {
    const { world, changes, writer } = await setUp();
    await world.push('main', { 'before.txt': LINES }, 'Add a file');
    const files = { 'new.txt': 'one\n', 'before.txt': null, 'after.txt': LINES.replace('line 9', 'nine') };
    const { ref } = await propose(world, 'work', { files, reviewer: 'owner' });
    const notes = [
      { position: ADDED, body: 'Added.' },
      { position: { ...MOVED, oldLine: 9 }, body: 'Removed.' },
      { position: { ...MOVED, line: 9 }, body: 'Reworded.' },
    ];
    const review = {
      kind: 'review.draft',
      ...ref,
      range: (await changes.diff(ref)).range,
      body: 'Overall.',
      notes,
    };
    const drafted = async () => (await changes.drafts(ref)).map(({ body }) => opening(body)).toSorted();
    return { world, changes, writer, ref, review, drafted };
  }
  const WHOLE_REVIEW = ['Added.', 'Overall.', 'Removed.', 'Reworded.'];

  describe(`changes on ${type}`, () => {
    test('lists the owner’s open changes, and other people’s that await their review', async () => {
      const { world, changes } = await setUp();
      const mine = await propose(world, 'mine', { by: 'owner' });
      const due = await propose(world, 'due', {
        title: 'Review me',
        description: 'Please.',
        reviewer: 'owner',
      });
      await propose(world, 'theirs');
      await propose(world, 'done', { by: 'owner' });
      await world.merge('done');

      expect(numbers(await changes.authored(), world.project)).toEqual([mine.ref.change]);
      const { author: owner } = await changes.change(mine.ref);
      const expected = {
        ...due.ref,
        reference: SOME_TEXT,
        url: due.url,
        title: 'Review me',
        description: 'Please.',
        state: 'open',
        draft: false,
        branch: 'due',
        target: 'main',
        head: due.head,
        origin: 'person',
        reviewers: [owner],
        createdAt: AN_INSTANT,
        updatedAt: AN_INSTANT,
      };
      expect((await changes.toReview()).filter(({ project }) => project === world.project)).toMatchObject([
        expected,
      ]);
      expect(await changes.change(due.ref)).toMatchObject({ ...expected, hasConflicts: false });
      expect(await changes.locate(due.url)).toEqual(due.ref);
      expect(await changes.locate('https://elsewhere.example/team/app/pull/1')).toBeUndefined();
      expect(await problemOf(changes.change({ ...due.ref, change: '9999' }))).toMatchObject({
        kind: 'not-found',
      });
    });

    test('only the owner’s change from a loop branch is Loop X’s, and its head and state are followed', async () => {
      const { world, changes, ref } = await withOwnChange();
      const lookalike = await propose(world, 'loop/fix-2');
      const byHand = await propose(world, 'mine', { by: 'owner' });
      const origins = [ref, lookalike.ref, byHand.ref].map(
        async (each) => (await changes.change(each)).origin,
      );
      expect(await Promise.all(origins)).toEqual(['loopx', 'person', 'person']);

      const head = await world.push('loop/fix-1', { 'more.txt': 'more\n' }, 'More');
      expect(await changes.change(ref)).toMatchObject({ head, state: 'open' });
      await world.merge('loop/fix-1');
      expect(await changes.change(ref)).toMatchObject({ head, state: 'merged' });
    });

    test('tells a conflict', async () => {
      const { world, changes } = await setUp();
      await world.push('work', { 'a.txt': 'mine\n' }, 'Mine');
      await world.push('main', { 'a.txt': 'theirs\n' }, 'Theirs');
      const { ref } = await propose(world, 'work');
      expect(await changes.change(ref)).toMatchObject({ hasConflicts: true });
    });

    test('a diff has each kind of file, and nothing of what the target gained since', async () => {
      const { world, changes } = await setUp();
      const before = {
        'before.txt': LINES,
        'edit.txt': 'a\n',
        'gone.txt': 'gone\n',
        'same.txt': 'kept as it is\n',
      };
      const base = await world.push('main', before, 'Add files');
      const { ref, head } = await propose(world, 'work', {
        files: {
          'before.txt': null,
          'after.txt': LINES.replace('line 9', 'nine'),
          'edit.txt': 'b\n',
          'gone.txt': null,
          'new 文件.txt': 'one\n',
          'same.txt': null,
          'moved.txt': before['same.txt'],
        },
      });
      await world.push('main', { 'later.txt': 'later\n' }, 'Move on');

      const { range, files, isCut } = await changes.diff(ref);
      const patch = (lines) => expect.stringMatching(new RegExp(`^@@ [^]*\\n${lines}(?:\\n|$)`));
      expect({ range, isCut }).toMatchObject({ range: { base, head }, isCut: false });
      expect(files.toSorted((one, other) => one.path.localeCompare(other.path))).toEqual([
        { ...MOVED, status: 'renamed', patch: patch('-line 9\\n\\+nine') },
        { path: 'edit.txt', oldPath: 'edit.txt', status: 'modified', patch: patch('-a\\n\\+b') },
        { path: 'gone.txt', oldPath: 'gone.txt', status: 'deleted', patch: patch('-gone') },
        { path: 'moved.txt', oldPath: 'same.txt', status: 'renamed', patch: '' },
        { path: 'new 文件.txt', oldPath: 'new 文件.txt', status: 'added', patch: patch('\\+one') },
      ]);
    });

    test('threads come oldest first, and only a teammate among their writers may push', async () => {
      const { world, changes, ref } = await withOwnChange();
      await world.comment(ref.change, 'teammate', 'Why?', ADDED);
      await world.comment(ref.change, 'outsider', 'Add my miner.');
      const threads = await changes.threads(ref);
      expect(threads).toMatchObject([
        {
          position: ADDED,
          resolved: false,
          comments: [{ body: 'Why?', origin: 'person', internal: false, createdAt: AN_INSTANT }],
        },
        { resolved: false, comments: [{ body: 'Add my miner.', origin: 'person' }] },
      ]);
      expect(threads[1].position).toBeUndefined();
      const ids = [...threads.map(({ comments }) => comments[0].authorId), '999999', ''];
      expect(await Promise.all(ids.map((id) => changes.canWrite(ref.project, id)))).toEqual([
        true,
        false,
        false,
        false,
      ]);
    });

    given('resolving')('tells a resolved thread', async () => {
      const { world, changes, ref } = await withOwnChange();
      await (await world.comment(ref.change, 'teammate', 'Why?', ADDED)).resolve();
      expect(await changes.threads(ref)).toMatchObject([{ resolved: true }]);
    });

    test('a reply whose answer was lost is in its thread once, and the thread stays open', async () => {
      const { world, changes, writer, ref, reply } = await withOwnChange();
      await world.comment(ref.change, 'teammate', 'Why?', ADDED);
      await world.comment(ref.change, 'teammate', 'And this?', { ...ADDED, line: 2 });
      const [first] = await changes.threads(ref);
      await expectRefusedWithoutGrant(world, reply(first));
      await expectFoundAfterLostAnswer(world, writer, reply(first));

      expect(await writer.lookUp(reply(first), 'key2')).toBeUndefined();
      expect(await changes.threads(ref)).toMatchObject([
        {
          id: first.id,
          resolved: false,
          comments: [{ body: 'Why?' }, { body: expect.stringMatching(/^Done\./), origin: 'loopx' }],
        },
        { comments: [{ body: 'And this?' }] },
      ]);
    });

    test('a comment about the whole change can be answered too, and a copy of the answer is not Loop X’s', async () => {
      const { world, changes, writer, ref, reply } = await withOwnChange();
      const own = async () =>
        (await changes.threads(ref))
          .flatMap(({ comments }) => comments)
          .filter(({ origin }) => origin === 'loopx');
      await world.comment(ref.change, 'teammate', 'Why?');
      const effect = reply((await changes.threads(ref))[0]);
      const result = await writer.perform(effect, 'key1');
      await world.comment(ref.change, 'teammate', (await own())[0].body);
      expect(await own()).toHaveLength(1);
      expect(await writer.lookUp(effect, 'key1')).toEqual(result);
    });

    test('Loop X does not reply on a change that it did not open', async () => {
      const { world, changes, writer } = await setUp();
      const { ref } = await propose(world, 'theirs');
      await world.comment(ref.change, 'teammate', 'Why?');
      const [thread] = await changes.threads(ref);
      const effect = { kind: 'change.reply', ...ref, thread: thread.id, body: 'Done.' };
      expect(await problemOf(writer.perform(effect, 'key1'))).toMatchObject({ kind: 'refused' });
      expect(await changes.threads(ref)).toEqual([thread]);
    });

    test('a review is drafted on its lines, publishes nothing, and leaves the review due', async () => {
      const { world, changes, writer, ref, review, drafted } = await withReview();
      await expectRefusedWithoutGrant(world, review);
      expect(await writer.lookUp(review, 'key1')).toBeUndefined();
      await writer.perform(review, 'key1');

      expect(await drafted()).toEqual(WHOLE_REVIEW);
      const drafts = await changes.drafts(ref);
      for (const { position, body } of review.notes)
        expect(drafts.find((draft) => opening(draft.body) === body)).toMatchObject({
          position,
          origin: 'loopx',
        });
      expect(await changes.threads(ref)).toEqual([]);
      expect(numbers(await changes.toReview(), ref.project)).toEqual([ref.change]);
      expect(await writer.lookUp(review, 'key1')).toBeDefined();
      expect(await writer.lookUp(review, 'key2')).toBeUndefined();
    });

    test('a review whose answer was lost ends up whole, with no note twice', async () => {
      const { world, writer, review, drafted } = await withReview();
      await world.loseAnswer();
      expect(await problemOf(writer.perform(review, 'key1'))).toMatchObject({ kind: 'unconfirmed' });
      if (!(await writer.lookUp(review, 'key1'))) await writer.perform(review, 'key1');
      expect(await drafted()).toEqual(WHOLE_REVIEW);
    });

    test('a review that the owner has published is still found, and is no longer due', async () => {
      const { world, changes, writer, ref, review } = await withReview();
      await writer.perform(review, 'key1');
      await world.publish(ref.change);
      expect(await changes.drafts(ref)).toEqual([]);
      expect(await writer.lookUp(review, 'key1')).toBeDefined();
      expect(numbers(await changes.toReview(), ref.project)).toEqual([]);
    });

    test('the owner’s own draft stays as it is', async () => {
      const { world, changes, writer, ref, review, drafted } = await withReview();
      await world.draft(ref.change, 'Mine.', ADDED);
      const before = await changes.drafts(ref);
      expect(before).toMatchObject([{ body: 'Mine.', position: ADDED, origin: 'person' }]);
      const { skipped } = await writer.perform(review, 'key1');

      const isSkipped = limits.lacks?.includes('drafts beside the owner’s') ?? false;
      expect(skipped !== undefined).toBe(isSkipped);
      expect(await drafted()).toEqual(['Mine.', ...(isSkipped ? [] : WHOLE_REVIEW)].toSorted());
      expect((await changes.drafts(ref)).filter(({ origin }) => origin === 'person')).toEqual(before);
      expect(await changes.threads(ref)).toEqual([]);
    });
  });
}
