import { LOOP_KINDS } from '../../../workers/loops/catalog.ts';
import { HOUR, MINUTE, SECOND } from '../../../core/basics.ts';
import { draft } from '../../../core/goals/testing/goal.ts';
import { fail } from '../../../core/problem.ts';
import { answers, OWNER, TEAMMATE, teamWithBot } from '../../../main/bots/testing/team.ts';
import { scriptGoalWorker } from '../../../main/goals/testing/scripted.ts';
import { openSettings } from '../../../main/shell/stored-settings.ts';
import { settle, workingKeychain } from '../../../main/testing/engine.ts';
import { agentCall, answer, fix, issue } from '../../../main/testing/worker.ts';

export const VAULT_KEY = 'made-up key of the kept data folders';
export const NEVER = '0 0 29 2 *';
export const ISSUES = [issue(1, { title: '修复登录页面' }), issue(2), issue(3)];

/**
 * Uses every part of the real engine once, with stand-ins for its workers, and leaves work half done: a held
 * comment, a digest that may be lost, a goal at a gate and an open card of the assistant's.
 */
export async function liveThroughMorning() {
  const team = await teamWithBot();
  const { app } = team;
  // From here on secrets are sealed with the vault's own cipher, so the folder holds both sorts.
  const keychain = { ...workingKeychain(), isAvailable: async () => false };
  await app.restart({ keychain, vaultKey: VAULT_KEY });
  await setUp(app);
  await workIssues(app);
  await askBotForChange(team);
  await askAssistant(app);
  await carryGoalToGate(app);
  await endInQuietHours(app);
  return app;
}

async function setUp({ api, world }) {
  await api('account.add', {
    id: 'chat',
    type: 'webhook',
    settings: {},
    secret: 'https://hooks.example/own',
  });
  await api('account.add', { id: 'news', type: 'rss', settings: { urls: ['https://news.example/feed'] } });
  await api('agent.set', { name: 'codex', model: 'small', env: { SOME_KEY: 'made-up-value-1' } });

  const settings = { clientId: '1-a.apps.googleusercontent.com' };
  await api('signIn.setClient', { provider: 'google', settings, secret: 'made-up-client-value-1' });
  world.jobs['signIn.browser'] = async ({ scopes }, { host }) => {
    await host('signIn.ready', { url: 'https://sign-in.example' });
    const tokens = {
      accessToken: 'made-up-access-1',
      refreshToken: 'made-up-refresh-1',
      lifetime: HOUR,
      scopes,
    };
    return { tokens, person: { address: 'owner@mail.example', subject: '1' } };
  };
  await api('signIn.wait', await api('signIn.start', { add: [{ id: 'mail', type: 'gmail', settings: {} }] }));

  const projects = [{ project: 'group/app', test: 'npm test' }];
  const others = {
    inbox: { use: ['mail'] },
    'meeting-prep': { use: ['diary', 'mail'] },
    topics: { use: [], settings: { topics: [{ name: 'Rust', notable: 'New releases' }] } },
    rss: { use: ['news'], settings: { interests: 'compilers' } },
    'release-notes': { settings: { projects: [{ project: 'group/app' }] } },
    issues: { schedule: '0 10 * * 1-5', tz: 'UTC', notify: ['chat'], settings: { projects } },
  };
  for (const { kind } of LOOP_KINDS.filter((one) => !['bot', 'custom'].includes(one.kind)))
    await api('loop.add', { id: kind, kind, use: ['code'], schedule: NEVER, ...others[kind] });
  const shared = { format: 'loopx-custom-loop', version: 1, schedule: NEVER, instructions: 'Sum it up.' };
  const text = JSON.stringify({ ...shared, settings: { source: 'issues' } });
  await api('custom.import', { text, entry: { id: 'custom', use: ['code'] } });

  await api('instructions.set', { text: 'Be brief.' });
  await api('instructions.set', { loop: 'issues', text: 'Mind the changelog.' });
  await api('pause', { loop: 'rss' });
}

async function workIssues(app) {
  const { world } = app;
  const learnt = { lessons: [{ scope: 'code/1', text: 'Amounts are cents.' }], memory: { seen: 1 } };
  world.issues = ISSUES.slice(0, 2);
  world.work = async ({ key }, { host }) => {
    await host('event', { item: key, event: agentCall('claude') });
    return key === 'app#1' ? fix(learnt) : answer();
  };
  await app.passTo('2027-01-04T10:01:00Z');

  world.issues = ISSUES;
  const { write } = world;
  world.write = () => fail('timeout', 'No answer came.');
  await app.run('issues', { rehearse: true });
  world.write = write;
}

async function askBotForChange(team) {
  const { app } = team;
  team.agent = async (host) => {
    const repository = { account: 'code', project: 'group/app' };
    const project = { id: '1', path: 'group/app' };
    await host('chat.request', { repository, project, title: 'Raise the limit', details: 'From 5 to 10.' });
    await answers(host);
  };
  await team.say(OWNER, 'Good morning.', { mentionsBot: false });
  await team.say(TEAMMATE, 'Please raise the limit.');
  await app.pass(SECOND);
  app.world.issues = [issue(4)];
  app.world.work = () => fix();
  await app.api(
    'review.approve',
    (await team.cards()).find(({ kind }) => kind === 'request'),
  );
  await app.pass(SECOND);
}

async function askAssistant({ api, world }) {
  world.jobs['assistant.talk'] = async (_input, { host }) => {
    await host('assistant.next', {});
    await host('assistant.propose', { type: 'pause', loop: 'issues' });
    await host('assistant.say', { text: 'Confirm the card to pause it.', isFinal: true });
  };
  await api('assistant.wait', await api('assistant.ask', { question: 'Pause my issues loop.' }));
  await settle();
}

async function carryGoalToGate(app) {
  const needs = [{ kind: 'host', host: 'api.example.com' }];
  scriptGoalWorker(app).plan = () => ({ todos: [draft('docs'), draft('sync', { needs })] });
  const settings = { objective: 'Ship it', account: 'code', project: 'group/app', checks: ['accept'] };
  await app.api('goal.add', { id: 'g', settings });
  await app.pass(10 * MINUTE);
}

/** A failure whose notification waits for the morning. */
async function endInQuietHours(app) {
  Object.assign(app.preferences, { quietHours: { from: '00:00', to: '23:59' }, reservePercent: 20 });
  openSettings(app.path()).configure(app.preferences);
  app.world.jobs.run = () => fail('signed-out', 'The token was refused.', { account: 'news' });
  await app.run('rss');
}
