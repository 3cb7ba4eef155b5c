import { isDeepStrictEqual } from 'node:util';
import { MINUTE } from '../../../../core/basics.ts';
import type { Changes } from '../../../../core/capabilities/changes.ts';
import { t } from '../../../../core/i18n/index.ts';
import { Sighting, strandKey, type OpenedChange, type Trouble } from '../../../../core/loops/follow-up.ts';
import { fail, isTransient, toProblem, unlessGone, type Problem } from '../../../../core/problem.ts';
import { accountsWith } from '../../../runtime/accounts.ts';
import { asJson } from '../../../runtime/desk.ts';
import type { Turn } from '../../../runtime/loop.ts';
import { repositoryOf } from '../../../runtime/projects.ts';
import type { IssuesSettings } from '../manifest.ts';
import { choresOf, roundsIn, type Chore, type History } from './chores.ts';
import { lessonOf } from './lesson.ts';
import { trustedOnly, writeAccess } from './threads.ts';

/** GitLab moves a change's time at most once a minute, so a recent one may hide a comment. */
const SETTLES_IN = 5 * MINUTE;

/** A glance trusts a change's time, and so costs a quiet one no reading of threads. It passes over closed ones. */
type Depth = 'glance' | 'read';

interface Seen {
  readonly sighting: Sighting;
  readonly lesson?: string | undefined;
  readonly chores?: readonly Chore[];
}

/** Looks at the changes that the ledger says this loop opened, and at no others. Plain code, with no model. */
export async function lookAtChanges(
  turn: Turn,
  settings: IssuesSettings,
  depth: Depth,
): Promise<{ chores: Chore[]; problems: Problem[]; accounts: number }> {
  const followed = (await turn.job.host('followUp.changes', {})).filter(
    ({ account, state, number }) =>
      turn.loop.use.includes(account) && (state === 'open' || (depth === 'read' && number !== undefined)),
  );
  const chores: Chore[] = [];
  const problems = new Map<string, Problem>();
  for (const change of followed) {
    const earlier = problems.get(change.account);
    if (earlier && (isTransient(earlier) || earlier.kind === 'signed-out')) continue;
    try {
      chores.push(...(await lookAt(turn, settings, change, depth)));
    } catch (error) {
      const problem = toProblem(error);
      problems.set(change.account, problem);
      await note(turn, change, { sighting: { ...Sighting.parse(change), problem } });
    }
  }
  return {
    chores,
    problems: [...problems.values()],
    accounts: new Set(followed.map(({ account }) => account)).size,
  };
}

/** Tells main how one change stands now, and gives what there is to do about it. */
export async function lookAt(
  turn: Turn,
  settings: IssuesSettings,
  change: OpenedChange,
  depth: Depth,
): Promise<readonly Chore[]> {
  const seen = accountsWith(turn, 'changes').includes(change.account)
    ? await seeRequest(turn, settings, change, depth)
    : await seeBranch(turn, change);
  await note(turn, change, seen);
  return seen.chores ?? [];
}

async function note({ job }: Turn, change: OpenedChange, { sighting, lesson }: Seen): Promise<void> {
  if (isDeepStrictEqual(asJson(sighting), asJson(Sighting.parse(change)))) return;
  await job.host('followUp.note', { id: change.id, sighting, lesson });
}

async function seeRequest(
  turn: Turn,
  { followUp }: IssuesSettings,
  change: OpenedChange,
  depth: Depth,
): Promise<Seen> {
  const changes = await turn.job.capability(change.account, 'changes');
  const number = change.number ?? (await numberOf(changes, change));
  if (number === undefined) return seeBranch(turn, change);
  const known = { number, rounds: change.rounds };
  const request = await unlessGone(changes.change({ project: change.project, change: number }));
  if (!request) return { sighting: { ...known, state: 'gone' } };

  const { state, updatedAt } = request;
  const mayWrite = writeAccess(changes);
  if (state !== 'open') {
    if (state === change.state) return { sighting: { ...known, state } };
    const threads = await trustedOnly(await changes.threads(request), change.project, mayWrite);
    return { sighting: { ...known, state }, lesson: lessonOf(change, state, threads) };
  }
  if (request.origin !== 'loopx' || request.branch !== change.branch) {
    fail('conflict', t('{{change}} no longer counts as Loop X’s own.', { change: change.reference }), {
      fix: t('Sign in as the person who opened it, or close it.'),
    });
  }

  const isRead = followUp && (depth === 'read' || updatedAt !== change.quietAt);
  const unresolved = isRead ? (await changes.threads(request)).filter(({ resolved }) => !resolved) : [];
  const history = await historyOf(turn, change);
  const trusted = await trustedOnly(unresolved, change.project, mayWrite);
  const trouble = troubleOf(request, change.trouble);
  const chores = followUp ? choresOf({ ...change, trouble }, request, trusted, history) : [];
  const hasComments = chores.some(({ does }) => does === 'round' || does === 'ask-for-rounds');
  const isQuiet = followUp && !hasComments && Date.now() - Date.parse(updatedAt) > SETTLES_IN;
  const sighting = {
    state,
    number,
    trouble,
    rounds: roundsIn(history).length,
    wantsRounds: chores.some(({ does }) => does === 'ask-for-rounds'),
    quietAt: isQuiet ? updatedAt : undefined,
  };
  return { sighting, chores };
}

/** A server may give its pages another address than the one that it is reached at. */
async function numberOf(
  changes: Changes,
  { url, project, branch }: OpenedChange,
): Promise<string | undefined> {
  const located = url === undefined ? undefined : await changes.locate(url);
  if (located?.project === project) return located.change;
  return (await changes.authored()).find((one) => one.project === project && one.branch === branch)?.change;
}

/** While the service checks the same head again, its last verdict stands. */
function troubleOf(
  { head, hasConflicts, isMergeUnknown, checks }: Awaited<ReturnType<Changes['change']>>,
  before: Trouble | undefined,
): Trouble | undefined {
  const last = before?.head === head ? before.kind : undefined;
  if (hasConflicts || (isMergeUnknown && last === 'conflict')) return { kind: 'conflict', head };
  return checks === 'failed' || (checks === 'running' && last === 'pipeline')
    ? { kind: 'pipeline', head }
    : undefined;
}

async function historyOf({ job }: Turn, change: OpenedChange): Promise<History> {
  const of = (strand: keyof History) => job.host('followUp.handled', { key: strandKey(change, strand) });
  return {
    comments: await of('comments'),
    internal: await of('internal'),
    rounds: await of('rounds'),
    trouble: await of('trouble'),
  };
}

/** With no `changes` there are no comments to follow, and only the branch tells how it ended. */
async function seeBranch({ job }: Turn, change: OpenedChange): Promise<Seen> {
  const { account, project, branch, target, commit, rounds } = change;
  let state: Sighting['state'] | undefined = (
    await (await job.capability(account, 'code')).changeFrom(project, branch)
  )?.state;
  if (!state) {
    const repository = await repositoryOf(job, account, project);
    await repository.fetch(target);
    const tip = await repository.head(target);
    state = tip && commit && (await repository.contains(tip, commit)) ? 'merged' : 'gone';
  }
  return { sighting: { state, rounds }, lesson: lessonOf(change, state, []) };
}
