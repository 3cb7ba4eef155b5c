import { CONNECTORS } from '../../connectors/catalog.ts';
import type { Capability } from '../../core/capabilities/names.ts';
import type { Account } from '../../core/connector.ts';
import { t } from '../../core/i18n/index.ts';
import type { ConnectorManifest } from '../../core/manifests.ts';
import { fail } from '../../core/problem.ts';
import type { AccountRow } from '../ledger/accounts.ts';
import type { Ledger } from '../ledger/index.ts';

const MOST_ACCOUNTS = 1000;

export function connectorNamed(type: string): ConnectorManifest {
  return (
    CONNECTORS.find((connector) => connector.type === type) ??
    fail('invalid', t('There is no account type named “{{type}}”.', { type }), {
      fix: t('Use one of: {{names}}.', { names: CONNECTORS.map((connector) => connector.type).join(', ') }),
      path: 'type',
    })
  );
}

/** Undefined when there is no such account. */
export function connectorOf(ledger: Ledger, account: string): ConnectorManifest | undefined {
  const type = ledger.accounts.typeOf(account);
  return CONNECTORS.find((connector) => connector.type === type);
}

export function hasCapability(ledger: Ledger, account: string, capability: Capability): boolean {
  return connectorOf(ledger, account)?.capabilities.includes(capability) ?? false;
}

export function accountNamed(ledger: Ledger, id: string): AccountRow {
  return (
    ledger.accounts.get(id) ??
    fail('not-found', t('There is no account named “{{id}}”.', { id }), {
      fix: t('Add it in Connectors, or choose another.'),
    })
  );
}

/** For a new account, which needs an id of its own and room beside the others. */
export function requireFreeId(taken: readonly Account[], id: string): void {
  const ids = new Set(taken.map((account) => account.id.toLowerCase()));
  if (ids.size >= MOST_ACCOUNTS) {
    fail('invalid', t('Loop X keeps up to {{limit}} accounts.', { limit: MOST_ACCOUNTS }), {
      fix: t('Remove one that you no longer need.'),
    });
  }
  if (!ids.has(id.toLowerCase())) return;
  fail('conflict', t('There is already an account named “{{id}}”.', { id }), {
    fix: t('Choose another id.'),
    path: 'id',
  });
}

/** The accounts for a grant, each once. */
export function accountsNamed(ledger: Ledger, ids: readonly string[]): Account[] {
  return [...new Set(ids)].map((id) => {
    const { type, settings } = accountNamed(ledger, id);
    return { id, type, settings };
  });
}

/** The name of an account's secret in the vault. */
export function secretOf(account: string): string {
  return `account/${account}`;
}
