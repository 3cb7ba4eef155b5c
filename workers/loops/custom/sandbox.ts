import { mkdir, mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import type { CheckResult } from '../../../core/evidence.ts';
import { ProjectSettings } from '../../../core/project-settings.ts';
import type { Confinement, ProcessContext } from '../../process/context.ts';
import { checkRunner } from '../../workspace/checks.ts';
import { dataSubfolder, removeFolder, worktreePrefix } from '../../workspace/folders.ts';
import { confine, makeScratch, placeAt } from '../../workspace/sandbox/confinement.ts';
import { proveSandbox } from '../../workspace/sandbox/probe.ts';
import { runSandboxed, type RunSandboxed } from '../../workspace/sandbox/run.ts';
import { ownerTools } from '../../workspace/toolchain/owner-tools.ts';

export const NO_PROJECT = ProjectSettings.parse({});

/** Lends an empty folder with the owner's programs and no network. It throws unless the sandbox holds. */
export async function inEmptyFolder<Value>(
  context: ProcessContext,
  use: (walls: Confinement) => Promise<Value>,
): Promise<Value> {
  // Named as a worktree is, so that the daily tidying takes one that a crash left.
  const folder = await mkdtemp(join(await dataSubfolder(context, 'worktrees'), worktreePrefix('command')));
  try {
    const place = placeAt(join(folder, 'command'));
    await makeScratch(place);
    await mkdir(place.tree);
    const walls = await confine(
      context,
      place,
      { settings: NO_PROJECT, registries: [] },
      await ownerTools(context),
    );
    await proveSandbox(context, walls, folder);
    return await use(walls);
  } finally {
    await removeFolder(folder);
  }
}

/** The answer reaches the command as its input, and so is never part of a script. */
export function checkAnswer(context: ProcessContext, command: string, answer: object): Promise<CheckResult> {
  const input = `${JSON.stringify(answer)}\n`;
  const withInput: RunSandboxed = (job, walls, run) => runSandboxed(job, walls, { ...run, input });
  const runner = checkRunner(context, { settings: NO_PROJECT, secrets: [], reachable: [] }, withInput);
  return inEmptyFolder(context, (walls) => runner.once('test', walls, command));
}
