import type { z } from 'zod';
import type { Hold } from '../../core/evidence.ts';
import { t } from '../../core/i18n/index.ts';
import type { LoopConfig } from '../../core/loop-config.ts';
import { needsApproval } from '../../core/policy.ts';
import { fail, isTransient, toProblem } from '../../core/problem.ts';
import { ItemReport, type Item } from '../../core/runs.ts';
import { clip } from '../../core/text/plain.ts';
import { findSecrets } from '../../core/text/secrets.ts';
import { today } from '../agents/usage.ts';
import type { Context } from '../context.ts';
import { holdBatch } from '../effects/batch.ts';
import { showOutcome } from '../effects/cards.ts';
import { deliver } from '../effects/deliver.ts';
import { journalProposals, keyOf, screenProposals } from '../effects/door.ts';
import { deliverIfDue } from '../effects/outbox.ts';
import type { Batch } from '../ledger/batches.ts';
import type { Run } from '../ledger/runs.ts';
import { scrub } from '../vault/scrub.ts';
import { isHandled, MOST_FAILURES } from './pending.ts';
import { writeProgress } from './progress.ts';
import { changeRun, endWaiting, runNamed, saveItem } from './record.ts';
import { tellOwner } from './tell.ts';

type Report = z.output<typeof ItemReport>;

const LONGEST_SUMMARY = 4000;
const LONGEST_LESSON = 500;

/** Commits what became of an item in one transaction, then gives its writes their first try. */
export async function finishItem(
  context: Context,
  id: string,
  loop: LoopConfig,
  item: Item,
  report: Report,
  alongside?: () => void,
): Promise<void> {
  const { ledger } = context;
  const begun = ledger.items.get(id, item.key);
  if (!begun?.active || begun.revision !== item.revision)
    fail('refused', t('This item is not being worked on.'));
  const clean = screen(context, loop, report);
  const { batch, messages } = ledger.transaction(() => {
    const committed = {
      batch: commit(context, runNamed(context, id), item, clean),
      messages: clean.briefing ? tellOwner(context, runNamed(context, id), clean.briefing, item.key) : [],
    };
    alongside?.();
    return committed;
  });
  for (const message of messages) void deliverIfDue(context, message);
  // A delivery ends by writing it.
  if (batch) await deliver(context, batch.id);
  else writeProgress(context, loop.id);
}

/** The report as it may be stored. One that the policy refuses becomes a failure, and writes nothing. */
function screen(context: Context, loop: LoopConfig, report: Report): Report {
  const known = context.vault.known();
  const clean = scrub(ItemReport, { ...report, proposals: [] }, known);
  // Loop X's own trouble never goes to the item's source.
  if (!isHandled(report.outcome)) return clean;
  try {
    const { proposals, hadSecret } = screenProposals(context, loop, report);
    const holds = [...clean.holds];
    if (hadSecret) holds.push(secretHold(t('The text held what looks like a secret. It has been masked.')));
    // A worker knows only its own grant's secrets, so the diff is searched here for all the others.
    if (findSecrets(report.evidence?.diff ?? '', known).includes('stored secret')) {
      holds.push(secretHold(t('The change holds one of your stored secrets.')));
    }
    return { ...clean, proposals, holds, precondition: report.precondition };
  } catch (error) {
    const problem = toProblem(error);
    return {
      ...clean,
      outcome: 'failed',
      summary: problem.message,
      problem,
      briefing: undefined,
      memory: {},
    };
  }
}

function commit(context: Context, run: Run, item: Item, report: Report): Batch | undefined {
  const { ledger } = context;
  const { outcome, problem, holds, evidence, proposals, precondition, briefing, detail, attention } = report;
  const summary = clip(report.summary, LONGEST_SUMMARY);
  const origin = { loop: run.loop, run: run.id, item, precondition };
  const batch = proposals.length > 0 ? journalProposals(context, origin, proposals) : undefined;
  const row = saveItem(context, {
    ...item,
    run: run.id,
    outcome,
    active: false,
    summary,
    problem,
    holds,
    briefing,
    detail,
    attention,
    batch: batch?.id,
  });
  if (evidence) ledger.evidence.put(run.id, item.key, evidence);
  for (const [name, value] of Object.entries(report.memory))
    ledger.memory.put({ loop: run.loop, name, value });
  if (outcome === 'waiting') return undefined;

  recordHandling(context, run, item, { ...report, summary });
  // A lesson reaches other items' prompts, and from there their public comments.
  for (const { scope, text } of item.confidential ? [] : report.lessons)
    ledger.lessons.add(scope, clip(text, LONGEST_LESSON));
  changeRun(context, run.id, { tries: 0, finished: (run.finished ?? 0) + 1 });
  endWaiting(context, run);

  if (!batch) {
    if (isHandled(outcome)) showOutcome(context, run.loop, row, keyOf(run.id, item.key));
    return undefined;
  }
  const heldFor = whyHeld(run, report);
  if (!heldFor) return batch;
  holdBatch(context, batch, heldFor);
  return undefined;
}

function whyHeld({ writes }: Run, { holds, proposals }: Report): Batch['heldFor'] {
  if (holds.length > 0) return 'holds';
  if (!proposals.some(({ effect }) => needsApproval(writes, effect.kind))) return undefined;
  return writes === 'rehearse' ? 'rehearse' : 'ask';
}

function recordHandling(context: Context, run: Run, item: Item, { outcome, summary, problem }: Report): void {
  const { ledger } = context;
  const { key, revision, reference } = item;
  const isOwnFailure = outcome === 'failed' && !(problem && isNotTheItems(problem));
  const failures = (ledger.handled.get(run.loop, key, revision)?.failures ?? 0) + (isOwnFailure ? 1 : 0);
  ledger.handled.put({ loop: run.loop, key, revision, reference, outcome, summary, failures });
  if (isOwnFailure && failures >= MOST_FAILURES)
    changeRun(context, run.id, { resting: [...(run.resting ?? []), key] });
  ledger.days.update(today(context), run.loop, ({ outcomes }) => ({
    outcomes: { ...outcomes, [outcome]: (outcomes[outcome] ?? 0) + 1 },
  }));
}

/** Such a problem would have met any item, and no model run was spent on it. */
function isNotTheItems(problem: NonNullable<Report['problem']>): boolean {
  return isTransient(problem) || ['project', 'signed-out', 'unsupported'].includes(problem.kind);
}

function secretHold(message: string): Hold {
  return { kind: 'secret', message };
}
