import type { Database } from 'better-sqlite3';
import { z } from 'zod';
import { Instant } from '../../core/basics.ts';
import { Account, AccountTest, PartHealth } from '../../core/connector.ts';
import { keyed, type Keyed } from './documents.ts';

const AccountRow = Account.extend({
  lastTest: AccountTest.extend({ at: Instant }).optional(),
  parts: z.array(PartHealth).optional(),
});
export type AccountRow = z.infer<typeof AccountRow>;

export interface AccountsTable extends Keyed<AccountRow> {
  /** For the policy, which asks often. A whole account may hold thousands of feeds. */
  typeOf(id: string): string | undefined;
}

export function accountsTable(db: Database): AccountsTable {
  const type = db.prepare<[string], string>("SELECT doc ->> 'type' FROM accounts WHERE id = ?").pluck();
  return { ...keyed(db, 'accounts', 'id', AccountRow), typeOf: (id) => type.get(id) };
}
