import { z } from 'zod';
import { Id, Reference, Settings } from '../basics.ts';
import { Field } from '../fields.ts';
import { GuideStep, OAuthClient, ProviderName } from '../oauth.ts';
import { Done, method, Nothing } from '../protocol/rpc.ts';
import { TypedSecret } from '../secret-fields.ts';

/** A provider, with the owner's client for it once that has been entered. */
export const ProviderView = z.object({
  provider: ProviderName,
  name: z.string(),
  guide: z.array(GuideStep),
  fields: z.array(Field),
  secretLabel: z.string().optional(),
  settings: Settings.optional(),
});
export type ProviderView = z.infer<typeof ProviderView>;

export const SignInRequest = z.object({
  /** New accounts, which will share the sign-in. */
  add: z
    .array(z.object({ id: Id, type: Reference, settings: Settings }))
    .max(10)
    .default([]),
  /** An account to sign in again, with all that share its sign-in. `settings` replace its own. */
  again: z.object({ id: Reference, settings: Settings.optional() }).optional(),
});
export type SignInRequest = z.infer<typeof SignInRequest>;

export const StartedSignIn = z.object({
  id: z.string(),
  /** For the caller to open in the system's browser. */
  url: z.string(),
  /** What to send to an administrator if the organisation blocks consent, a `forbidden` problem. */
  adminRequest: z.string().optional(),
});
export type StartedSignIn = z.infer<typeof StartedSignIn>;

export const FinishedSignIn = z.object({ address: z.string(), accounts: z.array(z.string()) });
export type FinishedSignIn = z.infer<typeof FinishedSignIn>;

const ById = z.object({ id: Reference });

export const signInCalls = {
  'signIn.providers': method(Nothing, z.array(ProviderView)),
  /** For sign-ins from now on. Without `secret` the stored one stays, if the id and addresses do. */
  'signIn.setClient': method(OAuthClient.extend({ secret: TypedSecret.optional() }), ProviderView),
  /** Stores nothing until the owner has agreed in the browser. Ends any sign-in that is still waiting. */
  'signIn.start': method(SignInRequest, StartedSignIn),
  /** Answers once the accounts are saved, or throws why they were not. */
  'signIn.wait': method(ById, FinishedSignIn),
  'signIn.cancel': method(ById, Done),
};
