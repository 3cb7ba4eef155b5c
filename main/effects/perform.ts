import { MINUTE } from '../../core/basics.ts';
import { accountsBehind } from '../../core/effects.ts';
import { t } from '../../core/i18n/index.ts';
import { fail, isTransient, toProblem, Problem, type ProblemKind } from '../../core/problem.ts';
import type { Handlers } from '../../core/protocol/rpc.ts';
import type { HostCalls } from '../../core/protocol/worker.ts';
import { accountsNamed } from '../accounts/registry.ts';
import type { Context } from '../context.ts';
import { recordDone } from '../follow-up/record.ts';
import type { Batch } from '../ledger/batches.ts';
import type { EffectRow } from '../ledger/effects.ts';
import { runJob } from '../supervisor/job.ts';
import { scrub } from '../vault/scrub.ts';
import { courierFor } from './courier.ts';

const PERFORM_LIMIT = 10 * MINUTE;

/** After one of these, nobody knows whether the write arrived. */
const LEAVES_DOUBT: ReadonlySet<ProblemKind> = new Set([
  'unconfirmed',
  'interrupted',
  'timeout',
  'stopped',
  'bad-answer',
  'internal',
]);

/** Has one worker perform what is left of a batch. Each effect's fate is in the journal afterwards. */
export async function perform(
  context: Context,
  batch: Batch,
): Promise<{ stale?: string | undefined; problem?: Problem }> {
  const { ledger } = context;
  const all = ledger.effects.of(batch.id);
  const left = all.filter(({ status }) => status !== 'done');
  // Once one write is out the rest must follow, or the item would be left half done.
  // One that was found after a restore may be old, and says nothing about the item as it is now.
  const isBegun = all.some(({ status, wasThere }) => status === 'done' && !wasThere);
  const precondition = isBegun ? undefined : batch.precondition;
  let outcome: Awaited<ReturnType<typeof perform>>;
  try {
    // Those of finished effects too: a comment looks up the change that it announces.
    const accounts = [...all.map(({ account }) => account), ...accountsBehind(precondition)];
    for (const effect of left) ledger.effects.put({ ...effect, problem: undefined });
    const run = courierFor(context, batch, left) ?? runJob;
    outcome = await run(context, {
      name: 'effects.perform',
      input: { effects: left.map(({ key, account, effect }) => ({ key, account, effect })), precondition },
      grant: {
        accounts: accountsNamed(ledger, accounts),
        effects: [...new Set(left.map(({ effect }) => effect.kind))],
      },
      calls: effectCalls(context, batch.id),
      limitMs: PERFORM_LIMIT,
    });
  } catch (error) {
    outcome = { problem: toProblem(error) };
  }
  doubtStarted(context, batch.id);
  return outcome;
}

/** An effect that was started and never settled may or may not have happened. */
export function doubtStarted({ ledger }: Context, batch: string): void {
  const problem: Problem = {
    kind: 'unconfirmed',
    message: t('The write was cut off before its answer came.'),
  };
  for (const effect of ledger.effects.of(batch)) {
    if (effect.status === 'started') ledger.effects.put(afterProblem(effect, problem));
  }
}

function effectCalls(context: Context, batch: string): Partial<Handlers<HostCalls>> {
  const { ledger, live, vault, changes } = context;
  /** The batch's first effect that is not done: the only one that a worker may touch. */
  function inTurn(key: string, status: EffectRow['status']): EffectRow {
    const next = ledger.effects.of(batch).find((effect) => effect.status !== 'done');
    return next?.key === key && next.status === status
      ? next
      : fail('refused', t('This write may not go out now.'));
  }

  return {
    'effect.start'({ key }) {
      if (live.quitting) fail('stopped', t('Loop X is quitting.'));
      const effect = inTurn(key, 'proposed');
      ledger.durably(() => ledger.effects.put({ ...effect, status: 'started', absentAt: undefined }));
      changes.announce('runs');
    },
    'effect.settle'({ key, outcome }) {
      const effect = inTurn(key, 'started');
      if ('result' in outcome) recordDone(context, effect, outcome.result);
      else ledger.effects.put(afterProblem(effect, scrub(Problem, outcome.problem, vault.known())));
      changes.announce('runs');
    },
  };
}

function afterProblem(effect: EffectRow, problem: Problem): EffectRow {
  if (LEAVES_DOUBT.has(problem.kind))
    return { ...effect, status: 'unknown', problem, losses: (effect.losses ?? 0) + 1 };
  return { ...effect, status: isTransient(problem) ? 'proposed' : 'failed', problem };
}
