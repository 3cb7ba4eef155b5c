import { mkdirSync, mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import type { MoveRequest, MoveResult } from '../../core/api/moving-in.ts';
import { instant, type Environment } from '../../core/basics.ts';
import { t } from '../../core/i18n/index.ts';
import { fail, ProblemError, toProblem } from '../../core/problem.ts';
import type { Context } from '../context.ts';
import { writeAtomically } from '../files.ts';
import { instructionsPath } from '../loops/instructions.ts';
import { catchUp } from '../scheduler/tick.ts';
import { exportConfiguration } from './export.ts';
import { offerImport } from './offer.ts';
import { planMove, type Plan } from './plan.ts';
import { commitWithFiles } from './staged-files.ts';
import type { Step } from './step.ts';

export async function applyMove(context: Context, request: MoveRequest): Promise<MoveResult> {
  const { platform, vault, changes } = context;
  const environment = await platform.environment();
  const copies = request.copySecrets
    ? agreedPlan(context, request, environment).steps.flatMap(({ secret }) => secret ?? [])
    : [];
  const secretWrites: (() => void)[] = [];
  for (const { name, value, write } of copies)
    secretWrites.push(await vault.seal(name, value), ...(write ? [write] : []));
  await vault.openAll();

  // Planned afresh, as the keychain may have taken long. From here to the commit nothing else runs.
  const plan = agreedPlan(context, request, environment);
  const { steps, preview } = plan;
  const hasWork =
    copies.length > 0 || steps.some((step) => step.write ?? step.instructions ?? step.preferences);
  const backup = hasWork ? commit(context, plan, secretWrites) : undefined;
  if (request.source.from === 'python') context.ledger.state.set('moved-in-at', instant(context.clock.now()));
  offerImport(context);
  catchUp(context);
  changes.announce('status', 'accounts', 'agents');

  const preferences = steps.flatMap((step) => Object.entries(step.preferences ?? {}));
  if (preferences.length > 0) await platform.configure(Object.fromEntries(preferences));
  const copied = request.copySecrets ? preview.secretsOnOffer : [];
  return {
    ...preview,
    signIns: preview.signIns.filter(({ name }) => !copied.includes(name)),
    secretsOnOffer: request.copySecrets ? [] : preview.secretsOnOffer,
    backup,
  };
}

function agreedPlan(context: Context, request: MoveRequest, environment: Environment): Plan {
  const plan = planMove(context, request.source, environment);
  if (plan.preview.code !== request.code) {
    fail('conflict', t('Something has changed since the preview, so nothing was done.'), {
      fix: t('Look at the preview again.'),
    });
  }
  if (plan.preview.needsAcceptance && !request.acceptCommands) {
    fail('refused', t('The file holds commands that you have not accepted, so nothing was done.'), {
      fix: t('Read them in the preview and accept them, or give --accept-commands.'),
    });
  }
  return plan;
}

/** Returns the backup's folder. */
function commit(context: Context, { steps, originals }: Plan, secretWrites: readonly (() => void)[]): string {
  const files = filesOf(context, steps);
  try {
    const backup = backUp(context, originals);
    commitWithFiles(context.ledger, files, () => {
      for (const write of [...steps.flatMap((step) => step.write ?? []), ...secretWrites]) write();
    });
    return backup;
  } catch (error) {
    if (error instanceof ProblemError) throw error;
    return fail('internal', t('It could not be saved: {{cause}}', { cause: toProblem(error).message }), {
      fix: t('Make sure that the data folder can be written to and has room, and try again.'),
    });
  }
}

/** The loops come last, so that none is there before its instructions. */
function filesOf(context: Context, steps: readonly Step[]): Map<string, string> {
  const pages = steps.flatMap(({ instructions }) => instructions ?? []);
  const files = new Map(pages.map(({ loop, text }) => [instructionsPath(context, loop), `${text}\n`]));
  const loops = steps.flatMap(({ loop }) => loop ?? []);
  if (loops.length > 0) files.set(context.loops.path(), context.loops.textWith(loops));
  return files;
}

function backUp(context: Context, originals: Plan['originals']): string {
  const parent = join(context.platform.dataFolder, 'moving-in');
  mkdirSync(parent, { recursive: true, mode: 0o700 });
  const folder = mkdtempSync(join(parent, `${instant(context.clock.now()).slice(0, 10)}-`));
  writeAtomically(join(folder, 'configuration-before.json'), exportConfiguration(context).text);
  for (const [name, text] of originals) writeAtomically(join(folder, 'python', name), text);
  return folder;
}
