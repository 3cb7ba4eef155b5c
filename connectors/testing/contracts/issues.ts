import { describe, expect, test } from 'vitest';
import { serveOnLoopback } from '../../../e2e/stand-ins/loopback.ts';
import { problemOf, stopAfterTest } from '../open.ts';
import {
  AN_INSTANT,
  expectFoundAfterLostAnswer,
  expectRefusedWithoutGrant,
  SOME_TEXT,
  testsWith,
  type Later,
  type Limits,
  type WritableWorld,
} from './world.ts';

export type IssuesFeature =
  /** A folder of files has neither: all its issues are the owner's, and Loop X's writes stay in the ledger. */
  | 'assignees'
  | 'stored writes'
  | 'comments'
  | 'confidential issues'
  | 'internal comments'
  /** A way to tell an app's comment from a person's. */
  | 'bots'
  /** Uploads that the account's own token can fetch. */
  | 'uploads';

export interface IssueSeed {
  readonly title: string;
  readonly body: string;
  readonly assignee: 'owner' | 'teammate';
  readonly labels: readonly string[];
  readonly confidential: boolean;
}

export interface IssueInWorld {
  /** What the owner would paste to point at it. */
  readonly address: string;
  close(): Later<void>;
  rewrite(body: string): Later<void>;
  comment?(by: 'owner' | 'teammate' | 'bot', body: string, options: { internal: boolean }): Later<unknown>;
  /** Uploads an image, and gives the Markdown that shows it. */
  attach?(name: string, bytes: Uint8Array): Later<string>;
}

/** Has one project, with no issues yet. */
export interface IssuesWorld extends WritableWorld {
  /** The project's name, as the owner would type it. */
  readonly projectName: string;
  /** Written by the teammate. */
  addIssue(seed: IssueSeed): Later<IssueInWorld>;
}

const PNG = Buffer.from('89504e470d0a1a0a0000', 'hex');
const comment = (ref, more?) => ({ kind: 'issue.comment', ...ref, body: 'Done.', internal: false, ...more });
const label = (ref) => ({ kind: 'issue.label', ...ref, label: 'loop:needs-human' });

/** What every issue tracker promises. */
export function describeIssues(
  type: string,
  start: () => Promise<IssuesWorld>,
  limits: Limits<IssuesFeature> = {},
): void {
  const given = testsWith(limits);

  async function setUp(seed?) {
    const world = await start();
    const { issues, writer } = await world.open(['issue.comment', 'issue.label']);
    const add = async (more) =>
      world.addIssue({
        title: 'It crashes',
        body: 'On Mondays.',
        assignee: 'owner',
        labels: [],
        confidential: false,
        ...more,
      });
    const issue = await add(seed);
    const project = await issues.project(world.projectName);
    const titles = async () => (await issues.assigned(project)).map(({ title }) => title);
    const say = (by, body, internal = false) => issue.comment(by, body, { internal });
    return {
      world,
      issues,
      writer,
      project,
      add,
      issue,
      ref: await issues.locate(issue.address),
      titles,
      say,
    };
  }

  describe(`issues on ${type}`, () => {
    test('finds a project by its name and its id, and says so when there is none', async () => {
      const { issues, project } = await setUp();
      expect(await issues.project(project.id)).toEqual(project);
      expect(await issues.project(project.path)).toEqual(project);
      expect((await issues.projects()).map(({ id }) => id)).toContain(project.id);
      expect(await issues.projects('zzzz')).toEqual([]);
      expect(await problemOf(issues.project(`${project.path}Z`))).toMatchObject({ kind: 'not-found' });
    });

    test('an issue reads the same from a list, by itself and from its address', async () => {
      const { issues, project, ref } = await setUp({ title: '崩溃 at "start"', labels: ['bug'] });
      const issue = await issues.issue(ref);
      expect(issue).toMatchObject({
        project: project.id,
        issue: ref.issue,
        reference: SOME_TEXT,
        title: '崩溃 at "start"',
        body: expect.stringContaining('On Mondays.'),
        labels: ['bug'],
        open: true,
        confidential: false,
        createdAt: AN_INSTANT,
        updatedAt: AN_INSTANT,
      });
      expect(await issues.assigned(project)).toEqual([issue]);
      expect(await issues.allAssigned()).toContainEqual(issue);
      expect(await issues.comments(ref)).toEqual([]);
      expect(await issues.locate('https://elsewhere.example/team/app/issues/1')).toBeUndefined();
      const missing = { ...ref, issue: ref.issue.replace(/\d*$/, '9999') };
      expect(await problemOf(issues.issue(missing))).toMatchObject({ kind: 'not-found' });
    });

    test('lists the open issues oldest first, past the end of a page', async () => {
      const { issue, add, titles } = await setUp();
      const expected = Array.from({ length: 101 }, (_, at) => `Issue ${at}`);
      for (const title of expected) await add({ title });
      await issue.close();
      expect(await titles()).toEqual(expected);
    });

    given('assignees')('leaves out what is assigned to someone else', async () => {
      const { issues, add, titles } = await setUp();
      await add({ title: 'Theirs', assignee: 'teammate' });
      expect(await titles()).toEqual(['It crashes']);
      expect((await issues.allAssigned()).map(({ title }) => title)).not.toContain('Theirs');
    });

    test('the version holds still until the issue changes', async () => {
      const { issues, issue, ref } = await setUp();
      const { version } = await issues.issue(ref);
      expect((await issues.issue(ref)).version).toBe(version);
      await issue.rewrite('On Tuesdays too.');
      expect((await issues.issue(ref)).version).not.toBe(version);
      await issue.close();
      expect(await issues.issue(ref)).toMatchObject({ open: false });
    });

    given('comments', 'stored writes')(
      'comments come oldest first, and Loop X’s are told from the owner’s',
      async () => {
        const { issues, writer, ref, say } = await setUp();
        const { version } = await issues.issue(ref);
        await say('teammate', 'Me too.');
        expect((await issues.issue(ref)).version).not.toBe(version);
        await writer.perform(comment(ref), 'key1');
        await say('owner', 'Thanks.');

        const comments = await issues.comments(ref);
        expect(comments).toMatchObject([
          { body: 'Me too.', origin: 'person', internal: false, author: SOME_TEXT, createdAt: AN_INSTANT },
          { body: expect.stringMatching(/^Done\./), origin: 'loopx', internal: false },
          { body: 'Thanks.', origin: 'person' },
        ]);
        expect(new Set(comments.map(({ id }) => id)).size).toBe(3);
      },
    );

    given('comments', 'stored writes')(
      'a comment whose answer was lost is written once, and found by its key alone',
      async () => {
        const { world, issues, writer, ref } = await setUp();
        await expectFoundAfterLostAnswer(world, writer, comment(ref));
        expect(await issues.comments(ref)).toHaveLength(1);
        expect(await writer.lookUp(comment(ref), 'key2')).toBeUndefined();
      },
    );

    given('comments', 'stored writes')(
      'someone else’s copy of Loop X’s comment is not taken for its own',
      async () => {
        const { issues, writer, add, ref } = await setUp();
        await writer.perform(comment(ref), 'key1');
        const other = await add({ title: 'Another' });
        await other.comment('teammate', (await issues.comments(ref))[0].body, { internal: false });
        const otherRef = await issues.locate(other.address);
        expect((await issues.comments(otherRef))[0].origin).not.toBe('loopx');
        expect(await writer.lookUp(comment(otherRef), 'key1')).toBeUndefined();
      },
    );

    given('stored writes')('a label goes on beside the others, once', async () => {
      const { issues, writer, ref } = await setUp({ labels: ['bug'] });
      expect(await writer.lookUp(label(ref), 'key1')).toBeUndefined();
      await writer.perform(label(ref), 'key1');
      expect(await writer.lookUp(label(ref), 'key1')).toBeDefined();
      await writer.perform(label(ref), 'key2');
      expect((await issues.issue(ref)).labels.toSorted()).toEqual(['bug', 'loop:needs-human']);
    });

    test('writes only what the job’s grant names, and leaves the issue open and its text as it was', async () => {
      const { world, issues, writer, ref } = await setUp();
      const before = await issues.issue(ref);
      for (const effect of [comment(ref), label(ref)]) await expectRefusedWithoutGrant(world, effect);
      expect(await issues.issue(ref)).toEqual(before);
      for (const effect of [comment(ref), label(ref)]) {
        await writer.perform(effect, effect.kind);
        expect(await writer.lookUp(effect, effect.kind)).toBeDefined();
      }
      expect(await issues.issue(ref)).toMatchObject({ open: true, title: before.title, body: before.body });
    });

    given('comments', 'bots')('tells a bot’s comment', async () => {
      const { issues, ref, say } = await setUp();
      await say('bot', 'This issue is stale.');
      expect(await issues.comments(ref)).toMatchObject([{ origin: 'bot' }]);
    });

    given('confidential issues')(
      'marks a confidential issue, whose reference gives nothing away',
      async () => {
        const { issues, project } = await setUp({ title: 'Breach', confidential: true });
        expect(await issues.assigned(project)).toMatchObject([
          { confidential: true, reference: expect.not.stringMatching(/breach/i) },
        ]);
      },
    );

    given('comments', 'internal comments')('marks an internal comment', async () => {
      const { issues, ref, say } = await setUp();
      await say('teammate', 'For us only.', true);
      expect(await issues.comments(ref)).toMatchObject([{ internal: true }]);
    });

    given('comments', 'internal comments')('never makes an internal answer public', async () => {
      const { issues, writer, ref, say } = await setUp();
      await say('teammate', 'For us only.', true);
      await writer.perform(comment(ref, { internal: true }), 'key1');
      expect((await issues.comments(ref)).at(-1)).toMatchObject({ internal: true, origin: 'loopx' });
    });

    given('uploads')('fetches an image that was uploaded to the service', async () => {
      const { issues, issue, ref } = await setUp();
      const { images, skipped } = await issues.images(ref, [await issue.attach('shot.png', PNG)]);
      expect(skipped).toEqual([]);
      expect(images).toMatchObject([{ mediaType: 'image/png' }]);
      expect(Buffer.from(images[0].bytes)).toEqual(PNG);
    });

    test('names an image that lies elsewhere, and does not fetch it', async () => {
      const { issues, ref } = await setUp();
      const elsewhere = await stopAfterTest(serveOnLoopback(() => ({ status: 200, body: PNG })));
      const found = await issues.images(ref, [`![shot](${elsewhere.origin}/shot.png)`]);
      expect(found).toEqual({ images: [], skipped: [expect.stringContaining('shot.png')] });
      expect(elsewhere.requests).toEqual([]);
    });
  });
}
