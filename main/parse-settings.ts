import type { z } from 'zod';
import { phrase, series, t } from '../core/i18n/index.ts';
import { tooBigMessage } from '../core/limits.ts';
import { fail } from '../core/problem.ts';

/** Parses what the owner typed, or fails with the first wrong place below `at` and its fix. */
export function parseSettings<Schema extends z.ZodType>(
  schema: Schema,
  input: unknown,
  at: string,
): z.output<Schema> {
  const result = schema.safeParse(input, { reportInput: true, error: plainMessage });
  if (result.success) return result.data;
  // A misspelt name is reported before the missing value that it causes.
  const { issues } = result.error;
  const issue = issues.find(({ code }) => code === 'unrecognized_keys') ?? issues[0];
  if (!issue) return fail('invalid', result.error.message, { path: at });

  const steps = [at, ...issue.path.map(String)].filter(Boolean);
  const path = steps.join('.');
  const name = steps.at(-1) ?? '';
  if (issue.code === 'unrecognized_keys') {
    const [key = ''] = issue.keys;
    return fail('invalid', t('There is no setting named “{{name}}”.', { name: key }), {
      fix: t('Check its spelling, or remove it.'),
      path: [...steps, key].join('.'),
    });
  }
  if (issue.code === 'invalid_type' && issue.input === undefined) {
    return fail('invalid', t('“{{name}}” is missing.', { name }), { fix: t('Give it a value.'), path });
  }
  if (issue.code === 'invalid_value') {
    return fail('invalid', t('“{{name}}” cannot have this value.', { name }), {
      fix: t('Use one of: {{names}}.', { names: series(issue.values.map(String)) }),
      path,
    });
  }
  return fail('invalid', /[.?。？]$/.test(issue.message) ? issue.message : `${issue.message}.`, { path });
}

/** For a rule with no message of its own. Zod's are English, and are written for programmers. */
function plainMessage(issue: z.core.$ZodRawIssue): string {
  const tooBig = tooBigMessage(issue);
  if (tooBig) return tooBig;
  if (issue.code === 'too_small') {
    const limit = Number(issue.minimum);
    if (issue.origin === 'array') return t('Give at least {{limit}}.', { limit });
    if (issue.origin === 'string') {
      return limit > 1 ? t('Use at least {{limit}} characters.', { limit }) : t('Fill this in.');
    }
    return issue.inclusive
      ? t('Enter {{limit}} or more.', { limit })
      : t('Enter more than {{limit}}.', { limit });
  }
  if (issue.code !== 'invalid_type') return t('This is not in the right form.');
  return t(WANTED[issue.expected] ?? phrase('This is not in the right form.'));
}

const WANTED: Readonly<Record<string, string>> = {
  int: phrase('Enter a whole number.'),
  number: phrase('Enter a number.'),
  string: phrase('Give text, in quotation marks.'),
  boolean: phrase('Give true or false.'),
  array: phrase('Give a list, in square brackets.'),
  object: phrase('Give names with their values, in curly brackets.'),
};
