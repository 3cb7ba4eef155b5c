import type { LoopView } from '../../../core/api/loops.ts';
import type { Status } from '../../../core/api/status.ts';
import { DAY } from '../../../core/basics.ts';
import { standingWord } from '../../../core/bots/standing.ts';
import { currentLanguage, plural, t } from '../../../core/i18n/index.ts';

/** What the tray icon shows. Each has a file of its name in `assets/icons/tray/`. */
export type Presence = 'idle' | 'running' | 'paused' | 'needs-you';

export function isRunning(loop: LoopView): boolean {
  return loop.current?.status === 'running';
}

/** A pause comes first, since a forgotten one stops all work; the Dock still counts the reviews. */
export function presenceOf(status: Status): Presence {
  if (status.paused) return 'paused';
  if (status.reviewCount > 0 || status.alerts.length > 0) return 'needs-you';
  if (status.loops.some(isRunning)) return 'running';
  return allPaused(status) ? 'paused' : 'idle';
}

/** One line on what Loop X is doing, or will do next. */
export function statusLine(status: Status, now: number): string {
  if (status.paused) return pauseLine(status.pausedUntil, now);

  const [running, ...alsoRunning] = status.loops.filter(isRunning);
  if (alsoRunning.length > 0) {
    return plural(alsoRunning.length + 1, 'Running {{count}} loop', 'Running {{count}} loops');
  }
  if (running) return t('Running {{loop}}', { loop: running.title });

  const waiting = status.loops.find(({ current, paused }) => current?.status === 'waiting' && !paused);
  if (waiting?.current) return waiting.current.reason;
  if (status.loops.length === 0) return t('No loops yet');
  if (allPaused(status)) return t('Every loop is paused');

  const [next] = status.loops
    .flatMap(({ title, nextAt, paused }) => (nextAt && !paused ? [{ title, nextAt }] : []))
    .toSorted((a, b) => a.nextAt.localeCompare(b.nextAt));
  if (!next) {
    const bot = status.loops.find((loop) => loop.bot && !loop.paused);
    return bot ? botLine(bot) : t('Nothing is scheduled');
  }
  return t('Next: {{loop}}, {{time}}', { loop: next.title, time: moment(next.nextAt, now) });
}

export function loopLine(loop: LoopView, now: number): string {
  if (isRunning(loop)) return t('Running');
  if (loop.paused) return pauseLine(loop.pausedUntil, now);
  if (loop.problem) return loop.problem.message;
  if (loop.current?.status === 'waiting') return loop.current.reason;
  if (loop.bot) return loop.bot.problem?.message ?? t(standingWord(loop.bot));
  return loop.nextAt
    ? t('Next run: {{time}}', { time: moment(loop.nextAt, now) })
    : t('Nothing is scheduled');
}

export function botLine({ title, bot }: LoopView): string {
  return bot ? t('{{bot}}: {{state}}', { bot: title, state: t(standingWord(bot)) }) : title;
}

function allPaused({ loops }: Status): boolean {
  return loops.length > 0 && loops.every(({ paused }) => paused);
}

function pauseLine(until: string | undefined, now: number): string {
  return until ? t('Paused until {{time}}', { time: moment(until, now) }) : t('Paused');
}

/** Never "today" or "in 5 minutes", which would go stale in a menu that is built ahead of time. */
function moment(instant: string, now: number): string {
  const time = new Date(instant);
  const day: Intl.DateTimeFormatOptions =
    time.getTime() - now < 6 * DAY ? { weekday: 'short' } : { month: 'short', day: 'numeric' };
  return time.toLocaleString(currentLanguage(), {
    ...day,
    hour: '2-digit',
    minute: '2-digit',
    hourCycle: 'h23',
  });
}
