import { scoring } from '../../feeds/script.ts';
import { api, createScratch, startApp, waitFor, type Scratch } from '../../harness/index.ts';
import { postsOf, rssOf, startFeedSite } from '../../stand-ins/feeds.ts';
import { startScriptedModel, type Script } from '../../stand-ins/model/index.ts';

export const LOOPS = Array.from({ length: 10 }, (_, n) => `digest-${n + 1}`);

const script: Script = (call) =>
  call.prompt.includes('what="entries"')
    ? scoring()(call)
    : { answer: { matters: true, summary: 'Time to stand up.', details: '' } };

/** A data folder with ten feed digests, each with a feed of its own, a webhook and the real Claude Code. */
export interface Owner {
  readonly scratch: Scratch;
  /** Gives a loop's feed one more entry. */
  publish(loop: string): void;
  /** Runs a loop, and waits until its digest has gone out. */
  run(loop: string): Promise<void>;
  /** Waits until the app answers. */
  started(): Promise<unknown>;
}

/** The app that set it up has quit, so each launch in `use` is as fresh as the owner's next login. */
export async function withOwner<Result>(use: (owner: Owner) => Promise<Result>): Promise<Result> {
  const scratch = await createScratch();
  try {
    return await use(await setUp(scratch));
  } finally {
    await scratch.cleanUp();
  }
}

async function setUp(scratch: Scratch): Promise<Owner> {
  const [site, model] = await Promise.all([startFeedSite(), startScriptedModel(script)]);
  scratch.defer(() => Promise.all([site.stop(), model.close()]));
  const call = api(scratch);
  const entries = new Map<string, number>();
  function publish(loop: string): string {
    const count = (entries.get(loop) ?? 19) + 1;
    entries.set(loop, count);
    return site.put(`/${loop}.xml`, rssOf(loop, postsOf(loop, count)));
  }

  await startApp(scratch);
  await call('app.configure', { welcomed: true });
  await call('agent.set', { name: 'claude', path: model.agentPath('claude'), env: model.agentEnv('claude') });
  const hook = site.put('/hook', () => ({ status: 200, body: 'ok' }));
  await call('account.add', { id: 'hook', type: 'webhook', settings: {}, secret: hook });
  // Daily, and half a day away, so that no slot falls inside a measurement.
  const schedule = `0 ${(new Date().getHours() + 12) % 24} * * *`;
  for (const id of LOOPS) {
    await call('account.add', { id, type: 'rss', settings: { urls: [publish(id)] } });
    await call('loop.add', { id, kind: 'rss', use: [id], notify: ['hook'], schedule, agent: 'claude' });
  }
  await scratch.quitApp();

  return {
    scratch,
    publish,
    async run(loop) {
      const { id, status, reason } = await call('run.wait', await call('run.start', { loop }));
      if (status !== 'done') throw new Error(`A run of ${loop} ended as ${status}. ${reason}`);
      await waitFor('the digest to go out', async () =>
        (await call('run.show', { id })).messages.every((message) => message.status === 'done'),
      );
    },
    started: () => waitFor('the app to start', () => call('status', {})),
  };
}
