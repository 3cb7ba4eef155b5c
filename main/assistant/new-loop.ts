import { AGENTS } from '../../core/agents.ts';
import type { Wish } from '../../core/assistant/wishes.ts';
import { LoopConfig } from '../../core/loop-config.ts';
import { fail, ProblemError, toProblem } from '../../core/problem.ts';
import { LOOP_KINDS } from '../../workers/loops/catalog.ts';
import type { Context } from '../context.ts';
import { manifestOf } from '../loops/kinds.ts';
import { refuseTakenId } from '../loops/parse.ts';
import { accountProblem, checkLoop } from '../loops/validate.ts';
import { proposableFields, refuseOwnersSettings } from './proposable.ts';

/** A kind with no schedule, such as a bot, is the owner's alone to add. */
const OFFERABLE = LOOP_KINDS.filter(({ defaultSchedule }) => defaultSchedule);

export function offerableKinds(): object[] {
  return OFFERABLE.map(({ kind, summary, needs, accepts, defaultSchedule }) => ({
    kind,
    summary,
    needs,
    accepts,
    defaultSchedule,
    settings: proposableFields(kind),
  }));
}

/** The loop as it would be added. As in the form, one that can write begins in rehearsal. */
export function newLoop(
  { ledger, loops, clock }: Context,
  conversation: string,
  wish: Extract<Wish, { type: 'loop' }>,
): LoopConfig {
  const kind =
    OFFERABLE.find((manifest) => manifest.kind === wish.kind) ??
    fail('refused', 'Use a kind that list_loop_kinds gives.');
  const own = ledger.conversations.get(conversation)?.agent;
  const { type: _, instructions, ...given } = wish;
  // The form shows instructions for no other kind.
  if (Boolean(instructions) !== (kind.kind === 'custom'))
    fail('refused', 'Give instructions for a `custom` loop, and for no other.');
  const entry = LoopConfig.parse({
    ...given,
    schedule: wish.schedule ?? kind.defaultSchedule,
    agent:
      wish.agent ?? (own && AGENTS[own].modes.includes(manifestOf(wish).mode ?? 'sealed') ? own : undefined),
  });
  try {
    refuseTakenId(loops.all(), entry.id);
    const loop = checkLoop(entry, clock.now());
    refuseOwnersSettings(loop);
    const problem = accountProblem(ledger, loop);
    if (problem) throw new ProblemError(problem);
    // What it can write may depend on its settings, as they are once checked.
    return { ...loop, writes: manifestOf(loop).effects.length > 0 ? 'rehearse' : 'act' };
  } catch (error) {
    // The agent has no form to show it the place.
    const problem = toProblem(error);
    throw new ProblemError({
      ...problem,
      message: [problem.path, problem.message].filter(Boolean).join(': '),
    });
  }
}
