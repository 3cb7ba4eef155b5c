import { isDeepStrictEqual } from 'node:util';
import type { z } from 'zod';
import { Id } from '../../core/basics.ts';
import type { Account } from '../../core/connector.ts';
import { describeFields } from '../../core/fields.ts';
import { t } from '../../core/i18n/index.ts';
import { PROVIDERS } from '../../core/oauth.ts';
import { addressOf } from '../accounts/draft.ts';
import { connectorNamed, requireFreeId, secretOf } from '../accounts/registry.ts';
import type { Context } from '../context.ts';
import { secretOfClient } from '../oauth/clients.ts';
import { signInOf } from '../oauth/sign-ins.ts';
import { parseSettings } from '../parse-settings.ts';
import type { MovingAccount, MovingClient } from './belongings.ts';
import { added, present, type Step } from './step.ts';

/** `usable` gains the account if loops that move in may use it. */
export function planAccount(context: Context, moving: MovingAccount, usable: Map<string, Account>): Step {
  const { ledger } = context;
  const { name, type } = moving;
  const connector = connectorNamed(type);
  const id = parseSettings(Id, moving.id, 'id');
  const account = { id, type, settings: parseSettings(connector.settings, moving.settings, '') };
  const stored = ledger.accounts.get(id);
  // Any other account of that name is somewhere else, and must get neither the loops nor the secret.
  const isHere =
    stored?.type === type && addressOf(type, stored.settings) === addressOf(type, account.settings);
  requireFreeId([...(isHere ? [] : ledger.accounts.all()), ...usable.values()], id);
  usable.set(id, account);

  const access = accessOf(context, moving);
  if (isHere) return { item: present(name, isDeepStrictEqual(stored.settings, account.settings)), ...access };
  const { url, path } = account.settings;
  const becomes = t('The account {{id}} ({{type}})', { id, type: t(connector.name) });
  const place = [url, path].filter((value) => typeof value === 'string');
  return {
    item: added({ name, notes: [...place, ...moving.notes] }, becomes),
    write: () => ledger.accounts.put(account),
    ...access,
  };
}

function accessOf(context: Context, { id, type, secret: typed, address }: MovingAccount): Partial<Step> {
  const { oauth, secret } = connectorNamed(type);
  const signIn = (how: string): Step['signIn'] => ({ name: id, account: id, how });
  if (oauth && !signInOf(context, id)) {
    return {
      signIn: signIn(address ? t('Sign in as {{address}}.', { address }) : t('Sign in through the browser.')),
    };
  }
  if (!secret || context.vault.has(secretOf(id))) return {};
  return {
    signIn: signIn(t('Enter “{{name}}” again.', { name: t(secret.label) })),
    secret: offer(secretOf(id), secret.schema, typed),
  };
}

/** A client is of no use without its secret, so one that has a secret moves in only together with it. */
export function planClient({ ledger }: Context, { provider, ...moving }: MovingClient): Step {
  const { name: title, settings: schema, secret } = PROVIDERS[provider];
  const name = t('Your client for signing in with {{name}}', { name: title });
  const client = { provider, settings: parseSettings(schema, moving.settings, '') };
  const stored = ledger.oauthClients.get(provider);
  if (stored) return { item: present(name, isDeepStrictEqual(stored, client)) };

  const write = (): void => void ledger.oauthClients.put(client);
  const clientId = String(client.settings.clientId);
  if (!secret) {
    const addresses = describeFields(schema)
      .filter(({ kind, key, default: usual }) => kind === 'url' && client.settings[key] !== usual)
      .map(({ key, label }) => `${t(label)}: ${String(client.settings[key])}`);
    return { item: added({ name, notes: [] }, clientId, addresses), write };
  }
  const offered = offer(secretOfClient(client), secret.schema, moving.secret);
  const notes = [t('It moves in only together with its secret.')];
  return {
    item: offered ? added({ name, notes }, clientId) : { name, outcome: 'left-out', notes, commands: [] },
    signIn: {
      name,
      how: t('Enter the client {{id}} and its secret at your first sign-in.', { id: clientId }),
    },
    secret: offered && { ...offered, write },
  };
}

function offer(name: string, schema: z.ZodType<string>, typed: string | undefined): Step['secret'] {
  const value = typed && schema.safeParse(typed).data;
  return value ? { name, value } : undefined;
}
