import type { z } from 'zod';
import { redact } from '../../core/text/secrets.ts';

/** A copy with secrets masked in every string, for data on its way to the ledger or a client. */
export function scrub<Value>(
  schema: z.ZodType<Value>,
  value: Value,
  known: readonly string[],
  mask = redact,
): Value {
  if (value === undefined) return value;
  const masked = JSON.stringify(value, (_key, part: unknown) =>
    typeof part === 'string' ? mask(part, known) : part,
  );
  return schema.parse(JSON.parse(masked));
}
