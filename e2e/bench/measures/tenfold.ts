// A usual run has 30 new mails, or 20 feeds with 10 new entries each, or 2 issues to answer. Each kind has three
// usual runs, whose median is the baseline, and one with ten times as much, every one on a new loop and account.
// The ledger has 100,000 runs, and the window shows each run. Time is from Run now until the digest is out.
// Memory is the peak of main and its workers together, without the window and the agent.
import { addSampleProject, SAMPLE_TEST_COMMAND } from '../../harness/sample-job.ts';
import { postsOf, rssOf } from '../../stand-ins/feeds.ts';
import { median, note } from '../beside/compare.ts';
import { LONG_HISTORY } from '../load/history.ts';
import { withOffice, type Office } from '../load/office.ts';
import { peakMemory } from '../load/peak-memory.ts';
import type { Figure, Measure } from '../measure.ts';
import { longestStall, STALL_GOAL } from '../stall.ts';

const PARAGRAPH = 'Some words of an ordinary message, about the figures for the coming quarter. '.repeat(8);

interface Load {
  readonly kind: string;
  readonly usual: number;
  /** Adds a loop with this many things to do, and says how many items that makes. */
  add(office: Office, id: string, count: number): Promise<number>;
}

const LOADS: Readonly<Record<string, Load>> = {
  mails: {
    kind: 'inbox',
    usual: 30,
    async add({ addMailbox, addLoop }, id, count) {
      const owner = await addMailbox(id);
      for (let n = 0; n < count; n++) await owner.deliver({ subject: `Figures, part ${n}`, text: PARAGRAPH });
      await addLoop('inbox', [id], { maxMessages: count }, id);
      return count;
    },
  },
  feeds: {
    kind: 'rss',
    usual: 20,
    async add({ api, site, addLoop }, id, count) {
      const date = new Date().toUTCString();
      const urls = Array.from({ length: count }, (_, n) => {
        const posts = postsOf(`${id}-${n}`, 10).map((post) => ({ ...post, date, summary: PARAGRAPH }));
        return site.put(`/${id}/${n}.xml`, rssOf(`Site ${n}`, posts));
      });
      await api('account.add', { id, type: 'rss', settings: { urls } });
      await addLoop('rss', [id], { interests: 'Accounting software.', maxEntries: count * 10 }, id);
      return 1;
    },
  },
  issues: {
    kind: 'issues',
    usual: 2,
    async add({ gitlab, addLoop }, id, count) {
      const project = await addSampleProject(gitlab, `team/${id}`);
      project.issues.splice(0);
      for (let n = 0; n < count; n++) project.addIssue({ title: 'Which currencies can be formatted?' });
      const projects = [{ project: project.path, test: SAMPLE_TEST_COMMAND }];
      await addLoop('issues', ['code'], { projects, maxIssues: count }, id);
      return count;
    },
  },
};

export const measure: Measure = () =>
  withOffice(LONG_HISTORY, async (office) => {
    const figures: Figure[] = [];
    const stalls: number[] = [];
    for (const [name, load] of Object.entries(LOADS)) {
      const runs = [];
      for (const [turn, times] of [1, 1, 1, 10].entries())
        runs.push(await runWith(office, load, `${name}-${turn}`, times * load.usual));
      const calls = runs.map((run) => run.calls);
      if (growth(calls) < 5) throw new Error(`Ten times the ${name} made only ${calls.at(-1)} model calls.`);
      for (const unit of ['s', 'MB', 'ms of stall'] as const)
        note(
          name,
          runs.map((run) => run[unit]),
          unit,
        );
      figures.push(
        { name: `Time at 10× the usual ${name} (×)`, value: growth(runs.map(({ s }) => s)), goal: 11 },
        { name: `Memory at 10× the usual ${name} (×)`, value: growth(runs.map(({ MB }) => MB)), goal: 2 },
      );
      stalls.push(...runs.map((run) => run['ms of stall']));
    }
    const name = 'Longest stall of main at up to 10× the usual work (ms)';
    return [...figures, { name, value: Math.max(...stalls), goal: STALL_GOAL }];
  });

/** The last, against the median of the others. */
function growth(values: readonly number[]): number {
  return (values.at(-1) ?? NaN) / median(values.slice(0, -1));
}

async function runWith(office: Office, { kind, add }: Load, id: string, count: number) {
  const { app, model } = office;
  const items = await add(office, id, count);
  const before = model.requests.length;
  office.expect(kind);
  let seconds = NaN;
  let stall = NaN;
  const megabytes = await peakMemory(app, 'main and workers', async () => {
    stall = await longestStall(app, async () => {
      const start = performance.now();
      const run = await office.run(id);
      seconds = (performance.now() - start) / 1000;
      const isOut = run.items.every(({ effects }) => effects.every(({ status }) => status === 'done'));
      if (run.items.length !== items || !isOut)
        throw new Error(`${id} did not do all its work. ${run.reason}`);
    });
  });
  return { s: seconds, MB: megabytes, 'ms of stall': stall, calls: model.requests.length - before };
}
