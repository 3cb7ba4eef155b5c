import { onTestFinished, vi } from 'vitest';
import { actionsOf } from '../../../../core/api/actions.ts';
import { inboxActions } from '../../../../core/loops/inbox.ts';
import { inboxScript, isDrafting, isSorting } from '../../../../e2e/inbox/script.ts';
import { settle, testEngine } from '../../../../main/testing/engine.ts';
import * as agents from '../../../agents/index.ts';
import { act } from '../../../jobs/act.ts';
import { performEffects } from '../../../jobs/effects.ts';
import { runLoop } from '../../../jobs/run.ts';
import { standInMailbox } from './mailbox.ts';

/**
 * The real engine, ledger, runtime and loop in one process, with stand-ins for the mailboxes and the agent.
 */
export async function openOffice({ accounts = ['work'], ...loop } = {}) {
  const app = await testEngine();
  const clock = vi.spyOn(Date, 'now').mockImplementation(() => app.clock.now());
  onTestFinished(() => clock.mockRestore());
  const boxes = Object.fromEntries(accounts.map((id) => [id, standInMailbox()]));

  const office = {
    app,
    boxes,
    box: boxes[accounts[0]],
    script: inboxScript,
    asked: [],
    sortings: () => office.asked.filter(isSorting),
    draftings: () => office.asked.filter(isDrafting),
    run: (more) => app.run('inbox', more),
    cards: () => app.api('review.list', {}),
    on: (item) => actionsOf(app.api, inboxActions, 'inbox', item),
    async change(changes) {
      await app.api('loop.update', { ...config, ...changes });
      await settle();
    },
  };
  vi.spyOn(agents, 'askAgent').mockImplementation(async (_job, _setup, task) => {
    office.asked.push(task);
    return task.answer.parse((await office.script(task)).answer);
  });

  const jobOf = ({ briefing, host, signal }) => ({
    ...briefing,
    host,
    signal,
    capability: async (account, name) => boxes[account][name],
  });
  Object.assign(app.world.jobs, {
    run: (input, worker) => runLoop(jobOf(worker), input),
    act: (input, worker) => act(jobOf(worker), input),
    'effects.perform': (input, worker) => performEffects(jobOf(worker), input),
  });

  for (const id of accounts) {
    const settings = { address: `${id}@example.com`, host: 'mail.example.com' };
    await app.api('account.add', {
      id,
      type: 'imap',
      settings,
      secret: ['made', 'up', id, 'password'].join('-'),
    });
  }
  const config = { id: 'inbox', kind: 'inbox', use: accounts, schedule: '0 0 29 2 *', tz: 'UTC', ...loop };
  await app.api('loop.add', config);
  return office;
}
