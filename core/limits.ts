import { z } from 'zod';
import { t } from './i18n/index.ts';
import { fail } from './problem.ts';

/** How much a value may hold, counting every name and every value at any depth. */
export interface Room {
  readonly characters: number;
  readonly values: number;
}

/** A call of the API by any transport, and one loop's entry in `loops.json`. */
export const CALL_ROOM: Room = { characters: 4_000_000, values: 50_000 };
/** A call between main and a worker, which may list all that a loop has found. */
export const WORKER_ROOM: Room = { characters: 100_000_000, values: 2_000_000 };
/** Far below the depth at which a recursive parser runs out of stack. */
export const DEEPEST = 64;

/**
 * Refuses a value before a schema sees it: zod checks a list's length only after each of its entries, and
 * recurses. This stops at the first thing that is too much, so it also ends on a value that holds itself.
 */
export function requireRoom(input: unknown, room: Room): void {
  let { characters, values } = room;

  function measure(value: unknown, depth: number): void {
    if (--values < 0) refuseValues(room.values);
    if (typeof value === 'string') characters -= value.length;
    if (characters < 0) refuseText();
    if (typeof value !== 'object' || value === null) return;
    if (depth === DEEPEST) refuseDepth();
    if (Array.isArray(value)) {
      for (const inner of value) measure(inner, depth + 1);
      return;
    }
    for (const name of Object.keys(value)) {
      characters -= name.length;
      measure(Reflect.get(value, name), depth + 1);
    }
  }

  measure(input, 0);
}

export function refuseText(): never {
  return fail('invalid', t('That is too much text to send at once.'), {
    fix: t('Shorten it, or send it in parts.'),
  });
}

export function refuseValues(limit: number): never {
  return fail('invalid', t('This holds more than {{limit}} values.', { limit }), {
    fix: t('Shorten its longest list.'),
  });
}

export function refuseDepth(): never {
  return fail('invalid', t('This is nested more than {{limit}} levels deep.', { limit: DEEPEST }), {
    fix: t('Take out the brackets that are not needed.'),
  });
}

/** For a map what `max` is for a list. */
export function mostEntries(most: number): z.core.$ZodCheck<object> {
  return z.refine<object>((map) => Object.keys(map).length <= most, {
    error: () => t('Give at most {{limit}}.', { limit: most }),
    params: { most },
  });
}

/** For a `max` with no message of its own. Zod's are English, and are written for programmers. */
export function tooBigMessage(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code !== 'too_big') return undefined;
  const limit = Number(issue.maximum);
  if (issue.origin === 'string') return t('Use at most {{limit}} characters.', { limit });
  if (issue.origin === 'array') return t('Give at most {{limit}}.', { limit });
  return t('Enter {{limit}} or less.', { limit });
}
