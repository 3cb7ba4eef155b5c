import { z } from 'zod';
import type { Effect } from '../../../core/effects.ts';
import { hasPassed, type CheckResult } from '../../../core/evidence.ts';
import { sentences, t } from '../../../core/i18n/index.ts';
import { fail } from '../../../core/problem.ts';
import type { ItemReport } from '../../../core/runs.ts';
import { clip } from '../../../core/text/plain.ts';
import type { WorkRequest } from '../../../core/work-request.ts';
import type { Desk, Task } from '../../runtime/loop.ts';
import type { OpenProject } from '../../runtime/projects.ts';
import { requestBranch } from '../issues/branch.ts';
import { IssuesSettings } from '../issues/manifest.ts';
import { requestLead } from '../issues/request.ts';
import { briefingOf, effectsFor, writesTo } from './report.ts';
import type { Scene, Subject } from './subject.ts';

const FRAME =
  'The “issue” here is one item of a recurring job. What is asked for it is in the owner’s instructions below.';

/** The item goes to the fixer of `issues`, so its change meets the same checks, holds and reviewer. */
export async function changeTask(
  scene: Scene,
  project: OpenProject,
  subject: Subject,
): Promise<Task | { skip: string }> {
  const { turn, settings } = scene;
  const request = requestOf(scene, subject);
  const changeFrom = (branch: string) => project.codeHost.changeFrom(project.code.id, branch);
  // The code host is asked, and not the ledger, so this holds for a new install and for a colleague's too.
  const made = await changeFrom(requestBranch(request));
  if (made) return { skip: t('{{change}} was opened for this already.', { change: made.reference }) };
  const note = `branch/${subject.item.key}`;
  const lastBranch = await turn.recall(note, z.string());
  const last = lastBranch ? await changeFrom(lastBranch) : undefined;
  if (last?.state === 'open') return { skip: t('{{change}} is still open.', { change: last.reference }) };

  const fixer = {
    ...IssuesSettings.parse({}),
    projects: [project.settings],
    agentMinutes: settings.agentMinutes,
  };
  const task = await (await requestLead(turn, fixer, request)).open();
  if ('skip' in task) return task;
  return {
    item: subject.item,
    async work(desk) {
      const report = await unlessGreen(scene, desk, (framed) => task.work(framed));
      if (report.outcome === 'waiting') return report;
      const opening = report.proposals?.find(({ effect }) => effect.kind === 'change.open');
      const branch = opening?.effect.kind === 'change.open' ? opening.effect.branch : undefined;
      const summary = sentences(
        report.summary,
        branch && t('The change passed its checks and a second agent.'),
      );
      return {
        ...withComment(scene, project, subject, report, branch),
        briefing: briefingOf(scene, subject.item, clip(summary, 2000)),
        memory: { ...report.memory, ...(branch && { [note]: branch }) },
      };
    },
  };
}

/** A failure is the same whichever loop finds it. Any other item means what its loop's instructions say. */
function requestOf({ turn, settings }: Scene, { item, text, failedCommit }: Subject): WorkRequest {
  const isFailure = settings.source === 'tests';
  const { key, revision, reference, url, confidential } = item;
  return {
    key: isFailure ? `red-tests/${revision}` : `${turn.loop.id}/${key}/${revision}`,
    project: { path: '' },
    // It names the branch, which must not change with the app's language.
    title: isFailure ? 'Fix red tests' : item.title,
    text,
    failedCommit,
    origin: { reference, url },
    confidential,
  };
}

/** Someone may mend the tests between the look that found them red and the fixer's own. */
async function unlessGreen(
  { settings }: Scene,
  desk: Desk,
  work: (desk: Desk) => Promise<ItemReport>,
): Promise<ItemReport> {
  const onBase: CheckResult[] = [];
  const isMended = (): boolean =>
    settings.source === 'tests' && onBase.some(({ name }) => name === 'test') && onBase.every(hasPassed);
  const summary = t('The tests pass again, so there is nothing to fix.');
  try {
    return await work({
      record(event) {
        if (event.type === 'check' && event.on === 'base') onBase.push(event.check);
        desk.record(event);
      },
      async ask(question) {
        if (isMended()) fail('conflict', summary);
        return desk.ask({ ...question, instructions: `${question.instructions}\n\n${FRAME}` });
      },
    });
  } catch (error) {
    if (isMended()) return { outcome: 'waiting', summary };
    throw error;
  }
}

/** An issue hears the fixer's reply, or of its change. Why an attempt failed is for the owner alone. */
function withComment(
  { settings }: Scene,
  { code }: OpenProject,
  { destination }: Subject,
  report: ItemReport,
  branch: string | undefined,
): ItemReport {
  if (!destination) return report;
  const message = settings.comment && report.outcome !== 'escalated' ? report.summary : '';
  const announces = branch === undefined ? undefined : { account: code.account, project: code.id, branch };
  const comments = effectsFor(destination, { message, label: '' }).map((effect): Effect =>
    effect.kind === 'issue.comment' && announces ? { ...effect, announces } : effect,
  );
  const { proposals, precondition } = writesTo(destination, comments);
  return { ...report, precondition, proposals: [...(report.proposals ?? []), ...proposals] };
}
