import { shortHash } from '../../connectors/short-hash.ts';
import { hasPassed, type CheckResult, type Evidence } from '../../core/evidence.ts';
import { OBJECTIVE, type HandIn } from '../../core/goals/goal.ts';
import { screen } from '../../core/goals/judge.ts';
import { reviewerOf, workplaceOf } from '../../core/goals/settings.ts';
import type { Findings, Terms } from '../../core/goals/steps.ts';
import { t } from '../../core/i18n/index.ts';
import { describeCandidate } from '../workspace/candidate.ts';
import { keepCommit } from '../workspace/git/commit.ts';
import { mergedTree } from '../workspace/git/merge.ts';
import { askReviewer } from './agents.ts';
import type { Bench } from './bench.ts';
import { touchesOf, withOriginalTests } from './guards.ts';
import { authorAt, checkOutAt } from './site.ts';

/** Joins a commit to the goal's head and looks at the result. It goes no further than the first fault. */
export async function verify(bench: Bench, own: string, holds: HandIn['holds']): Promise<Findings> {
  const { site, workspace, assignment } = bench;
  const terms = await site.job.host('goal.terms', { fence: assignment.fence });
  const joined = terms.head === assignment.base ? own : await joinTo(bench, terms.head, own);
  const [from, commit] = joined ? [terms.head, joined] : [assignment.base, own];
  const isObjective = assignment.todo.id === OBJECTIVE;

  const base = isObjective ? site.origin.base : from;
  const known = { settings: workplaceOf(site.settings), secrets: workspace.secrets, holds: [] };
  const { files, diff, diffIsCut } = await describeCandidate(site.clone, base, commit, known);
  const seen: Evidence = {
    base,
    commit,
    files: [...files],
    diff,
    diffIsCut,
    checks: [],
    withoutFix: 'not-run',
  };
  const findings: Findings = {
    touches: await touchesOf(site, from, commit, terms.checks),
    holds,
    onto: terms.head,
    conflicts: joined === undefined,
    fingerprint: await fingerprintOf(bench, commit, terms),
    evidence: seen,
  };
  if (screen(findings, terms)) return findings;

  const checked = { ...seen, checks: await runChecks(bench, commit, terms) };
  if (!checked.checks.every(hasPassed)) return { ...findings, evidence: checked };
  const reviewer = reviewerOf(site.settings);
  const review = reviewer && (await askReviewer(bench, reviewer, checked));
  if (isObjective && !site.account && review?.agrees !== false) await checkOutAt(site, 'result', commit);
  return { ...findings, evidence: { ...checked, review } };
}

export function commitMessage({ site, assignment }: Bench): string {
  return `${assignment.todo.title}\n\nWritten by Loop X for the goal ${site.id}.`;
}

/** The same change as one commit on `head`, or undefined if it conflicts. */
async function joinTo(bench: Bench, head: string, commit: string): Promise<string | undefined> {
  const { site } = bench;
  const tree = await mergedTree(site.clone, head, commit);
  if (!tree) return undefined;
  const plan = { tree, base: head, message: commitMessage(bench), author: await authorAt(site) };
  return keepCommit(site.job, site.clone, plan, workplaceOf(site.settings));
}

async function runChecks(bench: Bench, commit: string, { checks, reach }: Terms): Promise<CheckResult[]> {
  const { site, desk, workspace, assignment } = bench;
  const results = await workspace.check(commit, checks);
  if (assignment.todo.id !== OBJECTIVE || !results.every(hasPassed)) return results;
  const original = await withOriginalTests(site, commit, reach.paths);
  if (!original) return results;
  const note = t('The checks run once more, with your tests as they were.');
  desk.record({ type: 'note', text: note });
  const failed = (await workspace.check(original, checks)).filter((check) => !hasPassed(check));
  return [...results, ...failed.map((check) => ({ ...check, output: `${check.output}\n\n${note}` }))];
}

/** The same files under the same checks fail the same way, whoever wrote them and in whatever words. */
async function fingerprintOf({ site }: Bench, commit: string, { checks, reach }: Terms): Promise<string> {
  const tree = await site.clone.run(['rev-parse', `${commit}^{tree}`]);
  return shortHash(JSON.stringify([tree, checks, reach.paths]), 20);
}
