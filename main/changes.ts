import type { ApiEvent, Topic } from '../core/api/index.ts';
import type { Clock } from './platform.ts';

const GATHER_MS = 50;
/** A run of many items changes without a pause, and each event has every client read it again. */
const BETWEEN_RUN_EVENTS_MS = 250;

/** Tells clients what to ask for again. A burst of changes becomes one event. */
export interface Changes {
  announce(...topics: Topic[]): void;
  announceTimeline(run: string): void;
  subscribe(listener: (event: ApiEvent) => void): () => void;
  /** Resolves after the next change, once the code that made it has finished. */
  next(): Promise<void>;
  close(): void;
}

export function createChanges(clock: Clock): Changes {
  const listeners = new Set<(event: ApiEvent) => void>();
  const topics = new Set<Topic>();
  const timelines = new Set<string>();
  let upcoming = Promise.withResolvers<void>();
  let cancel: (() => void) | undefined;
  let toldOfRunsAt = -Infinity;

  function flush(): void {
    const events: ApiEvent[] = [...timelines].map((run) => ({ type: 'timeline', run }));
    if (topics.size > 0) events.unshift({ type: 'changed', topics: [...topics] });
    if (topics.has('runs')) toldOfRunsAt = clock.now();
    topics.clear();
    timelines.clear();
    cancel = undefined;
    for (const event of events) for (const listener of listeners) listener(event);
  }

  function gather(): void {
    const rest = BETWEEN_RUN_EVENTS_MS - Math.abs(clock.now() - toldOfRunsAt);
    cancel ??= clock.after(Math.max(GATHER_MS, rest), flush);
  }

  return {
    announce(...changed) {
      for (const topic of changed) topics.add(topic);
      upcoming.resolve();
      upcoming = Promise.withResolvers();
      gather();
    },
    announceTimeline(run) {
      timelines.add(run);
      gather();
    },
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    next: () => upcoming.promise,
    close() {
      cancel?.();
      listeners.clear();
      upcoming.resolve();
    },
  };
}
