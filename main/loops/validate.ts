import { isDeepStrictEqual } from 'node:util';
import { AGENTS } from '../../core/agents.ts';
import type { Settings } from '../../core/basics.ts';
import { nameCapabilities } from '../../core/capabilities/names.ts';
import type { Field } from '../../core/fields.ts';
import { t } from '../../core/i18n/index.ts';
import { LoopConfig } from '../../core/loop-config.ts';
import type { Problem } from '../../core/problem.ts';
import { fail } from '../../core/problem.ts';
import { checkTiming } from '../../core/schedule.ts';
import { connectorOf, hasCapability } from '../accounts/registry.ts';
import { botAccountProblem, isBot } from '../bots/bot.ts';
import { awaitsAcceptance } from '../custom/unaccepted.ts';
import type { Ledger } from '../ledger/index.ts';
import { parseSettings } from '../parse-settings.ts';
import { Entries, everyAccount, fieldsOf, listedKind, manifestOf, type AccountUse } from './kinds.ts';

/** Checks all that does not depend on accounts, and returns the loop with only the settings that are set. */
export function checkLoop(loop: LoopConfig, now: number): LoopConfig {
  const { settings: schema, defaultSchedule } = listedKind(loop.kind);
  const settings = withoutDefaults(fieldsOf(loop.kind), parseSettings(schema, loop.settings, 'settings'));
  const { mode: most, needs, accepts = [] } = manifestOf({ kind: loop.kind, settings });
  if (loop.use.length > 0 && needs.length + accepts.length === 0)
    fail('invalid', t('With these settings the loop reads no account.'), {
      fix: t('Leave it empty.'),
      path: 'use',
    });
  // A search account does the searching, so the agent need not.
  const mode = most === 'research' && accepts.includes('search') && loop.use.length > 0 ? 'sealed' : most;
  if (defaultSchedule) checkTiming(loop, now);
  else if (loop.schedule)
    fail('invalid', t('This kind of loop has no schedule.'), { fix: t('Leave it empty.'), path: 'schedule' });
  for (const path of ['agent', 'fallbackAgent'] as const) {
    const agent = loop[path];
    if (!agent || !mode || AGENTS[agent].modes.includes(mode)) continue;
    fail(
      'invalid',
      t('{{agent}} cannot enforce the limits that this loop needs.', { agent: AGENTS[agent].title }),
      {
        fix: t('Choose another agent.'),
        path,
      },
    );
  }
  if (loop.fallbackAgent === loop.agent) {
    fail('invalid', t('The fallback agent is the loop’s own agent.'), {
      fix: t('Choose the other one, or none.'),
      path: 'fallbackAgent',
    });
  }
  return {
    ...loop,
    use: [...new Set(loop.use)],
    notify: [...new Set(loop.notify)],
    settings,
  };
}

/** Why no run of the loop may start, by schedule, by hand or as a rehearsal. */
export function loopProblem(ledger: Ledger, loop: LoopConfig): Problem | undefined {
  if (!awaitsAcceptance(ledger, loop)) return accountProblem(ledger, loop);
  return {
    kind: 'refused',
    message: t('This loop was imported, and you have not accepted its commands and permissions.'),
    fix: t('Read them in Loops, or with “loopx loop accept {{id}}”.', { id: loop.id }),
  };
}

/** Why the loop cannot run with the accounts that there are now. */
export function accountProblem(ledger: Ledger, loop: LoopConfig): Problem | undefined {
  const wrong = wrongAccount(ledger, everyAccount(loop)) ?? (isBot(loop) && botAccountProblem(ledger, loop));
  if (wrong) return wrong;
  const unmet = manifestOf(loop).needs.find(
    (need) => !loop.use.some((id) => hasCapability(ledger, id, need)),
  );
  return (
    unmet && {
      kind: 'invalid',
      message: t('This loop needs an account that offers “{{capability}}”.', {
        capability: nameCapabilities(unmet),
      }),
      fix: t('Add one in Connectors and let the loop use it.'),
      path: 'use',
    }
  );
}

export function wrongAccount(ledger: Ledger, uses: readonly AccountUse[]): Problem | undefined {
  for (const { id, path, needs } of uses) {
    const connector = connectorOf(ledger, id);
    if (!connector) {
      const message = t('There is no account named “{{id}}”.', { id });
      return { kind: 'invalid', message, fix: t('Add it in Connectors, or choose another.'), path };
    }
    if (needs.length > 0 && !needs.some((need) => connector.capabilities.includes(need))) {
      const message = t('The account “{{id}}” does not offer “{{capability}}”.', {
        id,
        capability: nameCapabilities(...needs),
      });
      return { kind: 'invalid', message, fix: t('Choose an account that does.'), path };
    }
  }
  return undefined;
}

/** The loop as `loops.json` holds it. Defaults are left out, so that better ones reach it later. */
export function storedForm(loop: LoopConfig): Settings {
  const { id, kind, schedule } = loop;
  const defaults: Settings = LoopConfig.parse({ id, kind, schedule });
  const own = Object.entries(loop).filter(
    ([key, value]) => value !== '' && !isDeepStrictEqual(value, defaults[key]),
  );
  return { id, kind, schedule, ...Object.fromEntries(own) };
}

function withoutDefaults(fields: readonly Field[], settings: Settings): Settings {
  const own = fields
    .filter((field) => !isDeepStrictEqual(settings[field.key], field.default))
    .map(({ key, fields: inner }): [string, unknown] => [
      key,
      inner ? Entries.parse(settings[key]).map((entry) => withoutDefaults(inner, entry)) : settings[key],
    ]);
  return Object.fromEntries(own);
}
