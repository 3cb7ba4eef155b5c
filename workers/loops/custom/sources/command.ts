import { hasPassed } from '../../../../core/evidence.ts';
import { t } from '../../../../core/i18n/index.ts';
import { fail } from '../../../../core/problem.ts';
import { clip } from '../../../../core/text/plain.ts';
import { redact } from '../../../../core/text/secrets.ts';
import type { Confinement } from '../../../process/context.ts';
import { fetchTarget } from '../../../runtime/projects.ts';
import { checkRunner } from '../../../workspace/checks.ts';
import { withDestinations } from '../../../workspace/sandbox/network.ts';
import { runSandboxed, type RunSandboxed } from '../../../workspace/sandbox/run.ts';
import { inCheckout } from '../checkout.ts';
import { inEmptyFolder, NO_PROJECT } from '../sandbox.ts';
import { whole, type Scene, type Sighting } from '../subject.ts';
import { fingerprint } from './fingerprint.ts';
import { LARGEST_OUTPUT, printedItems } from './printed-items.ts';

export async function readCommand(scene: Scene): Promise<Sighting[]> {
  const { turn, project } = scene;
  const { job } = turn;
  const output = await (project
    ? inCheckout(
        { job, project, target: await fetchTarget(job, project), log: turn, checks: false },
        (workspace) => outputOf(scene, workspace.confinement, workspace.secrets),
      )
    : inEmptyFolder(job, (walls) => outputOf(scene, walls, [])));

  return printedItems(output).map(({ id, revision, title, url, text }) => {
    const key = `printed/${fingerprint(id)}`;
    const reference = id === title ? `#${fingerprint(id).slice(0, 6)}` : clip(id, 60);
    return whole({
      item: { key, revision: fingerprint(revision), reference, title, url, confidential: false },
      text,
    });
  });
}

/** Standard output holds the items. What it writes to standard error is for the timeline. */
async function outputOf(
  { turn, settings, project }: Scene,
  walls: Confinement,
  secrets: readonly string[],
): Promise<string> {
  let output = '';
  const apart: RunSandboxed = (context, confinement, run) =>
    runSandboxed(context, confinement, {
      ...run,
      script: `set -e -o pipefail\n${settings.command.replaceAll('\r\n', '\n')}`,
      onStdout: (text) => void (output += output.length > LARGEST_OUTPUT ? '' : text),
    });
  const runner = checkRunner(
    turn.job,
    { settings: project?.settings ?? NO_PROJECT, secrets, reachable: [] },
    apart,
  );
  const check = await runner.once('test', withDestinations(walls, settings.commandHosts), settings.command);
  turn.record({ type: 'check', on: 'base', check });
  if (hasPassed(check)) return redact(output, secrets);
  return fail(
    'project',
    check.status === 'timed-out' ? t('The loop’s command ran out of time.') : t('The loop’s command failed.'),
    { fix: t('Read its output in Activity. It has to end with status 0, even when it finds nothing.') },
  );
}
