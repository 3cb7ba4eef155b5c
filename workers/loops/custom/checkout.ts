import { hasPassed, type CheckResult } from '../../../core/evidence.ts';
import { t } from '../../../core/i18n/index.ts';
import { fail } from '../../../core/problem.ts';
import type { Job } from '../../runtime/job.ts';
import type { Desk } from '../../runtime/loop.ts';
import { registriesOf, type OpenProject, type Target } from '../../runtime/projects.ts';
import type { Workspace } from '../../workspace/types.ts';
import { openWorkspace } from '../../workspace/workspace.ts';

interface Visit {
  readonly job: Job;
  readonly project: OpenProject;
  readonly target: Target;
  readonly log: Pick<Desk, 'record'>;
  /** Whether lint and test run after set-up. */
  readonly checks: boolean;
}

/** Lends a checkout of the target, set up. Nothing is committed from it, and it is removed afterwards. */
export async function inCheckout<Value>(
  { job, project, target, log, checks }: Visit,
  use: (workspace: Workspace, results: readonly CheckResult[]) => Promise<Value>,
): Promise<Value> {
  const workspace = await openWorkspace(job, target.repository, {
    branch: 'loop/look',
    base: target.commit,
    settings: checks ? project.settings : { ...project.settings, lint: '', test: '' },
    registries: await registriesOf(job, project.settings),
    onCheck: (on, check) => log.record({ type: 'check', on, check }),
  });
  try {
    const results = await workspace.checkBase();
    const failed = results.find((check) => check.name === 'setup' && !hasPassed(check));
    if (failed) {
      const values = { project: project.code.path, command: failed.command };
      fail('project', t('Set-up failed in {{project}}: {{command}}', values), {
        fix: t('Read its output in Activity, mend the project’s settings, and choose Test project.'),
      });
    }
    return await use(workspace, results);
  } finally {
    // The daily tidying comes back to a folder that will not go.
    await workspace.close('remove').catch(() => undefined);
  }
}
