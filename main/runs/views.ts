import { addUsage, NO_USAGE } from '../../core/agents.ts';
import {
  RunSummary,
  type EffectView,
  type ItemView,
  type Receipt,
  type RunDetail,
} from '../../core/api/runs.ts';
import type { Batch } from '../ledger/batches.ts';
import type { Ledger } from '../ledger/index.ts';
import type { ItemRow } from '../ledger/items.ts';
import type { Run } from '../ledger/runs.ts';

/** Leaves out what only the engine needs. */
export function runSummary(run: Run): RunSummary {
  return RunSummary.parse(run);
}

export function effectViews(ledger: Ledger, batchId: string | undefined): EffectView[] {
  const batch = batchId === undefined ? undefined : ledger.batches.get(batchId);
  return batch ? viewsOf(ledger, batch) : [];
}

function viewsOf(ledger: Ledger, batch: Batch): EffectView[] {
  const nextTryAt = batch.state === 'open' ? batch.nextTryAt : undefined;
  return ledger.effects.of(batch.id).map(({ key, account, effect, status, result, problem }) => ({
    key,
    account,
    effect,
    status,
    result,
    problem,
    nextTryAt: status === 'done' ? undefined : nextTryAt,
  }));
}

export function itemView(
  ledger: Ledger,
  row: ItemRow,
  loop = ledger.runs.get(row.run)?.loop ?? '',
  effects = effectViews(ledger, row.batch),
): ItemView {
  const { attention: _attention, batch: _batch, ...item } = row;
  return { ...item, loop, evidence: ledger.evidence.get(item.run, item.key), effects };
}

/** The window asks for this again as a run goes on, so each row is read once. */
export function runDetail(ledger: Ledger, run: Run): RunDetail {
  const batches = ledger.batches.ofRun(run.id);
  const effects = new Map(batches.map((batch) => [batch.id, viewsOf(ledger, batch)]));
  return {
    ...runSummary(run),
    items: ledger.items
      .of(run.id)
      .map((item) => itemView(ledger, item, run.loop, effects.get(item.batch ?? ''))),
    digest: ledger.digests.get(run.id)?.digest,
    messages: batches.filter(({ item }) => item === undefined).flatMap(({ id }) => effects.get(id) ?? []),
    receipt: receiptOf(ledger, run.id, [...effects.values()].flat()),
  };
}

function receiptOf(ledger: Ledger, run: string, effects: readonly EffectView[]): Receipt {
  const written = effects
    .filter(({ status }) => status === 'done')
    .map(({ account, effect, result }) => ({ account, kind: effect.kind, url: result?.url }));
  const receipt: Receipt = { read: [], sent: [], withheld: [], written, usage: NO_USAGE };
  for (const event of ledger.events.forReceipt(run)) {
    if (event.type === 'read') receipt.read.push({ account: event.account, what: event.what });
    if (event.type === 'withheld') receipt.withheld.push({ what: event.what, why: event.why });
    if (event.type !== 'agent-call') continue;
    receipt.sent.push({ ...event.call, purpose: event.purpose, given: event.given });
    receipt.usage = addUsage(receipt.usage, event.call.usage);
  }
  return receipt;
}
