import { buffer } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { problemOf } from '../open.ts';
import { AN_INSTANT, propose, SOME_TEXT, type Later, type RepositoryWorld } from './world.ts';

export interface JobInWorld {
  readonly name: string;
  /** A `tolerated` job failed, and is allowed to. */
  readonly outcome: 'passed' | 'failed' | 'tolerated';
  /** Absent once the log has expired. */
  readonly log?: () => Iterable<Uint8Array>;
}

export interface RunSeed {
  readonly branch: string;
  readonly commit: string;
  /** Set when it runs for a change. */
  readonly change?: string;
  readonly status: 'passed' | 'failed' | 'running' | 'cancelled';
  readonly jobs: readonly JobInWorld[];
}

export interface CiWorld extends RepositoryWorld {
  /** All of a test's runs are of one workflow. `again` reruns this one, with these jobs in place of its own. */
  run(seed: RunSeed): Later<{ again(seed: Pick<RunSeed, 'status' | 'jobs'>): Later<void> }>;
}

const job = (name, outcome, text = `${name} log`) => ({ name, outcome, log: () => [Buffer.from(text)] });

/** What every CI service promises. */
export function describeCi(type: string, start: () => Promise<CiWorld>): void {
  async function setUp() {
    const world = await start();
    const { ci } = await world.open([]);
    const commit = await world.push('main', { 'a.txt': 'a\n' }, 'Work');
    const run = (status, jobs = [], more?) => world.run({ branch: 'main', commit, status, jobs, ...more });
    const latest = (of = { branch: 'main' }) => ci.latest(world.project, of);
    const failed = async () => ci.failedJobs((await latest())[0]);
    return { world, ci, commit, run, latest, failed };
  }

  describe(`ci on ${type}`, () => {
    test('a branch stands as its newest pipeline does', async () => {
      const { world, commit, run, latest } = await setUp();
      expect(await latest()).toEqual([]);
      const statuses = { failed: 'failed', running: 'running', cancelled: 'other', passed: 'passed' };
      for (const [outcome, status] of Object.entries(statuses)) {
        await run(outcome);
        expect(await latest()).toMatchObject([
          { project: world.project, branch: 'main', commit, status, url: SOME_TEXT, createdAt: AN_INSTANT },
        ]);
      }
      await run('failed', [], {
        branch: 'other',
        commit: await world.push('other', { 'b.txt': 'b\n' }, 'Other'),
      });
      expect(await latest()).toMatchObject([{ status: 'passed' }]);
    });

    test('a change stands as its head commit does, never as an earlier one', async () => {
      const { world, run, latest } = await setUp();
      const { ref, head } = await propose(world, 'work', { by: 'owner' });
      const { change } = ref;
      await run('failed', [], { branch: 'work', commit: head, change });
      expect(await latest({ change })).toMatchObject([{ status: 'failed', branch: 'work', commit: head }]);
      await world.push('work', { 'b.txt': 'b\n' }, 'Mend it');
      expect(await latest({ change })).toEqual([]);
    });

    test('names only the jobs that made it fail, and after a rerun only the rerun’s', async () => {
      const { ci, run, latest, failed } = await setUp();
      const pipeline = await run('failed', [
        job('build', 'passed'),
        job('test', 'failed'),
        job('audit', 'tolerated'),
      ]);
      const [first] = await latest();
      expect(await latest()).toEqual([first]);
      expect(await failed()).toMatchObject([{ name: 'test', url: SOME_TEXT }]);

      await pipeline.again({ status: 'failed', jobs: [job('test', 'failed', 'second try')] });
      const [second] = await latest();
      expect(second.id).toBe(first.id);
      expect(second.attempt).not.toBe(first.attempt);
      const jobs = await failed();
      expect(jobs).toHaveLength(1);
      expect(String(await buffer(ci.log(jobs[0])))).toBe('second try');
    });

    test('a log comes as it was written, and an expired one is not found', async () => {
      const { ci, run, failed } = await setUp();
      const raw = Buffer.concat([Buffer.from('\u001B[31m错误\u001B[0m\r\n'), Buffer.from([0xff, 0])]);
      await run('failed', [
        { name: 'raw', outcome: 'failed', log: () => [raw] },
        { name: 'old', outcome: 'failed' },
      ]);
      const jobs = await failed();
      const log = (name) => buffer(ci.log(jobs.find((each) => each.name === name)));
      expect(await log('raw')).toEqual(raw);
      expect(await problemOf(log('old'))).toMatchObject({ kind: 'not-found' });
    });

    test('a long log is read while it is still being sent', async () => {
      const { ci, run, failed } = await setUp();
      const piece = Buffer.alloc(2 ** 20, 'x');
      let sent = 0;
      function* log() {
        for (sent = 0; sent < 64; sent++) yield piece;
      }
      await run('failed', [{ name: 'long', outcome: 'failed', log }]);
      let sentAtFirstRead;
      let size = 0;
      for await (const chunk of ci.log((await failed())[0])) {
        sentAtFirstRead ??= sent;
        size += chunk.length;
      }
      expect(size).toBe(64 * piece.length);
      expect(sentAtFirstRead).toBeLessThan(64);
    });
  });
}
