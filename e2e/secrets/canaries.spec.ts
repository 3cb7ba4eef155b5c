import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { MINUTE } from '../../core/basics.ts';
import { botScript, isBot } from '../bots/script.ts';
import { launchApp, loopx, waitFor } from '../harness/index.ts';
import { SAMPLE_FOLDER, SAMPLE_TEST_COMMAND } from '../harness/sample-job.ts';
import { concludes, isReviewer, play, reviews, SPLIT_EDITS, SPLIT_FIXED } from '../harness/sample-script.ts';
import { expect, test } from '../harness/test.ts';
import { inboxScript, isDrafting, isSorting } from '../inbox/script.ts';
import { between, calendarOf, event, OWNER, PEOPLE } from '../meetings/calendar.ts';
import { isBriefRequest, meetingScript } from '../meetings/script.ts';
import { json } from '../stand-ins/loopback.ts';
import { startScriptedModel } from '../stand-ins/model/index.ts';
import { signIn } from '../stand-ins/sign-in/index.ts';
import { newCanary, startQuotingImap, startServices } from './accounts.ts';
import { argumentsBelow, filesIn, leaks } from './search.ts';

const NEVER = '0 0 29 2 *';
const base64 = (text) => Buffer.from(text).toString('base64');
const percent = (text) => Buffer.from(text).toString('hex').replace(/../g, '%$&');

/** How a careless server answers: with what it was sent, in every field that a client might show. */
const REFUSALS = {
  error(said) {
    const words = { message: said, msg: said, errmsg: said, description: said, error_description: said };
    return json(400, {
      ...words,
      error: 'invalid_request',
      errors: [{ message: said }],
      errorMessages: [said],
    });
  },
  redirect: (said) => ({ status: 302, headers: { location: `/moved?from=${encodeURIComponent(said)}` } }),
};

function refuse(server, how, parts) {
  server.clearFaults();
  const reply = ({ request }) =>
    REFUSALS[how](`Echo ${parts.join(' ')} ${request.headers.authorization ?? request.url}`);
  server.fault({ kind: 'own', times: Infinity, reply });
}

function script(asked) {
  if (asked.tools.includes('list_runs')) {
    const run = /"id":"([^"]+)"/.exec(asked.results[1] ?? '')?.[1];
    const looks = [
      { call: 'list_accounts' },
      { call: 'list_runs', input: { loop: 'issues' } },
      { call: 'show_run', input: { id: run } },
    ];
    return play([...looks, { prose: asked.results.join('\n') }], asked);
  }
  if (isBot(asked)) return botScript({})(asked);
  if (isSorting(asked) || isDrafting(asked)) return inboxScript(asked);
  if (isBriefRequest(asked)) return meetingScript(asked);
  if (isReviewer(asked)) return reviews();
  // The fixer looks around, and repeats all that it was given.
  const cause = [asked.prompt, ...asked.results].join('\n').slice(0, 1500);
  return play(
    [{ run: 'env; cat .git/config .npmrc' }, ...SPLIT_EDITS, concludes({ ...SPLIT_FIXED, cause })],
    asked,
  );
}

test('no canary secret is in any file, log, export, answer, message, argument list or model request', async ({
  scratch,
}) => {
  const { accounts, offices } = await startServices(scratch);
  const { gitlab, ics, imap, 'slack-bot': bot } = accounts;
  const agentEnv = { ANTHROPIC_API_KEY: newCanary(), GATEWAY_PASS: newCanary() };
  const partsOf = ({ front }) => [...front.tokens, front.client.secret].filter(Boolean);
  const named = (name, parts) => parts.map((part, index) => [`${name} #${index + 1}`, part]);
  const canaries = () =>
    Object.fromEntries([
      ['the vault key', scratch.env.LOOPX_VAULT_KEY],
      ...Object.entries(agentEnv),
      ...Object.entries(accounts).flatMap(([type, { parts }]) => named(type, parts)),
      ...Object.entries(offices).flatMap(([provider, office]) => named(provider, partsOf(office))),
    ]);

  const places = [];
  const argumentLists = new Set();
  const app = await launchApp(scratch, { hidden: true });
  const { pid, stdout, stderr } = app.electron.process();
  let printed = '';
  for (const stream of [stdout, stderr]) stream.on('data', (text) => (printed += text));

  /** Called while git or an agent waits for its answer, so its arguments are sure to be there. */
  async function lookAtProcesses() {
    for (const list of await argumentsBelow(pid)) argumentLists.add(list);
  }
  const model = await startScriptedModel(async (asked) => {
    if (asked.turn === 0) {
      await lookAtProcesses();
      places.push(...(await filesIn(scratch.env.TMPDIR)));
    }
    return script(asked);
  });
  scratch.defer(model.close);

  async function call(name, input = {}) {
    const answer = await app.api(name, input).catch((error) => ({ problem: error.problem ?? error.message }));
    places.push([`the answer to ${name} ${input.id ?? ''}`, JSON.stringify({ answer })]);
    return answer;
  }
  async function must(name, input) {
    const answer = await call(name, input);
    expect(answer?.problem, name).toBeUndefined();
    return answer;
  }
  const run = async (loop) => call('run.wait', await must('run.start', { loop }));
  const ids = [...Object.keys(accounts), ...Object.values(offices).flatMap(({ types }) => types)];
  /** A few at a time, since each is a process. */
  async function testAccounts(some) {
    const [left, passed] = [some.values(), []];
    const work = async () => {
      for (const id of left) if ((await call('account.test', { id })).ok) passed.push(id);
    };
    await Promise.all([work(), work(), work()]);
    return some.filter((id) => passed.includes(id));
  }

  await test.step('every account type is added, and works', async () => {
    ics.server.put(new URL(ics.secret).pathname, calendarOf(), 'text/calendar');
    const env = { ...model.agentEnv('claude'), ...agentEnv };
    await must('agent.set', { name: 'claude', path: model.agentPath('claude'), env });
    for (const [type, { settings, secret }] of Object.entries(accounts))
      await must('account.add', { id: type, type, settings, secret });
    for (const { front, server, types } of Object.values(offices))
      await signIn(must, front, {
        add: types.map((type) => ({ id: type, type, settings: { url: server.origin } })),
      });
    expect(await testAccounts(ids)).toEqual(ids);
  });

  await test.step('loops, a bot and the assistant work on content that quotes the secrets', async () => {
    const all = Object.values(canaries());
    const quoted = `Pasted: ${all.join(' ')}`;
    const brief = (type) => `Pasted: ${accounts[type].parts.join(' ')}`;
    const project = await gitlab.server.addProject('team/tally', { folder: SAMPLE_FOLDER });
    project
      .addIssue({ title: `Cents go missing. ${brief('webhook')}`, description: quoted })
      .comment(
        'reporter',
        all.map((value) => `${base64(`me:${value}`)} ${encodeURIComponent(value)}`).join('\n'),
      );
    gitlab.server.fault({ kind: 'own', path: '/info/refs', times: Infinity, reply: lookAtProcesses });
    await imap.owner.deliver({ subject: `Urgent. ${brief('imap')}`, text: quoted });
    const soon = between(Date.now() + 20 * MINUTE, Date.now() + 50 * MINUTE);
    const meeting = event(
      `Review. ${brief('ics')}`,
      ...soon,
      ...PEOPLE,
      `DESCRIPTION:${quoted}`,
      `URL:${ics.secret}`,
    );
    ics.server.put(new URL(ics.secret).pathname, calendarOf(meeting), 'text/calendar');
    await must('account.update', { id: 'ics', type: 'ics', settings: { addresses: [OWNER] } });

    const setup = 'test -n "$NPM_TOKEN" && echo "Using $NPM_TOKEN"';
    const projects = [{ project: 'team/tally', test: SAMPLE_TEST_COMMAND, setup, registries: ['registry'] }];
    const loops = [
      { id: 'issues', use: ['gitlab'], notify: ['slack-webhook'], settings: { projects } },
      { id: 'inbox', use: ['imap'], notify: ['webhook'] },
      { id: 'meeting-prep', use: ['ics'], notify: ['feishu'] },
    ];
    for (const loop of loops) await must('loop.add', { ...loop, kind: loop.id, schedule: NEVER });
    const runs = await Promise.all(loops.map(({ id }) => run(id)));
    expect(runs.map(({ items }) => items.map(({ outcome }) => outcome))).toEqual([
      ['fixed'],
      ['drafted'],
      ['briefed'],
    ]);
    for (const { id } of runs) await must('run.timeline', { id });
    for (const id of ['gitlab', 'imap', 'ics']) await must('account.peek', { id });
    await must('notify', { account: 'teams', text: quoted });

    const { server: slack } = bot;
    const [owner, dev] = [slack.addPerson('owner'), slack.addChannel('dev')];
    const said = (words) => waitFor(words, () => slack.posts.some(({ text }) => text.includes(words)));
    await must('loop.add', { id: 'helper', kind: 'bot', use: ['slack-bot'] });
    await waitFor('the listener', () => slack.listeners() === 1);
    slack.dm(owner, (await must('bot.pair', { id: 'helper' })).code);
    await said('We are paired');
    await must('bot.admit', { id: 'helper', channel: dev.id });
    const { thread } = slack.say(owner, dev, quoted);
    slack.mention(owner, dev, `What is this? ${brief('slack-bot')}`, { thread });
    await said('Hello.');
    await must('loop.remove', { id: 'helper' });

    const { id } = await must('assistant.ask', { question: `What happened? ${quoted}`.slice(0, 8000) });
    expect(await call('assistant.wait', { id })).toMatchObject({ state: 'answered' });
  });

  await test.step('every server quotes the credential in an error, and then in a redirect', async () => {
    // All follow redirects through one HTTP layer, so one of each way to carry a credential will do.
    const rounds = {
      redirect: ['gitlab', 'gmail', 'telegram', 'ics'],
      error: ids.filter((id) => id !== 'imap'),
    };
    for (const [how, some] of Object.entries(rounds)) {
      for (const { server, parts } of Object.values(accounts)) if (server.fault) refuse(server, how, parts);
      for (const office of Object.values(offices)) refuse(office.server, how, []);
      // A registry's test sends no token, and takes any answer.
      expect(await testAccounts(some.filter((id) => id !== 'registry'))).toEqual([]);
    }
    // A test starts with a refresh, which is then refused too.
    for (const office of Object.values(offices)) refuse(office.front, 'error', partsOf(office));
    expect(await testAccounts(['google-calendar', 'outlook-calendar'])).toEqual([]);
    const settings = { ...imap.settings, port: await startQuotingImap(scratch) };
    await must('account.update', { id: 'imap', type: 'imap', settings, secret: imap.secret });
    expect(await testAccounts(['imap'])).toEqual([]);
    expect([(await run('issues')).status, (await run('inbox')).status]).toEqual(['failed', 'failed']);
    await call('notify', { account: 'dingtalk', text: 'Hello.' });
    expect(JSON.stringify(await call('account.list'))).toContain('Echo [redacted]');
  });

  await test.step('the owner backs up, exports and looks into it', async () => {
    const instructions = `Sum it up.`;
    await must('loop.add', {
      id: 'own',
      kind: 'custom',
      use: ['gitlab'],
      notify: ['wecom'],
      schedule: NEVER,
      settings: { source: 'todos' },
      instructions,
    });
    await must('custom.export', { id: 'own' });
    for (const name of [
      'backup.now',
      'move.export',
      'diagnostics',
      'status',
      'review.list',
      'signIn.providers',
      'agent.list',
      'loop.list',
    ])
      await must(name);
    for (const command of ['doctor', 'account list', 'runs list --json', 'account peek gitlab', 'export'])
      places.push([`loopx ${command}`, JSON.stringify(await loopx(scratch, command.split(' ')))]);
  });

  await test.step('nothing holds a canary', async () => {
    const { notifications, ...handedOver } = await app.seen();
    // The ledger's write-ahead log is there only now, and Electron writes its profile as it quits.
    places.push(...(await filesIn(scratch.folder)));
    await app.close();
    places.push(
      ...(await filesIn(scratch.folder)),
      ['what the app printed', printed],
      ['the desktop', JSON.stringify([notifications, handedOver])],
      ['an argument list', [...argumentLists].join('\n')],
    );
    for (const { raw, headers, instructions } of model.requests) {
      const { 'x-api-key': own, ...others } = headers;
      expect(own).toBe(agentEnv.ANTHROPIC_API_KEY);
      places.push([`a model request (${/^# .*/m.exec(instructions)?.[0]})`, raw + JSON.stringify(others)]);
    }
    const sent = Object.entries(accounts).flatMap(([type, { server, parts }]) => {
      const requests = server.requests ?? [];
      places.push([`a message to ${type}`, requests.map(({ body }) => body).join('\n')]);
      const others = Object.entries(canaries()).filter(([, value]) => !parts.includes(value));
      return leaks(Object.fromEntries(others), [[`a request to ${type}`, JSON.stringify(requests)]]);
    });
    expect([...new Set([...leaks(canaries(), places), ...sent])]).toEqual([]);

    // The search looked at the real things.
    expect(new Set(Object.values(canaries())).size).toBe(Object.keys(canaries()).length);
    expect(notifications).not.toEqual([]);
    const names = places.map(([name]) => name).join('\n');
    for (const part of ['ledger.db-wal', '/backups/', 'loopx.log', '/repos/', 'PROGRESS.md'])
      expect(names).toContain(part);
    for (const program of [/remote-http/, /claude/]) expect([...argumentLists].join('\n')).toMatch(program);
    for (const type of ['slack-webhook', 'webhook', 'feishu', 'teams', 'gitlab'])
      expect(JSON.stringify(accounts[type].server.requests), type).toContain('redacted');
  });

  await test.step('a planted one is found, in each form', async () => {
    const [value] = accounts.teams.parts;
    const escaped = Buffer.from(value).toString('hex').replace(/../g, '\\u00$&');
    const forms = [
      value,
      base64(`a${value}`),
      base64(`ab${value}`),
      percent(value),
      escaped,
      Buffer.from(value).toString('hex'),
      Buffer.from(value, 'utf16le'),
      gzipSync(value),
    ];
    const folder = join(scratch.dataFolder, '.planted');
    await mkdir(folder);
    await Promise.all(forms.map((form, index) => writeFile(join(folder, String(index)), form)));
    expect(leaks(canaries(), await filesIn(folder))).toEqual(
      forms.map((_, index) => `teams #1 in ${join(folder, String(index))}`),
    );
  });
});
