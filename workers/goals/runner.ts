import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { MINUTE } from '../../core/basics.ts';
import { Notes } from '../../core/goals/proposals.ts';
import { t } from '../../core/i18n/index.ts';
import { fail } from '../../core/problem.ts';
import { gatherOutput } from '../workspace/checks.ts';
import { runSandboxed } from '../workspace/sandbox/run.ts';
import type { Bench } from './bench.ts';

const OUTPUT_KEPT = 1500;

/** Runs the owner's command in the worktree. Neither its output nor its exit status decides anything. */
export async function runRunner({ site, desk, workspace, assignment }: Bench): Promise<Notes> {
  const { job, settings } = site;
  const { confinement } = workspace;
  const [scratch = fail('internal', 'The workspace has no scratch folder.')] = confinement.writable;
  const packetFile = join(scratch, `packet-${assignment.fence}.md`);
  // Set-up has run there, and could have left a link under this name.
  await writeFile(packetFile, assignment.packet, { flag: 'wx' });

  const walls = {
    ...confinement,
    env: {
      ...confinement.env,
      LOOPX_PACKET: packetFile,
      LOOPX_GOAL: site.id,
      LOOPX_TODO: assignment.todo.id,
    },
  };
  const output = gatherOutput(workspace.secrets);
  desk.record({ type: 'step', step: { kind: 'runs', text: settings.runner } });
  const { exitCode, timedOut, slept } = await runSandboxed(job, walls, {
    script: `exec 2>&1\n${settings.runner}`,
    input: assignment.packet,
    timeoutMs: settings.turnMinutes * MINUTE,
    onStdout: output.add,
    onStderr: output.add,
  });
  const text = output.text().replaceAll(confinement.worktree, '.');
  if (text) desk.record({ type: 'step', step: { kind: 'output', text } });
  if (slept && exitCode !== 0)
    fail('interrupted', t('The Mac slept while “{{command}}” was running.', { command: settings.runner }));

  const ending = timedOut
    ? t('The runner ran out of time.')
    : exitCode !== 0 && t('The runner exited with status {{status}}.', { status: exitCode });
  return Notes.parse({
    summary: [text.slice(-OUTPUT_KEPT).toWellFormed(), ending].filter(Boolean).join('\n'),
  });
}
