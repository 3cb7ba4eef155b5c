import type { Terms } from '../../core/api/custom.ts';
import type { LoopView } from '../../core/api/loops.ts';
import type { Settings } from '../../core/basics.ts';
import type { Field } from '../../core/fields.ts';
import { t } from '../../core/i18n/index.ts';
import { CUSTOM_FIELDS, CustomSettings } from '../../core/loops/custom/settings.ts';
import { describePermissions } from '../../core/policy.ts';
import { fail } from '../../core/problem.ts';
import { scheduleInWords } from '../../core/schedule-words.ts';
import type { Context } from '../context.ts';
import { keyOf, writerOf } from '../effects/door.ts';
import { readInstructions } from '../loops/instructions.ts';
import { Entries } from '../loops/kinds.ts';
import { loopView } from '../loops/view.ts';
import { catchUp } from '../scheduler/tick.ts';
import { customLoopNamed } from './export.ts';

const HOST_KEYS = new Set(['commandHosts', 'hosts', 'services']);

/** Drawn from the fields, so that every setting that a file can carry is shown. */
export function termsOf(context: Context, id: string): Terms {
  catchUp(context);
  const loop = customLoopNamed(context, id);
  const { commandHosts, projects } = CustomSettings.parse(loop.settings);
  const instructions = readInstructions(context, id);
  const given = givenIn(CUSTOM_FIELDS, loop.settings).filter(({ field }) => !HOST_KEYS.has(field.key));
  const rows = (isCommand: boolean): Terms['settings'] =>
    given
      .filter(({ field }) => (field.kind === 'command') === isCommand)
      .map(({ field, value }) => ({ name: t(field.label), value: inWords(field, value) }));
  return {
    commands: rows(true),
    hosts: [
      ...commandHosts,
      ...projects.flatMap(({ hosts, services, setup, localServers }) => [
        ...hosts,
        ...services.map((service) => `localhost:${service.split(':').at(-1)}`),
        ...(setup ? [t('The public package registries, during set-up')] : []),
        ...(localServers ? [t('Every service on this Mac')] : []),
      ]),
    ],
    permissions: describePermissions(writerOf(context, loop)),
    settings: [
      { name: t('Schedule'), value: scheduleInWords(loop.schedule) },
      { name: t('Items a day, at most'), value: String(loop.dailyItems ?? t('No limit')) },
      { name: t('Tokens a day, at most'), value: String(loop.dailyTokens ?? t('No limit')) },
      ...rows(false),
    ],
    instructions,
    code: keyOf(JSON.stringify(loop), instructions).slice(0, 16),
  };
}

/** From then on the loop is the owner's own, as if they had typed it. */
export function acceptTerms(context: Context, id: string, code: string): LoopView {
  if (termsOf(context, id).code !== code) {
    fail('conflict', t('The loop is not the one that you were shown, so nothing was accepted.'), {
      fix: t('Read its commands and permissions again.'),
    });
  }
  context.loops.write(id, { ...context.loops.named(id), awaitsAcceptance: undefined });
  context.ledger.imports.remove(id);
  context.changes.announce('status');
  return loopView(context, context.loops.named(id));
}

function givenIn(fields: readonly Field[], settings: Settings): { field: Field; value: unknown }[] {
  return fields.flatMap((field) => {
    const value = settings[field.key];
    if (value === undefined) return [];
    const inner = field.fields;
    return inner ? Entries.parse(value).flatMap((entry) => givenIn(inner, entry)) : [{ field, value }];
  });
}

function inWords({ choices }: Field, value: unknown): string {
  const choice = choices?.find((one) => one.value === value);
  if (choice) return t(choice.label);
  if (typeof value === 'boolean') return value ? t('Yes') : t('No');
  if (Array.isArray(value)) return value.join(', ');
  return typeof value === 'string' ? value : JSON.stringify(value);
}
