import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Outcome } from '../core/runs.ts';

test('every outcome has a colour in the charts, where one without is drawn black', () => {
  const tokens = readFileSync(join(import.meta.dirname, '../renderer/styles/tokens.css'), 'utf8');
  expect(Outcome.options.filter((outcome) => !tokens.includes(`--chart-${outcome}:`))).toEqual([]);
});
