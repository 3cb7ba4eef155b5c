import { isDeepStrictEqual } from 'node:util';
import type { Settings } from '../../core/basics.ts';
import type { Account } from '../../core/connector.ts';
import type { Field } from '../../core/fields.ts';
import { series, t } from '../../core/i18n/index.ts';
import { LoopConfig } from '../../core/loop-config.ts';
import { fail, ProblemError } from '../../core/problem.ts';
import { scheduleInWords } from '../../core/schedule-words.ts';
import type { Context } from '../context.ts';
import { Entries, everyAccount, fieldsOf, kindNamed } from '../loops/kinds.ts';
import { refuseTakenId } from '../loops/parse.ts';
import { accountProblem, checkLoop, storedForm } from '../loops/validate.ts';
import { parseSettings } from '../parse-settings.ts';
import type { MovingLoop } from './belongings.ts';
import { instructionsFit } from './plan-settings.ts';
import { added, present, type Step } from './step.ts';

/** Besides commands: the settings that widen what a command or an agent can reach. */
const REACH = new Set([
  'hosts',
  'commandHosts',
  'privateHosts',
  'services',
  'localServers',
  'mcpServers',
  'variables',
  'registries',
  'checkout',
  'copyFiles',
]);

/** `planned` gains the loop if it is to be added. */
export function planLoop(
  context: Context,
  moving: MovingLoop,
  usable: ReadonlyMap<string, Account>,
  planned: LoopConfig[],
): Step {
  const { ledger, loops, clock } = context;
  const loop = checkLoop(parseSettings(LoopConfig, moving.entry, ''), clock.now());
  const { id, kind } = loop;
  const own = loops.get(id);
  if (own) return { item: present(moving.name, isDeepStrictEqual(storedForm(own), storedForm(loop))) };

  refuseTakenId([...loops.all(), ...planned], id);
  const accounts = everyAccount(loop).map((use) => use.id);
  const missing = accounts.find((account) => !usable.has(account));
  if (missing)
    fail('invalid', t('Its account “{{id}}” is not among those that can be carried over.', { id: missing }));
  const problem = accountProblem(
    { ...ledger, accounts: { ...ledger.accounts, typeOf: (one) => usable.get(one)?.type } },
    loop,
  );
  if (problem) throw new ProblemError({ ...problem, path: undefined });
  const fits = moving.instructions === '' || instructionsFit(context, id, moving.instructions);
  planned.push(loop);

  const isCustom = kind === 'custom';
  const notes = [
    loop.schedule !== '' && scheduleInWords(loop.schedule),
    accounts.length > 0 && t('It uses {{names}}.', { names: series([...new Set(accounts)]) }),
    ...moving.notes,
    !fits && t('It has other instructions here already, which stay.'),
    isCustom && t('It cannot run until you have accepted it in Loops.'),
  ].filter((note) => note !== false);
  const becomes = t('The loop {{id}} ({{kind}}), paused', { id, kind: t(kindNamed(kind).name) });
  return {
    item: added({ name: moving.name, notes }, becomes, commandsIn(fieldsOf(kind), loop.settings)),
    loop,
    instructions: fits && moving.instructions ? { loop: id, text: moving.instructions } : undefined,
    write() {
      ledger.pauses.put({ scope: id });
      if (isCustom) ledger.imports.put({ loop: id });
    },
  };
}

function commandsIn(fields: readonly Field[], settings: Settings): string[] {
  return fields.flatMap(({ key, kind, label, fields: inner }) => {
    const value = settings[key];
    if (inner) return Entries.parse(value).flatMap((entry) => commandsIn(inner, entry));
    if (value === undefined || !(kind === 'command' || REACH.has(key))) return [];
    return `${t(label)}: ${typeof value === 'string' ? value : JSON.stringify(value)}`;
  });
}
