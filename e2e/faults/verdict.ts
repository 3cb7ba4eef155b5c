import assert from 'node:assert/strict';
import type { Snapshot } from './ledger.ts';
import type { Case } from './matrix.ts';
import { POINTS, type Point } from './points.ts';
import { expectGone, familyOf } from './processes.ts';
import type { Write } from './scenarios/scenario.ts';
import type { Stage } from './stage.ts';

/** The item was handled once, and each write is at its service once or is before the owner. */
export function expectWrittenOnce(
  { scenario, applied }: Stage,
  cases: readonly Case[],
  ledger: Snapshot,
  shown: readonly number[],
): void {
  // A bot's turn is not taken twice. If its agent dies, what it had not yet said is the owner's to answer.
  const isCutShort = scenario.agent === 'staying' && cases.some(({ victim }) => victim === 'agent');
  const outcomes = ledger.items.map(({ outcome }) => outcome);
  if (!isCutShort) {
    const handled = outcomes.filter((outcome) => outcome === scenario.outcome);
    assert.equal(handled.length, 1, `The item was not handled once: ${JSON.stringify(ledger.items)}`);
  } else if (shown.at(-1) === 0) {
    const isListed = ledger.cards.some(({ bot }) => bot?.type === 'unanswered');
    assert.ok(isListed, 'The message got no answer, and the owner was not told.');
  }

  for (const [at, write] of scenario.writes.entries()) {
    const { name, kind, isIdempotent } = write;
    const requests = applied.filter((one) => one === name).length;
    assert.ok(requests <= 1 || isIdempotent, `${name} was sent ${requests} times.`);
    const effect = ledger.effects.findLast((one) => one.effect.kind === kind);
    if (!effect && isCutShort) {
      assert.equal(shown[at], 0, `${name} was written and never journalled.`);
    } else if (isUnconfirmable(write, cases, effect?.status)) {
      const batch = ledger.batches.find(({ id }) => id === effect?.batch);
      const card = ledger.cards.find(({ id }) => id === effect?.batch);
      const standing = [effect?.status, batch?.state, batch?.problem?.kind, card?.kind, shown[at]];
      assert.deepEqual(standing, ['unknown', 'stuck', 'unconfirmed', 'undelivered', requests]);
      const wasCutOff = cases.some(({ point }) => ['start-committed', 'request-received'].includes(point));
      assert.ok(!wasCutOff || requests === 0, `${name} was repeated with no look-up.`);
    } else {
      assert.equal(shown[at], 1, `The service shows ${name} ${shown[at]} times.`);
      assert.equal(effect?.status, 'done', `${name} is not done in the journal.`);
    }
  }
}

/** A briefing goes out beside the run, so main's death at a point of the turn may cut it off too. */
function isUnconfirmable(write: Write, cases: readonly Case[], status: string | undefined): boolean {
  if (!write.hasNoLookUp || write.isBystander) return false;
  return cases.some((one) => {
    const { journal }: Point = POINTS[one.point];
    return one.write ? journal === 'started' : one.victim === 'main' && status === 'unknown';
  });
}

/** Nothing holds a claim, looks alive or runs, and the next slot found nothing to do. */
export async function expectNothingLeft(
  stage: Stage,
  cases: readonly Case[],
  { runs, items, groups, leases, wakes, cards }: Snapshot,
  laterModelCalls: number,
): Promise<void> {
  const mayFail = cases.some(({ victim }) => victim === 'agent');
  const unfinished = runs
    .filter(({ status }) => status !== 'done' && !(mayFail && status === 'failed'))
    .map(({ status, reason }) => `${status}: ${reason}`);
  assert.deepEqual(
    { unfinished, claimed: items.filter(({ active }) => active), groups, leases, wakes, laterModelCalls },
    { unfinished: [], claimed: [], groups: [], leases: [], wakes: [], laterModelCalls: 0 },
  );
  assert.ok(!cards.some(({ kind }) => kind === 'held'), 'A write still asks for approval.');
  await expectGone((all) => {
    const app = new Set(familyOf(stage.main(), all));
    return all.filter((one) => !app.has(one) && one.command.includes(stage.scratch.folder));
  });
}
