import { z } from 'zod';
import type { Issue } from '../../../core/capabilities/issues.ts';
import { plural, t } from '../../../core/i18n/index.ts';
import { fail, toProblem, type Problem } from '../../../core/problem.ts';
import { accountsOfProject } from '../../../core/project-accounts.ts';
import { ProjectSettings } from '../../../core/project-settings.ts';
import { offersOf } from '../../runtime/accounts.ts';
import { issueRevision } from '../../runtime/issue-revision.ts';
import type { Lead, Loop, Turn } from '../../runtime/loop.ts';
import { openProject, type OpenProject } from '../../runtime/projects.ts';
import { isMeantFor, openCase, whyExcluded } from './case.ts';
import { followUpLeads } from './follow-up/leads.ts';
import { IssuesSettings } from './manifest.ts';
import { requestLead } from './request.ts';

/** Each issue's revision at the version last seen, so an untouched issue costs no further request. */
const Seen = z.record(z.string(), z.object({ version: z.string(), revision: z.string() }));

export const loop: Loop = {
  async discover(turn) {
    const settings = IssuesSettings.parse(turn.loop.settings);
    if (turn.request)
      return { leads: [await requestLead(turn, settings, turn.request)], problems: [], sources: 1, limit: 1 };
    const entries = settings.projects.length > 0 ? settings.projects : [ProjectSettings.parse({})];
    // Someone is waiting for each follow-up, so those go first.
    const followed = turn.only
      ? { leads: [], problems: [], sources: 0 }
      : await followUpLeads(turn, settings);
    if (turn.errand === 'follow-up') return { ...followed, limit: settings.maxIssues };
    const leads: Lead[] = [...followed.leads];
    const problems: Problem[] = [...followed.problems];
    for (const entry of entries) {
      try {
        const accounts = accountsOfProject(entry, offersOf(turn));
        const project = await openProject(turn.job, accounts.account, { ...entry, ...accounts });
        const found = turn.only
          ? await namedIssue(project, turn.only)
          : await assignedIssues(turn, settings, project);
        const own = found.map(({ issue, revision }) => leadOf(turn, settings, project, issue, revision));
        // An issue that fits several repositories belongs to the first.
        leads.push(...own.filter((lead) => !leads.some(({ key }) => key === lead.key)));
      } catch (error) {
        problems.push(toProblem(error));
      }
    }
    if (turn.only && leads.length === 0 && problems.length === 0) {
      fail('invalid', t('{{url}} is not an issue in one of this loop’s projects.', { url: turn.only }), {
        fix: t('Check the address, or add its project to the loop.'),
      });
    }
    return { leads, problems, sources: entries.length + followed.sources, limit: settings.maxIssues };
  },
};

interface Sighted {
  readonly issue: Issue;
  readonly revision: string;
}

async function namedIssue(project: OpenProject, url: string): Promise<Sighted[]> {
  const ref = await project.tracker.locate(url);
  if (ref?.project !== project.id) return [];
  const issue = await project.tracker.issue(ref);
  if (!isMeantFor(project, issue)) return [];
  return [{ issue, revision: issueRevision(issue, await project.tracker.comments(ref)) }];
}

async function assignedIssues(
  turn: Turn,
  settings: IssuesSettings,
  project: OpenProject,
): Promise<Sighted[]> {
  const assigned = (await project.tracker.assigned(project)).filter((issue) => isMeantFor(project, issue));
  turn.record({
    type: 'read',
    account: project.account,
    what: plural(
      assigned.length,
      '{{count}} assigned issue in {{project}}',
      '{{count}} assigned issues in {{project}}',
      {
        project: project.path,
      },
    ),
  });

  const memory = ['seen', project.account, project.id, project.settings.label].filter(Boolean).join('/');
  const seen = (await turn.recall(memory, Seen)) ?? {};
  const sighted: Sighted[] = [];
  for (const issue of assigned) {
    const why = whyExcluded(issue, settings);
    if (why) {
      turn.record({ type: 'withheld', what: issue.reference, why });
      continue;
    }
    const last = seen[issue.issue];
    const revision =
      last?.version === issue.version
        ? last.revision
        : issueRevision(issue, await project.tracker.comments(issue));
    sighted.push({ issue, revision });
  }
  const versions = sighted.map(({ issue, revision }) => [issue.issue, { version: issue.version, revision }]);
  await turn.remember(memory, Object.fromEntries(versions));
  return sighted;
}

function leadOf(
  turn: Turn,
  settings: IssuesSettings,
  project: OpenProject,
  issue: Issue,
  revision: string,
): Lead {
  const source = `${project.code.account}/${project.code.id}`;
  const key = `${project.account}/${project.id}#${issue.issue}`;
  return {
    key,
    revision,
    source,
    reference: issue.reference,
    async open() {
      const found = await openCase({ turn, settings, project }, key, issue);
      if ('skip' in found) return found;
      return { item: found.item, work: async (desk) => (await import('./work.ts')).workOn(found, desk) };
    },
  };
}
