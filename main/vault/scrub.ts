import type { z } from 'zod';
import { redact, redactKnown } from '../../core/text/secrets.ts';
import type { Vault } from './vault.ts';

/** A copy with secrets masked in every string, for data on its way to the ledger or a client. */
export function scrub<Value>(
  schema: z.ZodType<Value>,
  value: Value,
  known: readonly string[],
  mask: typeof redactKnown = redact,
): Value {
  if (value === undefined) return value;
  const masked = JSON.stringify(value, (_key, part: unknown) =>
    typeof part === 'string' ? mask(part, known) : part,
  );
  return schema.parse(JSON.parse(masked));
}

/** For outside content, which may quote any stored secret. What only looks like one stays, as it may be the subject. */
export async function withoutStored<Value>(
  vault: Vault,
  schema: z.ZodType<Value>,
  value: Value,
): Promise<Value> {
  if (vault.state() !== 'locked') await vault.openAll();
  return scrub(schema, value, vault.known(), redactKnown);
}
