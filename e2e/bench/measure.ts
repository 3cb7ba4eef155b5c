export interface Figure {
  /** With its unit. */
  readonly name: string;
  readonly value: number;
  /** The most that the value should be. */
  readonly goal: number;
}

/** What each file in `measures/` exports as `measure`. It starts what it needs, and cleans up. */
export type Measure = () => Promise<Figure[]>;
