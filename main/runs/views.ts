import { addUsage, NO_USAGE } from '../../core/agents.ts';
import { EffectView, ItemView, RunSummary, type Receipt, type RunDetail } from '../../core/api/runs.ts';
import type { Ledger } from '../ledger/index.ts';
import type { ItemRow } from '../ledger/items.ts';
import type { Run } from '../ledger/runs.ts';

/** Leaves out what only the engine needs. */
export function runSummary(run: Run): RunSummary {
  return RunSummary.parse(run);
}

export function effectViews(ledger: Ledger, batchId: string | undefined): EffectView[] {
  const batch = batchId === undefined ? undefined : ledger.batches.get(batchId);
  if (!batch) return [];
  const nextTryAt = batch.state === 'open' ? batch.nextTryAt : undefined;
  return ledger.effects
    .of(batch.id)
    .map((effect) => EffectView.parse(effect.status === 'done' ? effect : { ...effect, nextTryAt }));
}

export function itemView(ledger: Ledger, item: ItemRow): ItemView {
  const evidence = ledger.evidence.get(item.run, item.key);
  const loop = ledger.runs.get(item.run)?.loop;
  return ItemView.parse({ ...item, loop, evidence, effects: effectViews(ledger, item.batch) });
}

export function runDetail(ledger: Ledger, run: Run): RunDetail {
  const batches = ledger.batches.ofRun(run.id);
  return {
    ...runSummary(run),
    items: ledger.items.of(run.id).map((item) => itemView(ledger, item)),
    digest: ledger.digests.get(run.id)?.digest,
    messages: batches.filter(({ item }) => item === undefined).flatMap(({ id }) => effectViews(ledger, id)),
    receipt: receiptOf(
      ledger,
      run.id,
      batches.flatMap(({ id }) => effectViews(ledger, id)),
    ),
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
