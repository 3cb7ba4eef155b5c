import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { InvalidArgumentError, Option } from 'commander';
import { z } from 'zod';
import { DAY, HOUR, instant, MINUTE, SECOND } from '../core/basics.ts';
import { fail, type ProblemKind } from '../core/problem.ts';
import { parseAssignment, type Assignment } from '../core/settings-text.ts';
import { nearMiss } from '../core/text/near-miss.ts';

const UNITS: Readonly<Record<string, number>> = { s: SECOND, m: MINUTE, h: HOUR, d: DAY, w: 7 * DAY };
const ISO_TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)?))?$/;

/** For an option that may be repeated. An empty value adds nothing, so it clears the list. */
export function collect(value: string, earlier: string[] = []): string[] {
  return [...new Set([...earlier, ...value.split(',').flatMap((part) => part.trim() || [])])];
}

/** For an option that may be repeated, and whose values may hold commas. */
export function append(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function collectAssignment(text: string, earlier: Assignment[] = []): Assignment[] {
  return [...earlier, parseAssignment(text)];
}

export function setOption(description: string): Option {
  return new Option('--set <key=value>', description).argParser(collectAssignment);
}

export function noWaitOption(what = 'run'): Option {
  return new Option('--no-wait', `answer as soon as the ${what} is queued`);
}

export function wholeNumber(most: number): (text: string) => number {
  return (text) => {
    if (/^[1-9]\d*$/.test(text) && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from 1 to ${most}.`);
  };
}

/** An ISO 8601 date or time. Without an offset it is in this computer's zone. */
export function parseInstant(text: string): string {
  const [, date, time = '00:00'] = ISO_TIME.exec(text.trim()) ?? [];
  const parsed = Date.parse(`${date}T${time}`);
  if (z.iso.date().safeParse(date).success && !Number.isNaN(parsed)) return instant(parsed);
  throw new InvalidArgumentError('Give a time such as 2027-03-01, 2027-03-01T09:30 or 2027-03-01T09:30:00Z.');
}

/** Milliseconds, from text such as `90m` or `1h30m`. */
export function parseDuration(text: string): number {
  const parts = /^(?:\d{1,4}(?:\.\d+)?[smhdw] ?){1,5}$/.test(text) ? text.matchAll(/([\d.]+)(\w)/g) : [];
  const total = [...parts].reduce((sum, [, count, unit = '']) => sum + Number(count) * (UNITS[unit] ?? 0), 0);
  if (total > 0) return total;
  throw new InvalidArgumentError('Give a length of time such as 45m, 2h or 3d.');
}

/** A shell leaves the tilde in `path=~/code` alone. */
export function absolutePath(path: string): string {
  return resolve(path.replace(/^~(?=\/|$)/, () => homedir()));
}

/** The entry with this name, or a problem that says which names there are. */
export function pick<Entry>(
  entries: readonly Entry[],
  nameOf: (entry: Entry) => string,
  wanted: { name: string; what: string; otherwise: ProblemKind },
): Entry {
  const found = entries.find((entry) => nameOf(entry) === wanted.name);
  if (found) return found;
  const names = entries.map(nameOf);
  const meant = nearMiss(wanted.name, names);
  const known = names.length > 0 ? `Choose one of these: ${names.join(', ')}.` : 'Add one first.';
  return fail(wanted.otherwise, `There is no ${wanted.what} named “${wanted.name}”.`, {
    fix: meant ? `Did you mean ${meant}?` : known,
  });
}
