import type { Api } from '../../../core/api/index.ts';
import type { EffectKind } from '../../../core/effects.ts';
import type { Outcome } from '../../../core/runs.ts';
import type { Scratch } from '../../harness/index.ts';
import type { Loopback } from '../../stand-ins/loopback.ts';
import type { Script } from '../../stand-ins/model/index.ts';

/** One request by which an effect changes a service. */
export interface Write {
  /** Its kind. Where an effect takes two requests, the first has a suffix. */
  readonly name: string;
  readonly kind: EffectKind;
  /** Fits "METHOD PATH BODY". */
  readonly request: RegExp;
  /** It comes after another effect in the same job. */
  readonly follows?: true;
  readonly hasNoLookUp?: true;
  /** A try that finishes a half-written effect sends it again, and the service ignores that. */
  readonly isIdempotent?: true;
  /** It is counted here, and another scenario has its cases. */
  readonly isBystander?: true;
}

export interface Means {
  readonly scratch: Scratch;
  readonly call: Api;
  /** Has the stand-in's writes watched, and stops it at the end. */
  use<StandIn extends Loopback>(starting: Promise<StandIn>): Promise<StandIn>;
}

/** One new item. */
export interface Subject {
  /** Sets the app to work on it. */
  start(): Promise<unknown>;
  /** Does what the next slot would. Absent where each run has an item of its own. */
  again?(): Promise<unknown>;
  /** How many of each write the service shows for it, in the order of `writes`. */
  shown(): number[] | Promise<number[]>;
}

/** A real loop whose every item ends in the same writes. */
export interface Scenario {
  readonly name: string;
  /** A bot's agent is `staying`. A `runner` is a goal's own command, which no model is behind. */
  readonly agent: 'none' | 'sealed' | 'full' | 'staying' | 'runner';
  readonly outcome: Outcome;
  readonly writes: readonly Write[];
  /** Its writes are held, and go out with no run behind them once the owner approves. Its turn has no cases. */
  readonly isApproved?: true;
  /** Sets up the stand-ins, the accounts and the loop, for any number of items. */
  open(means: Means): Promise<{ script?: Script; next(): Promise<Subject> }>;
}

/** So far off that no slot falls inside a trial. */
export const NEVER = '0 0 29 2 *';

export function byRunning({ call }: Means, loop: string): Required<Pick<Subject, 'start' | 'again'>> {
  const start = () => call('run.start', { loop });
  return { start, again: start };
}
