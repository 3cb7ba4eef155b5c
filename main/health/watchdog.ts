import { z } from 'zod';
import { HOUR, instant, Instant, MINUTE } from '../../core/basics.ts';
import { sentences, t } from '../../core/i18n/index.ts';
import type { LoopConfig } from '../../core/loop-config.ts';
import type { Problem } from '../../core/problem.ts';
import { nextSlots } from '../../core/schedule.ts';
import { setAlerts } from '../alerts.ts';
import type { Context } from '../context.ts';
import { titleOf } from '../loops/kinds.ts';
import { isPaused } from '../scheduler/pause.ts';
import { localTime } from './local-time.ts';

const NOTE = '(watchdog)';
/** What a run gets to succeed in, after its slot, a wake or a start. */
const GRACE = 30 * MINUTE;
/** What a run under way gets, and an outage that the owner has been told of already. */
const LONG_GRACE = 12 * HOUR;

/** A stretch with no success. It starts with a success, a new loop or schedule, or the end of a pause. */
const Watch = z.object({
  timing: z.string(),
  since: Instant,
  /** The second slot. Counting slots gives a schedule with gaps, such as weekdays, no false alarm. */
  dueAt: z.number(),
  isTold: z.boolean(),
});
type Watch = z.infer<typeof Watch>;

/**
 * Tells the owner, once, of each loop that has gone twice its period with no success. A bot has no period:
 * its listener raises its own alert. The scheduler looks every few minutes, which is often enough.
 */
export function watchLoops(context: Context): undefined {
  const { loops, clock, live } = context;
  const awakeSince = live.power.asleep ? Infinity : Math.max(live.startedAt, live.power.wokeAt ?? 0);
  const running = new Set([...live.runs.values()].map(({ loop }) => loop));
  for (const loop of loops.all()) {
    if (loop.schedule === '' || isPaused(context, loop.id)) {
      endWatch(context, loop.id);
      continue;
    }
    const watch = currentWatch(context, loop);
    if (watch.isTold || clock.now() < Math.max(watch.dueAt, awakeSince) + GRACE) continue;
    const isToldOfWait = context.ledger.alerts
      .all()
      .some(({ sources }) => sources.includes(`waiting/${loop.id}`));
    const isRunning = running.has(loop.id);
    if ((isToldOfWait || isRunning) && clock.now() < watch.dueAt + LONG_GRACE) continue;
    // It is only trying again, and will soon say what it waits for.
    if (isToldOfWait && isRunning) continue;
    context.ledger.transaction(() => {
      setAlerts(context, `watchdog/${loop.id}`, [overdue(context, loop, watch)], loop.id);
      save(context, loop.id, { ...watch, isTold: true });
    });
  }
}

/** For a loop that has succeeded, or is not expected to. The scheduler's next look starts its next watch. */
export function endWatch(context: Context, loop: string): void {
  if (context.ledger.memory.get(loop, NOTE) === undefined) return;
  setAlerts(context, `watchdog/${loop}`, []);
  save(context, loop, null);
}

function currentWatch(context: Context, { id, schedule, tz = context.clock.timeZone() }: LoopConfig): Watch {
  const now = context.clock.now();
  const timing = `${schedule} ${tz}`;
  const stored = Watch.safeParse(context.ledger.memory.get(id, NOTE)).data;
  // One that starts in the future was made under a wrong clock.
  if (stored?.timing === timing && Date.parse(stored.since) <= now + GRACE) return stored;
  endWatch(context, id);
  const dueAt = nextSlots({ schedule, tz }, now, 2)[1]?.getTime() ?? Number.MAX_SAFE_INTEGER;
  const watch = { timing, since: instant(now), dueAt, isTold: false };
  save(context, id, watch);
  return watch;
}

function save({ ledger }: Context, loop: string, value: Watch | null): void {
  ledger.memory.put({ loop, name: NOTE, value });
}

function overdue({ ledger, clock }: Context, loop: LoopConfig, { since }: Watch): Problem {
  const [last] = [...ledger.runs.open(loop.id), ...ledger.runs.recent(loop.id, 1)];
  return {
    kind: 'timeout',
    message: t('{{loop}} has not succeeded since {{time}}, though it was due at least twice.', {
      loop: titleOf(loop),
      time: localTime(since, clock),
    }),
    fix: sentences(last?.reason, t('See its runs in Activity.')),
  };
}
