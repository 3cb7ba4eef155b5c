import { MINUTE, SECOND } from '../../core/basics.ts';
import type { Tool } from './tool.ts';

/** Clients commonly give a call one minute, and not all of them allow more for progress. */
export const PATIENCE = 45 * SECOND;
/** After this an answer that nobody came back for is out of date. */
const KEPT = 5 * MINUTE;

const ASK_AGAIN = 'Loop X is still at it. Call this tool again with the same arguments to get the answer.';

/**
 * Answers within `PATIENCE`, while the work goes on. A change that is asked for again joins the one under way,
 * so that a slow claim takes no second lease.
 */
export function patiently(tool: Tool): Tool['run'] {
  const unanswered = new Map<string, Promise<string>>();
  return async (input, means) => {
    const key = JSON.stringify(input);
    const work = unanswered.get(key) ?? tool.run(input, means);
    unanswered.delete(key);
    const timeUp = Promise.withResolvers<undefined>();
    const timer = setTimeout(() => timeUp.resolve(undefined), PATIENCE).unref();
    const answer = await Promise.race([work, timeUp.promise]).finally(() => clearTimeout(timer));
    if (answer !== undefined) return answer;
    if (tool.meanwhile) return tool.meanwhile(input);

    if (!tool.readsOnly) {
      unanswered.set(key, work);
      const forget = (): boolean => unanswered.get(key) === work && unanswered.delete(key);
      void Promise.allSettled([work]).then(() => setTimeout(forget, KEPT).unref());
    }
    return ASK_AGAIN;
  };
}
