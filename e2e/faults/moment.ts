import type { EffectKind } from '../../core/effects.ts';
import type { HostCalls, WorkerCalls } from '../../core/protocol/worker.ts';

export type Message = keyof WorkerCalls | keyof HostCalls;

/** An instant at which the app can be held still from outside. */
export type Moment =
  /** A call, or its answer, has left one process and not yet reached the other. */
  | {
      readonly at: 'call' | 'answer';
      readonly message: Message;
      /** The job of the worker at the other end from main. */
      readonly job: string;
      /** The effect that the call is about, or the first of them. */
      readonly kind: EffectKind | undefined;
      /** The call's input, or the answer's output. */
      readonly body: unknown;
    }
  /** A service has a write's request, and has not answered. */
  | { readonly at: 'received' | 'applied'; readonly write: string }
  /** The model has an agent's request, and has not answered. */
  | { readonly at: 'model' }
  /** A command that the agent ran is under way, and ignores SIGTERM. */
  | { readonly at: 'command' };

/** Holds the moment until it resolves. False if what was held must never arrive. */
export type Watcher = (moment: Moment) => Promise<boolean>;
