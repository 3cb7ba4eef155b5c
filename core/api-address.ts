import type { z } from 'zod';
import { field } from './fields.ts';
import { phrase } from './i18n/index.ts';
import { ApiAddress } from './secret-fields.ts';

/** Where a hosted service's API is. The account's token goes there, so never unencrypted over a network. */
export function apiAddress(usual: string): z.ZodType<string> {
  return field(ApiAddress.default(usual), {
    kind: 'url',
    label: phrase('API address'),
    help: phrase('Change it only if your organisation reaches the service at another address.'),
    advanced: true,
  });
}
