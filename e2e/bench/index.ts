// Runs each file in measures/ in turn, or only those named. A missed goal is reported, and is no failure.
// A measure that cannot be taken is one, and the others are still reported.
import { readdir } from 'node:fs/promises';
import { inspect, parseArgs } from 'node:util';
import { table } from '../../cli/text/layout.ts';
import startDisplays from '../harness/displays.ts';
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
const stopDisplays = await startDisplays({ workers: 1 });
process.once('exit', stopDisplays);
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit(1));
// Standard output is for the result alone, whatever a measure or its libraries print.
const print = process.stdout.write.bind(process.stdout);
process.stdout.write = process.stderr.write.bind(process.stderr);

for (const name of positionals.length > 0 ? positionals : known) {
  process.stderr.write(`Measuring ${name}…\n`);
  try {
    const { measure }: { measure: Measure } = await import(new URL(`${name}.ts`, folder).href);
    figures.push(...(await measure()));
  } catch (error) {
    process.stderr.write(`${name} could not be measured. ${inspect(error)}\n`);
    process.exitCode = 1;
  }
}
stopDisplays();

const results = figures.map(({ name, value, goal }) => ({
  name,
  value: Number(value.toFixed(3)),
  goal,
  met: value <= goal,
}));
const rows = results.map(({ name, value, goal, met }) => [name, `${value}`, `≤ ${goal}`, met ? 'yes' : 'no']);
print(
  `${values.json ? JSON.stringify(results, null, 2) : table(['measure', 'value', 'goal', 'met'], rows)}\n`,
);
