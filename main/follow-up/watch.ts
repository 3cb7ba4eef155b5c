import { z } from 'zod';
import { REAL_WAKE } from '../../core/admission.ts';
import { MINUTE } from '../../core/basics.ts';
import type { LoopConfig } from '../../core/loop-config.ts';
import { Findings } from '../../core/loops/follow-up.ts';
import { toProblem } from '../../core/problem.ts';
import { IssuesSettings } from '../../workers/loops/issues/manifest.ts';
import { hasCapability } from '../accounts/registry.ts';
import type { Context } from '../context.ts';
import type { Run } from '../ledger/runs.ts';
import { act } from '../runs/act.ts';
import { isPaused } from '../scheduler/pause.ts';
import { startFollowUp } from './allow.ts';

const WATCH = 'follow-up/watch';

/** When the loop last looked, and the work that it found then. */
const Watch = z.object({ at: z.number(), found: z.array(z.string()) });

/**
 * Between its slots, a loop with open changes looks at those alone. A look is no run, so a quiet one leaves
 * nothing in Activity or in a channel, and takes no lane. Returns when the next is due.
 */
export function watchChanges(context: Context): number {
  const { ledger, loops, clock, live, platform, log } = context;
  if (live.power.asleep || live.quitting || !platform.isOnline()) return Infinity;
  const now = clock.now();
  let next = Infinity;
  for (const loop of loops.all().filter(({ kind }) => kind === 'issues')) {
    const every = minutesBetweenLooks(context, loop) * MINUTE;
    if (every === 0) continue;
    const watch = watchOf(context, loop.id) ?? keepWatch(context, loop.id, { at: now, found: [] });
    // A clock that was far ahead and has been put right must not silence it until then.
    const dueAt = Math.max(watch.at > now ? now : watch.at + every, (live.power.wokeAt ?? 0) + REAL_WAKE);
    next = Math.min(next, dueAt > now ? dueAt : now + every);
    if (dueAt > now) continue;
    keepWatch(context, loop.id, { ...watch, at: now });
    if (ledger.runs.open(loop.id).some(({ status }) => status === 'running')) continue;
    // The loop's next slot meets the same trouble, and reports it.
    look(context, loop, false).catch((error: unknown) =>
      log.info('could not look at the open changes', { loop: loop.id, problem: toProblem(error).kind }),
    );
  }
  return next;
}

/** Unasked, each piece of work starts one run. If that fails, the next try is the loop's next slot. */
export async function look(context: Context, loop: LoopConfig, byHand: boolean): Promise<Run | undefined> {
  const findings = Findings.parse(await act(context, { loop: loop.id, action: 'look', input: {} }));
  const found = findings.map(({ key, revision, head }) => `${key} ${revision} ${head}`);
  const known = byHand ? [] : (watchOf(context, loop.id)?.found ?? []);
  return context.ledger.transaction(() => {
    keepWatch(context, loop.id, { at: context.clock.now(), found });
    return found.some((work) => !known.includes(work)) ? startFollowUp(context, loop, byHand) : undefined;
  });
}

/** Zero while there is nothing to look for. */
function minutesBetweenLooks(context: Context, { id, use, settings }: LoopConfig): number {
  const { ledger } = context;
  if (ledger.openedChanges.count(id, 'open') === 0 || isPaused(context, id)) return 0;
  if (!use.some((account) => hasCapability(ledger, account, 'changes'))) return 0;
  const { followUp, followUpMinutes } = IssuesSettings.parse(settings);
  return followUp ? followUpMinutes : 0;
}

function watchOf({ ledger }: Context, loop: string): z.infer<typeof Watch> | undefined {
  return Watch.safeParse(ledger.memory.get(loop, WATCH)).data;
}

function keepWatch({ ledger }: Context, loop: string, value: z.infer<typeof Watch>): z.infer<typeof Watch> {
  ledger.memory.put({ loop, name: WATCH, value });
  return value;
}
