import { createHash } from 'node:crypto';
import type { MovePreview, MoveSource } from '../../core/api/moving-in.ts';
import type { Environment } from '../../core/basics.ts';
import type { Account } from '../../core/connector.ts';
import { t } from '../../core/i18n/index.ts';
import type { LoopConfig } from '../../core/loop-config.ts';
import { redact } from '../../core/text/secrets.ts';
import type { Context } from '../context.ts';
import { catchUp } from '../scheduler/tick.ts';
import type { Belongings } from './belongings.ts';
import { readExport } from './export.ts';
import { planAccount, planClient } from './plan-accounts.ts';
import { planLoop } from './plan-loops.ts';
import { planAgent, planInstructions, planPreferences } from './plan-settings.ts';
import { usualFolder } from './python/edition.ts';
import { readPythonEdition } from './python/index.ts';
import { leftOut, orLeftOut, type Step } from './step.ts';

export interface Plan {
  readonly steps: readonly Step[];
  readonly preview: MovePreview;
  readonly originals: Belongings['originals'];
}

/** Sets a source beside what is here now. It changes nothing, and never plans to replace anything. */
export function planMove(context: Context, source: MoveSource, environment: Environment): Plan {
  catchUp(context);
  const belongings =
    source.from === 'export'
      ? readExport(source.text)
      : readPythonEdition(
          source.folder ?? usualFolder(context.platform.dataFolder, environment),
          environment.HOME,
        );
  const steps = stepsFor(context, belongings);
  const items = steps.map(({ item }) => ({
    ...item,
    notes: item.notes.map((note) => redact(note)),
    commands: item.commands.map(inPlainSight),
  }));
  const withheld = belongings.withheld.map((name) => ({
    name,
    how: t('It was left out of the export in case it held a secret. Enter it again.'),
  }));
  const preview = {
    items,
    signIns: [...steps.flatMap(({ signIn }) => signIn ?? []), ...withheld],
    secretsOnOffer: steps.flatMap(({ secret, signIn }) => (secret && signIn ? signIn.name : [])),
    warnings: [...belongings.warnings],
    needsAcceptance: source.from === 'export' && items.some(({ commands }) => commands.length > 0),
    code: codeOf(steps),
  };
  return { steps, preview, originals: belongings.originals };
}

function stepsFor(context: Context, belongings: Belongings): Step[] {
  const { accounts, clients, loops, instructions, agents, preferences } = belongings;
  const usable = new Map<string, Account>();
  const planned: LoopConfig[] = [];
  const accountSteps = accounts.map((one) => orLeftOut(one.name, () => planAccount(context, one, usable)));
  const everyLoop = t('Instructions for every loop');
  return [
    ...loops.map((one) => orLeftOut(one.name, () => planLoop(context, one, usable, planned))),
    ...accountSteps,
    ...clients.map((one) => orLeftOut(one.provider, () => planClient(context, one))),
    ...(instructions ? [orLeftOut(everyLoop, () => planInstructions(context, everyLoop, instructions))] : []),
    ...agents.map((one) => orLeftOut(one.name, () => planAgent(context, one))),
    ...planPreferences(context, preferences),
    ...belongings.leftOut.map(leftOut),
  ];
}

/** No secret's value goes into it. */
function codeOf(steps: readonly Step[]): string {
  const shown = steps.map((step) => ({ ...step, secret: step.secret?.name }));
  return createHash('sha256').update(JSON.stringify(shown)).digest('hex').slice(0, 16);
}

/** A character that a screen hides or obeys could make a command look like another. */
function inPlainSight(command: string): string {
  return command.replaceAll(
    /(?!\n)[\p{Cc}\p{Cf}]/gu,
    (hidden) => `\\u{${hidden.codePointAt(0)?.toString(16)}}`,
  );
}
