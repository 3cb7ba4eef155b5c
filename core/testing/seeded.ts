import * as fc from 'fast-check';

/**
 * The options of every property. The seed is fixed, so a run repeats, and fast-check prints it with a failure.
 * `PROPERTY_SEED=7 PROPERTY_EFFORT=100` tries other cases, and a hundred times as many.
 */
export function seeded(cases = 100) {
  const { PROPERTY_SEED = '1', PROPERTY_EFFORT = '1' } = process.env;
  if (!/^-?\d+ [1-9]\d*$/.test(`${PROPERTY_SEED} ${PROPERTY_EFFORT}`))
    throw new Error('PROPERTY_SEED and PROPERTY_EFFORT must be whole numbers, and the effort at least 1.');
  return { seed: Number(PROPERTY_SEED), numRuns: cases * Number(PROPERTY_EFFORT) };
}

export const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 });

export const seldom = (arbitrary) =>
  fc.oneof({ weight: 6, arbitrary: fc.constant(undefined) }, { weight: 1, arbitrary });
