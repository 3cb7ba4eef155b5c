import { createWorker } from '../../workers/runtime/worker.ts';

/**
 * Real workers, in this process. Each has a number in its environment, by which a stand-in can make it wait.
 * A killed one hears nothing more, so it stops at its next word with main, as every request begins with one.
 */
export function inProcessWorkers(clock) {
  const alive = new Map();
  let serial = 0;

  function start(name, { WORKER }) {
    let toMain;
    let onExit;
    const worker = { name, asking: 0, asked: 0, waits: new Set(), doing: undefined, kill };
    const post = (deliver) => queueMicrotask(() => alive.has(WORKER) && deliver());
    const peer = createWorker((message) => {
      if ('reply' in message) worker.asked--;
      else worker.asking++;
      post(() => toMain(structuredClone(message)));
    });
    function kill() {
      if (!alive.delete(WORKER)) return;
      for (const cancel of worker.waits) cancel();
      queueMicrotask(() => onExit(1));
    }
    alive.set(WORKER, worker);
    return {
      send(message) {
        if ('reply' in message) worker.asking--;
        else worker.asked++;
        post(() => peer.receive(structuredClone(message)));
      },
      onMessage: (listener) => void (toMain = listener),
      onExit: (listener) => void (onExit = listener),
      kill,
    };
  }

  /** Holds a job up until what `begin` starts is over, or the job is stopped. `begin` returns how to cancel. */
  function hold({ environment, signal }, doing, begin) {
    const worker = alive.get(environment.WORKER);
    const { promise, resolve, reject } = Promise.withResolvers();
    if (!worker) return promise;
    signal.throwIfAborted();
    const stop = () => end(signal.reason);
    const cancel = begin(end);
    function end(error) {
      cancel();
      worker.waits.delete(cancel);
      worker.doing = undefined;
      signal.removeEventListener('abort', stop);
      if (error) reject(error);
      else resolve();
    }
    signal.addEventListener('abort', stop);
    worker.waits.add(cancel);
    worker.doing = doing;
    return promise;
  }

  return {
    start,
    hold,
    environment: async () => ({ WORKER: `${++serial}` }),
    all: () => [...alive.values()],
    spend: (job, doing, milliseconds) => hold(job, doing, (end) => clock.after(milliseconds, end)),
    /** Each waits for main or for the clock, and none for this machine's disk. */
    areIdle: () =>
      alive.values().every(({ asked, asking, waits }) => asked === 0 || asking > 0 || waits.size > 0),
  };
}
