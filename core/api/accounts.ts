import { z } from 'zod';
import { Id, Instant, Reference, Settings } from '../basics.ts';
import { Project } from '../capabilities/issues.ts';
import { Capability } from '../capabilities/names.ts';
import { Account, AccountTest, PartHealth, Peek } from '../connector.ts';
import { EffectStatus } from '../effects.ts';
import { Field } from '../fields.ts';
import { ProviderName } from '../oauth.ts';
import { Problem } from '../problem.ts';
import { Done, method, Nothing } from '../protocol/rpc.ts';
import { TypedSecret } from '../secret-fields.ts';

export const AccountType = z.object({
  type: z.string(),
  name: z.string(),
  summary: z.string(),
  capabilities: z.array(Capability),
  fields: z.array(Field),
  secretLabel: z.string().optional(),
  /** An optional second value, given on the secret's second line. */
  secondSecretLabel: z.string().optional(),
  /** For a second value that is no signing key. */
  secondSecretHelp: z.string().optional(),
  guide: z.array(z.string()),
  /** A text that the guide has the owner paste into the service. */
  template: z.object({ copyLabel: z.string(), text: z.string() }).optional(),
  /** It signs in through the browser, so `signIn.start` adds it. */
  provider: ProviderName.optional(),
  protection: z.string().optional(),
});
export type AccountType = z.infer<typeof AccountType>;

export const AccountView = Account.extend({
  capabilities: z.array(Capability),
  hasSecret: z.boolean(),
  signIn: z
    .object({ address: z.string(), sharedWith: z.array(z.string()), problem: Problem.optional() })
    .optional(),
  lastTest: AccountTest.extend({ at: Instant }).optional(),
  parts: z.array(PartHealth).default([]),
  /** Ids of the loops that read from it or notify through it. */
  usedBy: z.array(z.string()),
});
export type AccountView = z.infer<typeof AccountView>;

const ById = z.object({ id: Reference });

/** Without `secret`, the stored one stays, unless the account's address changed. */
const AccountDraft = z.object({
  id: Id,
  type: Reference,
  settings: Settings,
  secret: TypedSecret.optional(),
});

export const accountCalls = {
  'account.types': method(Nothing, z.array(AccountType)),
  'account.list': method(Nothing, z.array(AccountView)),
  'account.add': method(AccountDraft, AccountView),
  'account.update': method(AccountDraft, AccountView),
  /** Tests a form's values and stores nothing. */
  'account.try': method(AccountDraft, AccountTest),
  'account.test': method(ById, AccountTest),
  /** Refuses, naming the loops that use it, unless `force` is set. */
  'account.remove': method(ById.extend({ force: z.boolean().optional() }), Done),
  'account.peek': method(ById.extend({ from: Reference.optional(), to: Reference.optional() }), Peek),
  /** Peeks with a form's values and stores nothing. */
  'account.tryPeek': method(AccountDraft, Peek),
  'account.projects': method(ById.extend({ search: Reference.optional() }), z.array(Project)),
  /** Sends through the outbox, and answers after the first try. */
  notify: method(
    z.object({ account: Reference, text: z.string().min(1).max(20_000) }),
    z.object({ status: EffectStatus, problem: Problem.optional() }),
  ),
};
