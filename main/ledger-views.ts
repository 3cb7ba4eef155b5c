import { instant } from '../core/basics.ts';
import { ledgerViews } from '../core/ledger-views.ts';
import { matchesSender } from '../core/loops/inbox-senders.ts';
import { mailOf } from '../core/loops/inbox.ts';
import { describeProblem, ProblemError } from '../core/problem.ts';
import { serve, type Handlers } from '../core/protocol/rpc.ts';
import type { HostCalls } from '../core/protocol/worker.ts';
import { redact } from '../core/text/secrets.ts';
import { connectorOf } from './accounts/registry.ts';
import type { Context } from './context.ts';
import { itemOf } from './effects/cards.ts';
import type { ItemRow } from './ledger/items.ts';
import type { Run } from './ledger/runs.ts';
import { excludedSenders } from './loops/excluded-senders.ts';
import { titleOf } from './loops/kinds.ts';
import { itemLine, troubleOf } from './runs/digest.ts';
import { runNamed } from './runs/record.ts';
import { itemResults } from './runs/result.ts';
import { isPaused } from './scheduler/pause.ts';

const MOST_ROWS = 100;

/** For a job whose agent speaks to the owner alone. Each view names its fields, so a new one is not shown by accident. */
export function ledgerCalls(context: Context): Partial<Handlers<HostCalls>> {
  const answer = serve(ledgerViews, views(context));
  return {
    async 'ledger.read'({ view, input }) {
      const reply = await answer(view, input);
      if ('problem' in reply) throw new ProblemError(reply.problem);
      return redact(JSON.stringify(reply.value), context.vault.known());
    },
  };
}

/** As in a digest, a confidential item gives only its reference. */
function views(context: Context): Handlers<typeof ledgerViews> {
  const { ledger, loops, clock } = context;
  return {
    list_accounts: () =>
      ledger.accounts.all().map(({ id, type, lastTest }) => ({
        id,
        type,
        capabilities: connectorOf(ledger, id)?.capabilities,
        lastTest: lastTest && { at: lastTest.at, ok: lastTest.ok, problem: lastTest.problem?.message },
      })),
    list_loops: () => ({
      now: instant(clock.now()),
      timeZone: clock.timeZone(),
      loops: loops.all().map((loop) => ({
        id: loop.id,
        kind: loop.kind,
        title: titleOf(loop),
        accounts: loop.use,
        schedule: loop.schedule,
        writes: loop.writes,
        paused: isPaused(context, loop.id),
        nextAt: ledger.cursors.get(loop.id)?.nextAt,
      })),
    }),
    list_runs: (query) => ledger.runs.list(query).map(runLine),
    show_run({ id }) {
      const run = runNamed(context, id);
      const excluded = excludedSenders(context);
      const items = itemResults(ledger, id).filter((item) => !isFrom(excluded, item));
      return {
        ...runLine(run),
        items: items.slice(0, MOST_ROWS).map((item) => ({ outcome: item.outcome, ...itemLine(item) })),
        trouble: troubleOf(run, items).map(describeProblem),
      };
    },
    list_review() {
      const excluded = excludedSenders(context);
      return ledger.cards
        .all()
        .slice(-MOST_ROWS)
        .filter((card) => !isFrom(excluded, itemOf(context, card)))
        .map((card) => {
          const { kind, loop, run, createdAt, title, reason } = card;
          const item = itemOf(context, card);
          return {
            kind,
            loop,
            run,
            createdAt,
            about: item?.reference,
            ...(!item?.confidential && { title, reason }),
          };
        });
    },
  };
}

/** A sender may have been excluded after their mail was sorted. */
function isFrom(senders: readonly string[], item: ItemRow | undefined): boolean {
  const mail = item && mailOf(item);
  return mail !== undefined && matchesSender(senders, mail.from.address);
}

function runLine({ id, loop, status, reason, createdAt, endedAt, outcomes }: Run): object {
  return { id, loop, status, reason, createdAt, endedAt, outcomes };
}
