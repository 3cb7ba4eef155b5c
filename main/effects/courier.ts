// Every mail gets a label, and a worker for each would sign in once a message, which providers throttle.
// So one worker carries a loop's labels. Each batch is still checked, journalled and settled by itself.
import { isDeepStrictEqual } from 'node:util';
import type { Grant } from '../../core/connector.ts';
import type { Context } from '../context.ts';
import type { Batch } from '../ledger/batches.ts';
import type { EffectRow } from '../ledger/effects.ts';
import { runJob, type Errand, type Job, type Result } from '../supervisor/job.ts';

type Writes = 'effects.perform';
type Carry = (context: Context, job: Job<Writes>) => Promise<Result<Writes>>;

/** A worker between two errands. */
interface Waiting {
  readonly grant: Grant;
  give(errand: Errand<Writes>): Promise<Result<Writes>>;
  dismiss(): void;
}

export interface Courier {
  waiting?: Waiting | undefined;
}

/** While `work` lasts, the worker that wrote one of the loop's labels waits for the next. */
export async function withCourier<Value>(
  { live }: Context,
  loop: string,
  work: () => Promise<Value>,
): Promise<Value> {
  if (live.couriers.has(loop)) return work();
  const courier: Courier = {};
  live.couriers.set(loop, courier);
  try {
    return await work();
  } finally {
    live.couriers.delete(loop);
    courier.waiting?.dismiss();
  }
}

/** What stands in for `runJob`, if these effects are a courier's to carry. */
export function courierFor({ live }: Context, { loop = '' }: Batch, effects: EffectRow[]): Carry | undefined {
  const courier = live.couriers.get(loop);
  if (!courier || effects.some(({ effect }) => effect.kind !== 'mail.label')) return undefined;
  return (context, job) => {
    const { waiting } = courier;
    courier.waiting = undefined;
    if (waiting && isDeepStrictEqual(waiting.grant, job.grant)) return waiting.give(job);
    waiting?.dismiss();
    return hire(context, job, (worker) => {
      if (courier.waiting || live.couriers.get(loop) !== courier) worker.dismiss();
      else courier.waiting = worker;
    });
  };
}

/** An errand that throws ends the worker, which is gone by the time that its caller hears of it. */
function hire(
  context: Context,
  job: Job<Writes>,
  onFree: (worker: Waiting) => void,
): Promise<Result<Writes>> {
  let answer = Promise.withResolvers<Result<Writes>>();
  function next(result: Result<Writes>): Promise<Errand<Writes> | undefined> {
    answer.resolve(result);
    return new Promise((resume) =>
      onFree({
        grant: job.grant,
        give(errand) {
          answer = Promise.withResolvers();
          resume(errand);
          return answer.promise;
        },
        dismiss: () => resume(undefined),
      }),
    );
  }
  runJob(context, { ...job, next }).catch((error: unknown) => answer.reject(error));
  return answer.promise;
}
