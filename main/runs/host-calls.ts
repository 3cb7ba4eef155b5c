import { z } from 'zod';
import { PartHealth, type Grant } from '../../core/connector.ts';
import { t } from '../../core/i18n/index.ts';
import type { LoopConfig } from '../../core/loop-config.ts';
import { fail } from '../../core/problem.ts';
import type { Handlers } from '../../core/protocol/rpc.ts';
import type { HostCalls } from '../../core/protocol/worker.ts';
import { Item, RunEvent } from '../../core/runs.ts';
import { clip } from '../../core/text/plain.ts';
import { redactKnown } from '../../core/text/secrets.ts';
import { accountNamed, accountsNamed } from '../accounts/registry.ts';
import { agentSetup } from '../agents/setup.ts';
import { recordCall } from '../agents/usage.ts';
import type { Context } from '../context.ts';
import { itemOf, removeCard } from '../effects/cards.ts';
import { followUpCalls } from '../follow-up/record.ts';
import type { Card } from '../ledger/cards.ts';
import { kindNamed, manifestOf, readAccounts } from '../loops/kinds.ts';
import { setWake } from '../scheduler/wakes.ts';
import { scrub } from '../vault/scrub.ts';
import { excludedSenders } from '../loops/excluded-senders.ts';
import { beginItem } from './begin-item.ts';
import { finishItem } from './finish-item.ts';
import { isHandled, standingOf } from './pending.ts';
import { recapFor } from './recap.ts';
import { addEvent, changeRun, note, runNamed } from './record.ts';
import { itemView } from './views.ts';

/** Past this a timeline takes no more agent steps. All that a receipt needs is still kept. */
const MOST_EVENTS = 10_000;
const LONGEST_STEP = 8000;
const Shown = Item.pick({ reference: true, title: true, url: true });

/** A loop's code reads its own accounts and writes nothing. */
export function grantOf({ ledger }: Context, loop: LoopConfig): Grant {
  return {
    accounts: accountsNamed(
      ledger,
      readAccounts(loop).map(({ id }) => id),
    ),
    effects: [],
  };
}

/** What a loop's code may ask about the loop itself, in a run or in an action. */
export function loopOwnCalls(context: Context, loop: LoopConfig): Partial<Handlers<HostCalls>> {
  const { ledger, vault, changes } = context;
  const attended = (): Card[] => ledger.cards.ofLoop(loop.id).filter(({ kind }) => kind === 'result');
  return {
    ...followUpCalls(context, loop.id),
    'memory.get': ({ name }) => ledger.memory.get(loop.id, name),
    'memory.set': ({ name, value }) =>
      ledger.memory.put({ loop: loop.id, name, value: scrub(z.json(), value, vault.known(), redactKnown) }),
    'wake.set': ({ at }) => setWake(context, loop.id, at),
    'mail.excluded': () => excludedSenders(context),
    'attention.list': () =>
      attended()
        .flatMap((card) => itemOf(context, card) ?? [])
        .map((item) => itemView(ledger, item)),
    'attention.clear'({ key }) {
      for (const card of attended()) if (card.item === key) removeCard(context, card.id);
    },
    'account.health'({ account, parts }) {
      if (!loop.use.includes(account))
        fail('refused', t('This job may not use the account “{{account}}”.', { account }));
      ledger.accounts.put({
        ...accountNamed(ledger, account),
        parts: scrub(PartHealth.array(), parts, vault.known()),
      });
      changes.announce('accounts');
    },
  };
}

/** An agent is handed out only together with a run's timeline, so that every call has a receipt. */
export function agentCalls(context: Context, id: string, loop: LoopConfig): Partial<Handlers<HostCalls>> {
  const own = manifestOf(loop).mode;
  return {
    'agent.setup':
      own &&
      (({ name, mode = own }) =>
        mode === own || mode === 'sealed'
          ? agentSetup(context, name)
          : fail('refused', t('This loop may not use an agent in {{mode}} mode.', { mode }))),
    event: ({ item, event }) =>
      record(context, id, loop.id, scrub(RunEvent, event, context.vault.known()), item),
  };
}

/** What a run's worker may ask of main. `onStop` hears that the run was told to stop short. */
export function runCalls(
  context: Context,
  id: string,
  loop: LoopConfig,
  onStop: () => void,
): Partial<Handlers<HostCalls>> {
  const { ledger, vault } = context;
  const masked = (item: Item): Item => ({ ...item, ...scrub(Shown, item, vault.known()) });
  return {
    ...loopOwnCalls(context, loop),
    ...agentCalls(context, id, loop),
    'items.pending'(items) {
      const run = runNamed(context, id);
      const standings = items.map((item) => ({ key: item.key, ...standingOf(context, run, item) }));
      const resting = standings.filter(({ is }) => is === 'resting').map(({ key }) => key);
      if (resting.length > 0)
        changeRun(context, id, { resting: [...new Set([...(run.resting ?? []), ...resting])] });
      return standings.filter(({ is }) => is === 'new' || is === 'rehearsed').map(({ key }) => key);
    },
    'item.history': ({ key }) =>
      ledger.handled
        .history(loop.id, key)
        .filter(({ outcome }) => isHandled(outcome))
        .map(({ outcome, summary }) => ({ outcome, summary })),
    async 'item.begin'(item) {
      const answer = await beginItem(context, id, masked(item));
      if (answer === 'stop') onStop();
      // What the agent writes is searched for every stored secret, not only this run's.
      if (answer === 'work' && vault.state() !== 'locked') await vault.openAll();
      return answer;
    },
    'item.finish': ({ item, report }) => finishItem(context, id, loop, masked(item), report),
    recap: kindNamed(loop.kind).recaps ? ({ since }) => recapFor(context, loop.id, since) : undefined,
    lessons: ({ scope }) => ledger.lessons.of(scope),
  };
}

function record(context: Context, id: string, loop: string, event: RunEvent, item: string | undefined): void {
  const { ledger, changes } = context;
  if (event.type === 'step') {
    const count = ledger.events.count(id);
    const step = { ...event.step, text: clip(event.step.text, LONGEST_STEP) };
    if (count < MOST_EVENTS) addEvent(context, id, { ...event, step }, item);
    if (count === MOST_EVENTS) note(context, id, t('The agent’s further steps are not kept.'), item);
    return;
  }
  ledger.transaction(() => {
    addEvent(context, id, event, item);
    if (event.type === 'agent-call') recordCall(context, loop, event.call);
  });
  if (event.type === 'agent-call') changes.announce('runs');
}
