// One loop of every kind, on a ledger of 100,000 runs, with the window showing each run. Each loop first gets
// work, which gives the stall and the sealed requests. A request's fixed bytes are its whole body, less the text
// of its data parts. The baseline is the body that the same binary sends for `claude -p`, less the prompt, in an
// empty home. Then each loop but `topics` is run as often as its default schedule has slots on a Monday, back to
// back, with nothing new and the bot listening.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { DAY, HOUR, MINUTE } from '../../../core/basics.ts';
import { nextSlots } from '../../../core/schedule.ts';
import { waitFor } from '../../harness/index.ts';
import { between, calendarOf, event, PEOPLE } from '../../meetings/calendar.ts';
import { postsOf, rssOf } from '../../stand-ins/feeds.ts';
import { startScriptedModel, type ModelRequest } from '../../stand-ins/model/index.ts';
import { note } from '../beside/compare.ts';
import { LONG_HISTORY } from '../load/history.ts';
import { addEveryLoop, withOffice, type Office } from '../load/office.ts';
import { FAILURE } from '../load/script.ts';
import type { Measure } from '../measure.ts';
import { longestStall, STALL_GOAL } from '../stall.ts';

const MONDAY = Date.parse('2027-01-04T00:00:00Z');

export const measure: Measure = () =>
  withOffice(LONG_HISTORY, async (office) => {
    const { app, api, model } = office;
    await giveWork(office);
    const stalls: number[] = [];
    const sizes: number[] = [];
    for (const { kind, mode } of await api('loop.kinds', {})) {
      const before = model.requests.length;
      office.expect(kind);
      stalls.push(await longestStall(app, () => (kind === 'bot' ? talkToBot(office) : office.run(kind))));
      const requests = model.requests.slice(before);
      const sealed = requests.filter(({ tools }) => tools.length === 0).map(fixedBytes);
      if ((mode && requests.length === 0) || (mode === 'sealed' && sealed.length === 0))
        throw new Error(`The ${kind} loop did not make its model call.`);
      sizes.push(...sealed);
      note(`${kind}, longest stall`, stalls.slice(-1), 'ms');
      if (sealed.length > 0) note(`${kind}, sealed requests`, sealed, 'bytes');
    }
    const baseline = await defaultRequestBytes(office);
    note('claude -p', [baseline], 'bytes');

    const calls = model.requests.length;
    note('A day with nothing new', [await passQuietDay(office)], 'runs');
    return [
      { name: 'Model calls in a day with nothing new', value: model.requests.length - calls, goal: 0 },
      {
        name: 'Fixed bytes of the largest sealed request (× claude -p)',
        value: Math.max(...sizes) / baseline,
        goal: 0.1,
      },
      {
        name: 'Longest stall of main in a run of each kind (ms)',
        value: Math.max(...stalls),
        goal: STALL_GOAL,
      },
    ];
  });

async function giveWork(office: Office): Promise<void> {
  const { project, mailbox } = await addEveryLoop(office);
  // Its first run only notes the newest tag.
  await office.run('release-notes');
  for (const sourceBranch of ['shares', 'discount']) {
    await project.push({
      branch: sourceBranch,
      files: { [`${sourceBranch}.js`]: 'export const rate = 0.9;\n' },
    });
    const request = project.openMergeRequest({
      sourceBranch,
      title: `Add ${sourceBranch}`,
      reviewers: ['owner'],
    });
    if (sourceBranch === 'shares') await project.merge(request);
  }
  await project.tag('v1.1.0');
  project.runPipeline({ jobs: [{ name: 'build', log: FAILURE }] });
  await mailbox.deliver({ subject: 'Urgent: the figures', text: 'Could you send them today?' });
  office.site.put('/feed.xml', rssOf('News', postsOf('news', 5)));
  const start = Date.now() + 30 * MINUTE;
  office.site.put('/diary.ics', calendarOf(event('Planning', ...between(start, start + HOUR), ...PEOPLE)));
}

async function talkToBot({ api, slack }: Office): Promise<void> {
  const owner = slack.addPerson('owner');
  await waitFor('the listener', () => slack.listeners() === 1);
  slack.dm(owner, (await api('bot.pair', { id: 'bot' })).code);
  await waitFor('the pairing', () => slack.posts.length > 0);
  const { id, channel, thread } = slack.dm(owner, 'Are you there?');
  const heard = () => api('bot.thread', { id: 'bot', channel, thread });
  await waitFor('the answer', async () => (await heard()).some((one) => one.id === id && one.isRead));
}

function fixedBytes({ raw, prompt }: ModelRequest): number {
  const data = [...prompt.matchAll(/<(data-\w+) what=.*>\n([^]*?)\n<\/\1>/g)]
    .map(([, , text]) => text)
    .join('');
  return Buffer.byteLength(raw) - bytesInJson(data);
}

function bytesInJson(text: string): number {
  return Buffer.byteLength(JSON.stringify(text).slice(1, -1));
}

async function defaultRequestBytes({ scratch }: Office): Promise<number> {
  const prompt = 'Say hello.';
  const model = await startScriptedModel(() => ({ prose: 'Hello.' }));
  try {
    const env = {
      ...scratch.env,
      ...model.agentEnv('claude'),
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    };
    const running = promisify(execFile)(model.agentPath('claude'), ['-p', prompt], {
      cwd: scratch.home,
      env,
      timeout: MINUTE,
    });
    running.child.stdin?.end();
    await running;
    return Math.max(...model.requests.map(({ raw }) => Buffer.byteLength(raw))) - bytesInJson(prompt);
  } finally {
    await model.close();
  }
}

/** Returns how many runs that was. */
async function passQuietDay({ api, run }: Office): Promise<number> {
  await api('app.open', { place: { screen: 'settings' } });
  const scheduled = (await api('loop.kinds', {})).filter(
    ({ kind, defaultSchedule }) => defaultSchedule && kind !== 'topics',
  );
  const counts = await Promise.all(
    scheduled.map(async ({ kind, defaultSchedule: schedule }) => {
      const slots = nextSlots({ schedule, tz: 'UTC' }, MONDAY - 1000, DAY / MINUTE).filter(
        (slot) => slot.getTime() < MONDAY + DAY,
      );
      for (let left = slots.length; left > 0; left--) await run(kind, false);
      return slots.length;
    }),
  );
  return counts.reduce((sum, count) => sum + count);
}
