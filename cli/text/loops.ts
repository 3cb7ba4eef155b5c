import type { LoopView } from '../../core/api/loops.ts';
import {
  assignments,
  count,
  facts,
  lines,
  paragraphs,
  permissionSections,
  problemText,
  section,
  table,
  when,
} from './layout.ts';
import { resultText } from './runs.ts';

export function loopsTable(loops: readonly LoopView[]): string {
  const rows = loops.map((loop) => {
    const [last] = loop.recent;
    const lastRun = last && `${last.status}: ${resultText(last)}`;
    return [loop.id, loop.kind, stateOf(loop), loop.writes, when(loop.nextAt), lastRun];
  });
  return paragraphs(
    table(['loop', 'kind', 'state', 'writes', 'next', 'last run'], rows) ||
      'There are no loops yet. Add one with “loopx loop add”, or try “loopx sample”.',
    ...loops.map(({ id, problem }) => section(`${id} cannot run`, problemText(problem))),
  );
}

export function loopText(loop: LoopView): string {
  return paragraphs(
    section(
      `${loop.id}: ${loop.title}`,
      facts({
        State: stateOf(loop),
        Schedule: loop.schedule && `${loop.schedule} (${loop.tz ?? 'this computer’s time zone'})`,
        'Next run': when(loop.nextAt),
        Uses: loop.use.join(', '),
        Notifies: loop.notify.join(', '),
        Agent: `${loop.agent} ${loop.model ?? ''}`,
        'Fallback agent': loop.fallbackAgent,
        Writes: loop.writes,
        'Items a day': loop.dailyItems !== undefined && count(loop.dailyItems),
        'Tokens a day': loop.dailyTokens !== undefined && count(loop.dailyTokens),
      }),
    ),
    section('It cannot run', problemText(loop.problem)),
  );
}

export function loopDetailText(loop: LoopView): string {
  return paragraphs(
    loopText(loop),
    section('Settings', lines(...assignments(loop.settings))),
    ...permissionSections(loop.permissions),
  );
}

function stateOf({ problem, current, paused, pausedUntil }: LoopView): string {
  if (current) return current.status;
  if (paused) return pausedUntil ? `paused until ${when(pausedUntil)}` : 'paused';
  return problem ? 'cannot run' : 'on';
}
