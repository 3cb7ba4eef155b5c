import type { Figure } from '../measure.ts';

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? NaN) + (sorted[Math.ceil(middle)] ?? NaN)) / 2;
}

/** Tells whoever is watching what a figure rests on. */
export function note(what: string, samples: readonly number[], unit: string): void {
  process.stderr.write(`  ${what}: ${samples.map((sample) => sample.toFixed(1)).join(', ')} ${unit}\n`);
}

export interface Samples {
  readonly loopX: readonly number[];
  readonly empty: readonly number[];
}

/** The ratio of the medians. */
export function ratio(name: string, { loopX, empty }: Samples, unit: string, goal: number): Figure {
  note(name, loopX, unit);
  note('  the empty app', empty, unit);
  return { name, value: median(loopX) / median(empty), goal };
}
