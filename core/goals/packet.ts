import { bytesOf } from '../text/bytes.ts';
import { oneLine, stripControls } from '../text/plain.ts';
import { budgetOf } from './budget.ts';
import { STALLS_BEFORE_REPLAN } from './course.ts';
import { fitList, fitText, shareOut } from './fit.ts';
import { OBJECTIVE, type DeadEnd, type Gate, type Goal, type Moment, type Step, type Todo } from './goal.ts';
import { reachOf } from './grants.ts';
import { checksOf, openTodos, todoNamed } from './todos.ts';

/** Under 8 KB by either count of a kilobyte, with room for a final line break. */
export const PACKET_BYTES = 7990;

interface Section {
  readonly heading: string;
  /** Its claim on the room, where all cannot have what they want. */
  readonly weight: number;
  fit(bytes: number): string;
}

/** All that a turn is told. It is drawn from the goal alone, so every turn starts fresh. */
export function buildPacket(
  goal: Goal,
  { step, todo: id }: { step: Step; todo: string },
  moment: Moment,
): string {
  const todo = todoNamed(goal, id);
  const { turns } = budgetOf(goal, moment);
  const title = `# Goal ${goal.id}: turn ${turns.used + 1} of ${turns.most}`;
  const sections = [
    text('Objective', 4, goal.settings.objective),
    list('The owner has said since, newest first', 3, goal.directions.toReversed()),
    text('This turn', 4, step === 'plan' ? planTask(goal) : workTask(goal, todo)),
    list('Checks that Loop X will run', 2, checksOf(goal, todo)),
    list('Limits', 2, limits(goal, todo)),
    list('Answers from the owner, newest first', 3, goal.gates.toReversed().flatMap(answerLine)),
    list('Dead ends: do not try these again', 4, deadEndLines(goal, todo)),
    text('Last failure', 3, goal.lastFailure ?? ''),
    list('Other todos', 1, todoLines(goal, todo)),
  ]
    .map((section) => ({
      ...section,
      frame: `\n\n## ${section.heading}\n`,
      want: bytesOf(section.fit(Infinity)),
    }))
    .filter(({ want }) => want > 0);

  const room = PACKET_BYTES - bytesOf(title + sections.map(({ frame }) => frame).join(''));
  const shares = shareOut(room, sections);
  return title + sections.map((section, index) => section.frame + section.fit(shares[index] ?? 0)).join('');
}

/** No quoted line can pass for a heading of the packet. */
function text(heading: string, weight: number, body: string): Section {
  const inert = stripControls(body)
    .trim()
    .replace(/^(?=#)/gm, '  ');
  return { heading, weight, fit: (bytes) => fitText(inert, bytes) };
}

function list(heading: string, weight: number, entries: readonly string[]): Section {
  const lines = entries.map((entry) => `- ${stripControls(entry).trim().replaceAll('\n', '\n  ')}`);
  return { heading, weight, fit: (bytes) => fitList(lines, bytes) };
}

function planTask({ stalls }: Goal): string {
  const why = stalls > 0 ? ` The last ${stalls} turns made no progress, so it must take another way.` : '';
  return `Propose a plan. It replaces the todos that are open.${why}`;
}

function workTask(goal: Goal, { id, title, detail, attempts }: Todo): string {
  return [
    goal.stalls >= STALLS_BEFORE_REPLAN &&
      `The last ${goal.stalls} turns made no progress. Take a different approach: after one more, the owner is asked.`,
    id === OBJECTIVE ? 'Meet the objective, so that the acceptance checks pass.' : `Todo ${id}: ${title}`,
    attempts > 0 && `Earlier attempts: ${attempts}. None of their changes is in the worktree.`,
    detail,
  ]
    .filter(Boolean)
    .join('\n');
}

function limits(goal: Goal, todo: Todo): string[] {
  const { scope, paths, hosts } = reachOf(goal, todo.id);
  const reachable = [...goal.settings.hosts, ...hosts];
  return [
    'Changing the checks’ own scripts, their settings or existing tests fails the turn, unless a gate grants that file.',
    `Paths that may change: ${scope.join(', ') || 'the whole project'}`,
    ...(paths.length > 0 ? [`Paths granted by gates: ${paths.join(', ')}`] : []),
    `Hosts that commands may reach: ${reachable.join(', ') || 'none'}`,
  ];
}

function answerLine({ kind, question, state, answer }: Gate): string[] {
  if (!answer || (kind === 'stuck' && !answer.note)) return [];
  const said = [state === 'revoked' ? 'Revoked' : answer.label, answer.note].filter(Boolean).join('. ');
  return [oneLine(kind === 'stuck' ? answer.note : `${said} (asked: ${question})`)];
}

/** This todo's own come first, since those are the ones that it could walk into again. */
function deadEndLines({ deadEnds }: Goal, { id }: Todo): string[] {
  const isOwn = ({ todo }: DeadEnd): number => Number(todo === id);
  return deadEnds
    .toReversed()
    .toSorted((a, b) => isOwn(b) - isOwn(a))
    .map(({ todo, approach, why }) => oneLine(`[${todo}] ${approach} Failed: ${why}`));
}

function todoLines(goal: Goal, own: Todo): string[] {
  const done = goal.todos.filter(({ state }) => state === 'done').toReversed();
  return [...openTodos(goal), ...done]
    .filter(({ id }) => id !== own.id && id !== OBJECTIVE)
    .map(({ id, state, title }) => oneLine(`${id} (${state}): ${title}`));
}
