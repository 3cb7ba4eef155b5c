import type { Settings } from '../../../core/basics.ts';

/** One of the loops that an old loop becomes. Most become one. */
export interface Part {
  /** Tells it from the others, in its id and its name. */
  readonly suffix?: string;
  readonly use: readonly string[];
  readonly settings: Settings;
  /** The Slack bundle that it reports to, in place of the loop's channels. */
  readonly bundle?: string;
  readonly instructions?: readonly string[];
  readonly notes: readonly string[];
}
