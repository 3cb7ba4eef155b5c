import type { ChangeRequest, Thread } from '../../../../core/capabilities/changes.ts';
import {
  isSameTrouble,
  strandKey,
  type OpenedChange,
  type Strand,
  type Trouble,
} from '../../../../core/loops/follow-up.ts';
import { isInternal, roundRevision, waitingThreads, type WaitingThread } from './threads.ts';

/** Each thread is one write, and an item may propose only so many. The rest are the next round's. */
const MOST_THREADS = 40;
const MOST_EARLIER = 10;

type Task =
  | {
      readonly does: 'round';
      readonly threads: readonly WaitingThread[];
      /** What was said before about the change as a whole. On GitHub, an answer to it is a thread of its own. */
      readonly earlier: readonly Thread[];
      readonly internal: boolean;
    }
  | { readonly does: 'tell' | 'repair'; readonly trouble: Trouble }
  | { readonly does: 'ask-for-rounds' };

/** One thing to do about an open change. */
export type Chore = Task & {
  readonly key: string;
  readonly revision: string;
  /** It goes to the runtime all the same, which may have a rehearsal of it to release. */
  readonly isHandled: boolean;
  readonly change: OpenedChange;
  readonly request: ChangeRequest;
};

/** The revisions of each strand that have been handled. */
export type History = Readonly<Record<Strand, readonly string[]>>;

export function roundsIn(history: History): string[] {
  return [...history.comments, ...history.internal];
}

export function choresOf(
  change: OpenedChange,
  request: ChangeRequest,
  unresolved: readonly Thread[],
  history: History,
): Chore[] {
  const chore = (strand: Strand, revision: string, task: Task): Chore => ({
    ...task,
    key: strandKey(change, strand),
    revision,
    isHandled: history[strand].includes(revision),
    change,
    request,
  });

  // Internal notes get rounds of their own, so the agent that writes a public reply has read none.
  const rounds = [false, true].flatMap((internal) => {
    const own = unresolved.filter((thread) => isInternal(thread) === internal);
    const waiting = waitingThreads(own, roundsIn(history));
    if (waiting.length === 0) return [];
    const threads = waiting.slice(0, MOST_THREADS);
    const earlier = own
      .filter(({ id, position }) => !position && waiting.every((one) => one.id !== id))
      .slice(-MOST_EARLIER);
    return chore(internal ? 'internal' : 'comments', roundRevision(threads), {
      does: 'round',
      threads,
      earlier,
      internal,
    });
  });
  const chores = rounds.filter(
    ({ isHandled }) => isHandled || roundsIn(history).length < change.roundsAllowed,
  );
  if (chores.length < rounds.length)
    chores.push(chore('rounds', `after ${change.roundsAllowed}`, { does: 'ask-for-rounds' }));

  const { trouble } = change;
  if (!trouble) return chores;
  const does = isSameTrouble(trouble, change.repairAllowed) ? 'repair' : 'tell';
  const mending = chore('trouble', `${does} ${trouble.kind} ${trouble.head}`, { does, trouble });
  // A repair is good for this head only, so it goes before a round can move that. A round may mend it untold.
  return does === 'repair' ? [mending, ...chores] : [...chores, mending];
}
