import { vi } from 'vitest';
import { stopAfterTest } from '../../../../connectors/testing/open.ts';
import { actionsOf } from '../../../../core/api/actions.ts';
import { rssActions } from '../../../../core/loops/rss.ts';
import { dataIn, scoring } from '../../../../e2e/feeds/script.ts';
import { rssOf, startFeedSite } from '../../../../e2e/stand-ins/feeds.ts';
import { testEngine } from '../../../../main/testing/engine.ts';
import * as agents from '../../../agents/index.ts';
import { act } from '../../../jobs/act.ts';
import { runLoop } from '../../../jobs/run.ts';
import { createJob } from '../../../runtime/job.ts';

/**
 * The real engine, loop and connector in one process, with stand-ins for the sites, the agent and the channel.
 * `feeds` gives each feed's posts by name.
 */
export async function openNewsroom(feeds, settings = {}) {
  const [app, site] = await Promise.all([testEngine(), stopAfterTest(startFeedSite())]);
  const room = {
    app,
    site,
    script: scoring(),
    asked: [],
    shown: (what = 'entries') => room.asked.flatMap(({ prompt }) => dataIn(prompt, what)),
    publish: (name, posts) => site.put(`/${name}`, rssOf(name, posts)),
    rate: (item, entry, thumb) =>
      actionsOf(app.api, rssActions, 'news', item)('rate', { entry: entry.id, thumb }),
    /** The run, with its item, the titles that it chose, and what the channel got. */
    async run() {
      room.asked = [];
      const before = app.world.digests().length;
      const run = await app.run('news');
      const [item] = run.items;
      const entries = item?.detail?.entries ?? [];
      return {
        ...run,
        item,
        entries,
        titles: entries.map(({ title }) => title),
        sent: app.world.digests().slice(before),
      };
    },
  };
  vi.spyOn(agents, 'askAgent').mockImplementation(async (_job, _setup, task) => {
    room.asked.push(task);
    return task.answer.parse(room.script(task).answer);
  });
  const jobOf = ({ briefing, host, signal }) => createJob(briefing, host, signal);
  app.world.jobs.run = (input, worker) => runLoop(jobOf(worker), input);
  app.world.jobs.act = (input, worker) => act(jobOf(worker), input);

  const urls = Object.entries(feeds).map(([name, posts]) => room.publish(name, posts));
  await app.api('account.add', { id: 'feeds', type: 'rss', settings: { urls } });
  await app.api('account.add', {
    id: 'chat',
    type: 'slack-webhook',
    settings: {},
    secret: `${site.origin}/made-up-hook`,
  });
  await app.api('loop.add', {
    id: 'news',
    kind: 'rss',
    use: ['feeds'],
    notify: ['chat'],
    schedule: '0 0 29 2 *',
    settings,
  });
  return room;
}
