// Runs each file in measures/ in turn, or only those named. A missed goal is reported, and is no failure.
import { readdir } from 'node:fs/promises';
import { parseArgs } from 'node:util';
import { table } from '../../cli/text/layout.ts';
import type { Figure, Measure } from './measure.ts';

const { values, positionals } = parseArgs({ options: { json: { type: 'boolean' } }, allowPositionals: true });
const folder = new URL('measures/', import.meta.url);
const known = (await readdir(folder))
  .filter((file) => file.endsWith('.ts'))
  .map((file) => file.slice(0, -3))
  .toSorted();
const unknown = positionals.find((name) => !known.includes(name));
if (unknown) {
  process.stderr.write(`There is no measure named “${unknown}”. Choose from: ${known.join(', ')}.\n`);
  process.exit(2);
}

const figures: Figure[] = [];
for (const name of positionals.length > 0 ? positionals : known) {
  process.stderr.write(`Measuring ${name}…\n`);
  const { measure }: { measure: Measure } = await import(new URL(`${name}.ts`, folder).href);
  figures.push(...(await measure()));
}

const results = figures.map(({ name, value, goal }) => ({
  name,
  value: Number(value.toFixed(2)),
  goal,
  met: value <= goal,
}));
const rows = results.map(({ name, value, goal, met }) => [name, `${value}`, `≤ ${goal}`, met ? 'yes' : 'no']);
process.stdout.write(
  `${values.json ? JSON.stringify(results, null, 2) : table(['measure', 'value', 'goal', 'met'], rows)}\n`,
);
