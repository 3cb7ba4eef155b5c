import { isDeepStrictEqual } from 'node:util';
import { AGENTS } from '../../core/agents.ts';
import { series, t } from '../../core/i18n/index.ts';
import { DEFAULT_PREFERENCES, Preferences } from '../../core/preferences.ts';
import { fail } from '../../core/problem.ts';
import { clippedLine } from '../../core/text/plain.ts';
import { refuseUnused } from '../agents/setup.ts';
import type { Context } from '../context.ts';
import { readInstructions } from '../loops/instructions.ts';
import type { MovingAgent } from './belongings.ts';
import { isSetUp } from './export.ts';
import { added, present, type Step } from './step.ts';

const LONGEST_INSTRUCTIONS = 100_000;

/** Whether they can be saved without taking the place of others. */
export function instructionsFit(context: Context, loop: string | undefined, text: string): boolean {
  if (text.length > LONGEST_INSTRUCTIONS)
    fail('invalid', t('The instructions are longer than 100,000 characters.'));
  return ['', text].includes(readInstructions(context, loop));
}

export function planInstructions(context: Context, name: string, text: string): Step {
  const fits = instructionsFit(context, undefined, text);
  if (readInstructions(context)) return { item: present(name, fits) };
  return { item: added({ name, notes: [] }, clippedLine(text, 200)), instructions: { text } };
}

/** An agent that has any setting keeps all of them, so its stored keys never reach another program. */
export function planAgent({ ledger }: Context, { name: agent, envNames, ...settings }: MovingAgent): Step {
  const name = AGENTS[agent].title;
  const own = ledger.agents.get(agent);
  const missing = envNames.filter((variable) => !own.envNames.includes(variable));
  const signIn =
    missing.length > 0
      ? { name, how: t('Enter these variables again: {{names}}.', { names: series(missing) }) }
      : undefined;
  const given = Object.entries(settings);
  if (isSetUp(own) || given.length === 0) {
    const stored: Record<string, unknown> = own;
    return {
      item: present(
        name,
        given.every(([key, value]) => isDeepStrictEqual(stored[key], value)),
      ),
      signIn,
    };
  }
  refuseUnused({ name: agent, ...settings });
  const { model, ...reach } = settings;
  const commands = Object.entries(reach).map(([key, value]) => `${key}: ${JSON.stringify(value)}`);
  return {
    item: added({ name, notes: model ? [model] : [] }, t('The agent’s settings'), commands),
    write: () => ledger.agents.update(agent, settings),
    signIn,
  };
}

/** Only a preference that is still at its default changes. */
export function planPreferences({ platform }: Context, wanted: Partial<Preferences>): Step[] {
  const own = platform.preferences();
  return Preferences.keyof().options.flatMap((key): Step[] => {
    const value = wanted[key];
    if (value === undefined || isDeepStrictEqual(value, own[key])) return [];
    const name = t('The preference {{name}}', { name: key });
    if (!isDeepStrictEqual(own[key], DEFAULT_PREFERENCES[key])) return [{ item: present(name, false) }];
    const forgets = key === 'retentionDays' && Number(value) < own[key];
    const notes = forgets ? [t('History that is older than this will be deleted.')] : [];
    const shown = typeof value === 'object' && value ? `${value.from}-${value.to}` : String(value);
    return [{ item: added({ name, notes }, shown), preferences: { [key]: value } }];
  });
}
