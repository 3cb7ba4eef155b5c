import { randomBytes } from 'node:crypto';
import { instant } from '../../core/basics.ts';
import { t } from '../../core/i18n/index.ts';
import type { LoopConfig } from '../../core/loop-config.ts';
import { fail } from '../../core/problem.ts';
import type { RunEvent } from '../../core/runs.ts';
import { setAlerts } from '../alerts.ts';
import type { Context } from '../context.ts';
import type { ItemRow } from '../ledger/items.ts';
import type { Run } from '../ledger/runs.ts';

export function runNamed({ ledger }: Context, id: string): Run {
  return (
    ledger.runs.get(id) ??
    fail('not-found', t('There is no run named “{{id}}”.', { id }), {
      fix: t('Check the id against the list of runs.'),
    })
  );
}

/** Undefined once the loop is removed. */
export function loopOf({ loops }: Context, run: Run): LoopConfig | undefined {
  return run.ownLoop ?? loops.get(run.loop);
}

/** Records a run. Unless `start` says otherwise it is queued, and the scheduler takes it from there. */
export function createRun(
  context: Context,
  loop: LoopConfig,
  start: Pick<Run, 'trigger' | 'reason'> & Partial<Run>,
): Run {
  const run = store(context, {
    id: `${loop.id}-${randomBytes(5).toString('hex')}`,
    loop: loop.id,
    status: 'queued',
    writes: start.rehearse ? 'rehearse' : loop.writes,
    createdAt: instant(context.clock.now()),
    outcomes: {},
    ...start,
  });
  note(context, run.id, run.reason);
  context.wake();
  return run;
}

/** Changes a run as it stands in the ledger now. Each new reason also goes on its timeline. */
export function changeRun(context: Context, id: string, change: Partial<Run>): Run {
  const before = runNamed(context, id);
  const run = store(context, { ...before, ...change });
  if (run.reason !== before.reason) note(context, id, run.reason);
  return run;
}

/** A run that gets on shows that its loop no longer waits, unless it only does without what the loop waits for. */
export function endWaiting(context: Context, { loop, errand }: Run): void {
  if (errand !== 'without-agent') setAlerts(context, `waiting/${loop}`, []);
}

export function saveItem(context: Context, item: ItemRow): ItemRow {
  const { ledger } = context;
  const before = ledger.items.get(item.run, item.key);
  ledger.items.put(item);
  ledger.search.put(item.run, item.key, [item.reference, item.title, item.summary, item.outcome]);
  const outcomes = counted(counted(runNamed(context, item.run).outcomes, before, -1), item, 1);
  changeRun(context, item.run, { outcomes });
  return item;
}

/** An item that is being worked on has no outcome yet. */
function counted(outcomes: Run['outcomes'], item: ItemRow | undefined, step: 1 | -1): Run['outcomes'] {
  if (!item || item.active) return outcomes;
  const { [item.outcome]: count = 0, ...others } = outcomes;
  return count + step > 0 ? { ...outcomes, [item.outcome]: count + step } : others;
}

/** An item whose work was cut off stays `waiting`, which spends no attempt. */
export function releaseActiveItems(context: Context, run: string): void {
  for (const item of context.ledger.items.activeIn(run)) {
    saveItem(context, {
      ...item,
      active: false,
      summary: t('The work was cut off. It will be taken up again.'),
    });
  }
}

export function addEvent(
  { ledger, clock, changes }: Context,
  run: string,
  event: RunEvent,
  item?: string,
): void {
  ledger.events.add(run, { at: instant(clock.now()), item, event });
  changes.announceTimeline(run);
}

export function note(context: Context, run: string, text: string, item?: string): void {
  addEvent(context, run, { type: 'note', text }, item);
}

function store({ ledger, loops, changes }: Context, run: Run): Run {
  const stored = ledger.runs.put(run);
  ledger.search.put(run.id, '', [
    run.id,
    loops.get(run.loop)?.name,
    run.question,
    run.status,
    run.reason,
    run.problem?.message,
  ]);
  changes.announce('runs', 'status');
  return stored;
}
