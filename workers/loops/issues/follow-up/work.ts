import { phrase, t } from '../../../../core/i18n/index.ts';
import { fail, isTransient, toProblem, unlessGone } from '../../../../core/problem.ts';
import { accountsOfProject } from '../../../../core/project-accounts.ts';
import { ProjectSettings } from '../../../../core/project-settings.ts';
import type { ItemReport } from '../../../../core/runs.ts';
import { clip } from '../../../../core/text/plain.ts';
import { offersOf } from '../../../runtime/accounts.ts';
import type { Desk } from '../../../runtime/loop.ts';
import { fetchTarget, type OpenProject } from '../../../runtime/projects.ts';
import { meetsEveryItem } from '../../../runtime/turn.ts';
import type { Case } from '../case.ts';
import { checkpointName, recallCheckpoint } from '../checkpoint.ts';
import { lessonScope } from '../dossier.ts';
import { openCodeSide } from '../request.ts';
import { carryOut } from '../work.ts';
import { briefFor } from './briefs.ts';
import type { Chore } from './chores.ts';
import { repairReports, roundReports } from './reports.ts';

const LONGEST_DESCRIPTION = 30_000;

type Occasion = Pick<Case, 'turn' | 'settings' | 'item'>;

/** A round or a repair: on top of the branch as it stands, through the same checks, reviewer and holds as a fix. */
export async function followUp(occasion: Occasion, chore: Chore, desk: Desk): Promise<ItemReport> {
  const { turn, settings } = occasion;
  const { change, request } = chore;
  const found = asCase(occasion, await projectOf(occasion, chore), chore);
  const target = await fetchTarget(turn.job, found.project);
  const head = await target.repository.head(change.branch);
  if (!head || (chore.does === 'repair' && head !== chore.trouble.head))
    return {
      outcome: 'waiting',
      summary: t('Someone has pushed to {{change}} in the meantime.', { change: change.reference }),
    };

  const saved = await recallCheckpoint(found);
  const isMerge = chore.does === 'repair' && chore.trouble.kind === 'conflict';
  const merge = isMerge ? await target.repository.draftMerge(head, target.commit) : undefined;
  const brief = await briefFor(turn, chore, merge);
  const lessons = await turn.job.host('lessons', { scope: lessonScope(found) });
  const plan = {
    target,
    saved,
    // A merge that awaits its verdict was made from an earlier draft, for this same head.
    start: {
      branch: change.branch,
      base: merge ? (saved?.base ?? merge.commit) : head,
      open: request,
      merge,
    },
    // The issue is not read again, so nothing of a confidential or private one can reach a reply.
    dossier: {
      thread: [
        {
          what: `merge request ${request.reference}`,
          label: request.reference,
          text: `${request.title}\n\n${clip(request.description, LONGEST_DESCRIPTION)}`,
        },
        ...brief.parts,
      ],
      memory:
        lessons.length > 0
          ? [{ what: phrase('lessons from earlier issues in this project'), text: lessons.join('\n') }]
          : [],
      images: [],
      pages: [],
    },
    brief,
    mayMendSetUp: chore.does === 'repair',
  };
  if (chore.does === 'round')
    return carryOut(found, desk, {
      ...plan,
      attempts: settings.secondAttempt ? 2 : 1,
      reports: roundReports(chore, head),
    });
  return onlyOnce(found, desk, (watched) =>
    carryOut(found, watched, { ...plan, attempts: 1, reports: repairReports(chore, head) }),
  );
}

/** An item that fails comes back by itself. A repair that has had its agent must not. */
async function onlyOnce(
  found: Case,
  desk: Desk,
  repair: (desk: Desk) => Promise<ItemReport>,
): Promise<ItemReport> {
  let hasAsked = false;
  const ask: Desk['ask'] = (question) => {
    hasAsked = true;
    return desk.ask(question);
  };
  try {
    return await repair({ ...desk, ask });
  } catch (error) {
    const problem = toProblem(error);
    if (!hasAsked || found.turn.job.signal.aborted || isTransient(problem) || meetsEveryItem(problem))
      throw error;
    return { outcome: 'escalated', summary: problem.message, memory: { [checkpointName(found)]: null } };
  }
}

async function projectOf({ turn, settings }: Occasion, { change, request }: Chore): Promise<OpenProject> {
  const entries = settings.projects.length > 0 ? settings.projects : [ProjectSettings.parse({})];
  // One repository may be listed once for each target branch, with commands to match.
  const fits = ({ target }: ProjectSettings): number => Number(target === request.target);
  for (const entry of entries.toSorted((one, other) => fits(other) - fits(one))) {
    if (accountsOfProject(entry, offersOf(turn)).repositoryAccount !== change.account) continue;
    const project = await unlessGone(openCodeSide(turn, entry, request.target));
    if (project?.id === change.project) return project;
  }
  return fail(
    'not-found',
    t('This loop no longer covers the project of {{change}}.', { change: change.reference }),
    {
      fix: t('Add the project to the loop again, or close the merge request.'),
    },
  );
}

function asCase(occasion: Occasion, project: OpenProject, { change, request }: Chore): Case {
  const { title, description: body, author, createdAt, updatedAt } = request;
  const issue = {
    project: project.id,
    issue: change.id,
    reference: change.origin,
    title,
    body,
    author,
    createdAt,
    updatedAt,
    labels: [],
    confidential: change.confidential,
    open: true,
    version: '',
  };
  return {
    ...occasion,
    project,
    issue,
    isFollowUp: true,
    comments: [],
    internal: false,
    changes: [],
    history: [],
  };
}
