import { createStore, type StoreApi } from 'zustand/vanilla';
import { toProblem, type Problem } from '../../core/problem.ts';

/** With neither member, the first answer has not come yet. A problem keeps the last good data. */
export interface Loaded<Data> {
  readonly data?: Data;
  readonly problem?: Problem;
}

export interface LiveValue<Data> {
  readonly store: StoreApi<Loaded<Data>>;
  /** Resolves once an answer asked for after this call is in the store. */
  reload(): Promise<void>;
}

/** One request at a time, so answers cannot overtake each other and a burst of changes costs two. */
export function liveValue<Data>(load: (previous: Data | undefined) => Promise<Data>): LiveValue<Data> {
  const store = createStore<Loaded<Data>>(() => ({}));
  let loading: Promise<void> | undefined;
  let isStale = false;

  /** Most answers are the one before over again, and nothing need be drawn for those. */
  function keep(data: Data): void {
    const { data: before, problem } = store.getState();
    if (problem || !isSame(data, before)) store.setState({ data, problem: undefined });
  }

  async function catchUp(): Promise<void> {
    while (isStale) {
      isStale = false;
      await load(store.getState().data).then(keep, (error: unknown) =>
        store.setState({ problem: toProblem(error) }),
      );
    }
    loading = undefined;
  }

  return {
    store,
    reload() {
      isStale = true;
      loading ??= catchUp();
      return loading;
    },
  };
}

/** A live timeline grows at every step, and is too long to be read through each time. */
function isSame(a: unknown, b: unknown): boolean {
  if (Array.isArray(a) && Array.isArray(b) && a.length !== b.length) return false;
  return a === b || JSON.stringify(a) === JSON.stringify(b);
}
