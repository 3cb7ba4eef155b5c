import type { Settings } from '../../core/basics.ts';
import type { Account } from '../../core/connector.ts';
import { describeFields } from '../../core/fields.ts';
import { t } from '../../core/i18n/index.ts';
import { fail } from '../../core/problem.ts';
import type { Context } from '../context.ts';
import { parseSettings } from '../parse-settings.ts';
import { connectorNamed, secretOf } from './registry.ts';

export interface Draft extends Account {
  readonly secret?: string | undefined;
}

/** Like `checkDraft`, for what the owner typed or pasted, which may be in a format such as OPML. */
export async function checkTyped(context: Context, draft: Draft): Promise<ReturnType<typeof checkDraft>> {
  const reader = await connectorNamed(draft.type).readerFor?.(draft.settings);
  const settings = reader ? parseSettings(reader, draft.settings, 'settings') : draft.settings;
  return checkDraft(context, { ...draft, settings });
}

/** Checks a form's values. `secret` is absent when the account needs none, or keeps its stored one. */
export function checkDraft(
  { ledger, vault }: Context,
  { id, type, settings, secret }: Draft,
): { account: Account; secret?: string } {
  const connector = connectorNamed(type);
  const account = { id, type, settings: parseSettings(connector.settings, settings, 'settings') };
  if (connector.oauth) requireSignIn(ledger.accounts.get(id), account);
  if (!connector.secret) {
    if (secret)
      fail('invalid', t('This type of account has no secret.'), { fix: t('Leave it out.'), path: 'secret' });
    return { account };
  }
  if (secret) return { account, secret: parseSettings(connector.secret.schema, secret, 'secret') };

  const label = t(connector.secret.label);
  const stored = ledger.accounts.get(id);
  if (stored?.type !== type || !vault.has(secretOf(id))) {
    fail('invalid', t('“{{name}}” is missing.', { name: label }), {
      fix: t('Give it a value.'),
      path: 'secret',
    });
  }
  // Otherwise anything that can call the API could have a stored token sent to a host of its choice.
  if (addressOf(type, stored.settings) !== addressOf(type, account.settings)) {
    fail('invalid', t('The address has changed, and a stored secret is never sent to a new address.'), {
      fix: t('Enter “{{name}}” again.', { name: label }),
      path: 'secret',
    });
  }
  return { account };
}

/** Only the owner's consent in the browser makes such an account, or lets its tokens go to a new address. */
function requireSignIn(stored: Account | undefined, { type, settings }: Account): void {
  if (stored?.type !== type) {
    fail('invalid', t('This type of account is added by signing in through the browser.'), {
      fix: t('Add it in Connectors, or with “loopx account add”.'),
      path: 'type',
    });
  }
  if (addressOf(type, stored.settings) !== addressOf(type, settings)) {
    fail('invalid', t('The address has changed, and a stored sign-in is never sent to a new address.'), {
      fix: t('Sign in again with the new address.'),
      path: 'settings',
    });
  }
}

export function addressOf(type: string, settings: Settings): string {
  const addresses = describeFields(connectorNamed(type).settings).filter(({ kind }) => kind === 'url');
  return JSON.stringify(addresses.map(({ key }) => settings[key]));
}
