import type { Backup } from '../../core/api/backups.ts';
import { instant } from '../../core/basics.ts';
import { revokeGate } from '../../core/goals/gates.ts';
import { loopIdOf, type Goal } from '../../core/goals/goal.ts';
import { isInForce } from '../../core/goals/grants.ts';
import { t } from '../../core/i18n/index.ts';
import type { Ledger } from '../ledger/index.ts';
import { EVERY_LOOP } from '../ledger/pauses.ts';
import type { Clock } from '../platform.ts';
import { RESTORED, saveRestore } from './caution.ts';
import { localTime } from '../health/local-time.ts';

/**
 * A backup knows nothing of what was done or decided after it. So all that would go ahead by itself is
 * stopped, and every leave that the owner may have taken back since has to be given again.
 */
export function makeCautious(ledger: Ledger, { takenAt }: Backup, clock: Clock): void {
  const at = instant(clock.now());
  const goals = ledger.goals.unfinished();
  const behind = [...ledger.cursors.all().map(({ loop }) => loop), ...goals.map(({ id }) => loopIdOf(id))];
  saveRestore(ledger, { at, loops: behind.map((loop) => ({ loop })) });

  ledger.pauses.put({ scope: EVERY_LOOP });
  for (const run of ledger.runs.open()) ledger.runs.put({ ...run, despitePause: false });
  // A rehearsal's result would go out with the next run that acts, though it may have been rejected since.
  for (const batch of ledger.batches.inState('held'))
    if (batch.heldFor === 'rehearse') ledger.batches.put({ ...batch, heldFor: 'ask' });

  for (const goal of goals) {
    ledger.goals.put({ ...withoutGrants(goal), phase: goal.phase === 'active' ? 'paused' : goal.phase });
    const text = t('A backup was restored. The goal waits for you, and asks again for what you had allowed.');
    ledger.goals.addEntry(goal.id, { kind: 'note', text, at });
  }
  for (const seat of ledger.seats.all()) {
    ledger.seats.put({ ...seat, pairing: undefined });
    for (const state of ['due', 'later'] as const)
      for (const { id } of ledger.chatWakes.inState(seat.bot, state)) ledger.chatWakes.remove(id);
  }

  ledger.notices.take('all');
  const message = t('Loop X went back to its backup of {{time}}, and everything is paused.', {
    time: localTime(takenAt, clock),
  });
  const fix = t(
    'Redo what you have changed since in accounts, loops and bots, then resume. Each write is looked up before it goes out.',
  );
  const problem = { kind: 'interrupted', message, fix } as const;
  ledger.alerts.put({ key: RESTORED, since: at, problem, sources: [RESTORED], dismissed: false });
}

function withoutGrants(goal: Goal): Goal {
  return goal.gates
    .filter((gate) => isInForce(gate) && gate.scope?.kind !== 'budget')
    .reduce((next, { id }) => revokeGate(next, id), goal);
}
