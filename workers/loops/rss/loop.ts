import { instant } from '../../../core/basics.ts';
import { t } from '../../../core/i18n/index.ts';
import { isTransient, ProblemError } from '../../../core/problem.ts';
import type { Item, ItemReport } from '../../../core/runs.ts';
import { dayOf } from '../../../core/schedule.ts';
import { asJson } from '../../runtime/desk.ts';
import type { Desk, Loop } from '../../runtime/loop.ts';
import { requireWholeRun } from '../../runtime/whole-runs.ts';
import { gather, type FeedNews } from './gather.ts';
import { rss, RssLoopSettings } from './manifest.ts';
import { bestOf, scoreStories } from './rank.ts';
import { reportOf } from './report.ts';
import { selectStories, stillTold, Told, toldAfter } from './stories.ts';
import { recallTaste } from './taste.ts';

const TOLD = 'told';

/** A run has one item, its digest. A failing feed is a line in it, so that it makes nothing else wait. */
export const loop: Loop = {
  async discover(turn) {
    requireWholeRun(turn);
    const nothing = { leads: [], problems: [], sources: 1, limit: 1 };
    // A run that resumes after its digest was committed has no more to do.
    if (turn.finished) return nothing;

    const { interests, picks, maxEntries } = RssLoopSettings.parse(turn.loop.settings);
    const { feeds, notes } = await gather(turn);
    requireOneRead(feeds);
    const now = Date.now();
    const told = stillTold((await turn.recall(TOLD, Told)) ?? [], now);
    const { stories, overCap } = selectStories(feeds, told, maxEntries);
    if (stories.length === 0 && feeds.every(({ problem }) => !problem)) {
      // No digest depends on these notes, and they spare the next run the same downloads.
      for (const [name, value] of Object.entries(notes)) await turn.remember(name, value);
      return nothing;
    }

    const title = turn.loop.name || t(rss.name);
    const item: Item = {
      key: 'digest',
      revision: instant(now),
      reference: turn.loop.id,
      title,
      confidential: false,
    };

    async function work(desk: Desk): Promise<ItemReport> {
      const reader = { interests, taste: await recallTaste(turn), today: dayOf(now, turn.timeZone) };
      const scored = await scoreStories(desk, stories, reader);
      const best = bestOf(scored, picks);
      const findings = {
        feeds,
        best,
        overCap,
        scored: scored.length,
        passedOver: stories.length - scored.length,
      };
      const memory = Object.entries({ ...notes, [TOLD]: toldAfter(told, best, now) });
      return {
        ...reportOf(title, findings, now),
        // Main commits these with the digest's messages, so no entry is seen before it is in the outbox.
        memory: Object.fromEntries(memory.map(([name, value]) => [name, asJson(value)])),
      };
    }

    return { ...nothing, leads: [{ ...item, source: 'feeds', open: async () => ({ item, work }) }] };
  },
};

/** When every feed is out of reach, it is likely this Mac that is offline, and the run waits. */
function requireOneRead(feeds: readonly FeedNews[]): void {
  const failures = feeds.flatMap(({ name, problem }) => (problem ? { name, problem } : []));
  const worst = failures.find(({ problem }) => !isTransient(problem)) ?? failures[0];
  if (!worst || failures.length < feeds.length) return;
  const message = t('No feed could be read. {{feed}}: {{cause}}', {
    feed: worst.name,
    cause: worst.problem.message,
  });
  throw new ProblemError({ ...worst.problem, message });
}
