import { realpath, stat } from 'node:fs/promises';
import { hasPassed } from '../../core/evidence.ts';
import { workplaceOf } from '../../core/goals/settings.ts';
import type { Assignment } from '../../core/goals/steps.ts';
import { t } from '../../core/i18n/index.ts';
import { fail } from '../../core/problem.ts';
import type { Desk } from '../runtime/loop.ts';
import { registriesOf } from '../runtime/projects.ts';
import { isWithin, optional } from '../workspace/folders.ts';
import type { Workspace } from '../workspace/types.ts';
import { openWorkspace } from '../workspace/workspace.ts';
import type { Site } from './site.ts';

export interface Errand {
  readonly site: Site;
  readonly desk: Desk;
  readonly assignment: Assignment;
}

/** A step with its own worktree, whose sandbox has the hosts that gates have granted to its todo. */
export interface Bench extends Errand {
  readonly workspace: Workspace;
}

export async function withBench<Result>(
  errand: Errand,
  use: (bench: Bench) => Promise<Result>,
): Promise<Result> {
  const { site, desk, assignment } = errand;
  const settings = workplaceOf(site.settings, assignment.reach.hosts);
  const workspace = await openWorkspace(site.job, site.repository, {
    branch: site.branch,
    base: assignment.base,
    settings,
    registries: await registriesOf(site.job, settings),
    readable: await filesNamedIn(
      [site.settings.runner, ...site.settings.checks].join('\n'),
      site.job.dataFolder,
    ),
    onCheck: (on, check) => desk.record({ type: 'check', on, check }),
  });
  try {
    return await use({ ...errand, workspace });
  } finally {
    // Whatever was committed is in Loop X's clone. A folder that will not go is left to the daily tidying.
    await workspace.close('remove').catch(() => undefined);
  }
}

/** Readies the worktree for an agent or a runner. */
export async function setUp({ workspace }: Bench): Promise<void> {
  const failed = (await workspace.checkBase()).find((check) => !hasPassed(check));
  if (!failed) return;
  fail('project', t('Set-up failed: {{command}}', { command: failed.command }), {
    fix: t('Read its output in Activity, and mend the goal’s settings.'),
  });
}

/** The home folder is closed to the sandbox, but a file that the owner names in full is one to read. */
async function filesNamedIn(command: string, dataFolder: string): Promise<string[]> {
  const files: string[] = [];
  for (const [, , quoted, plain] of command.matchAll(/(["'])(\/.+?)\1|(?<=^|[\s=])(\/[^\s"';&|<>()]+)/g)) {
    const path = await optional(realpath(quoted ?? plain ?? ''));
    if (path && !isWithin(dataFolder, path) && (await stat(path)).isFile()) files.push(path);
  }
  return files;
}
