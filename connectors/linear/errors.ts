import { z } from 'zod';
import { DAY, instant, MINUTE } from '../../core/basics.ts';
import type { Problem } from '../../core/problem.ts';
import { clippedLine } from '../../core/text/plain.ts';
import type { Reply } from '../http/exchange.ts';
import { jsonIn, problemOfStatus } from '../http/problems.ts';

const Failed = z.object({
  errors: z.array(
    z.object({
      message: z.string(),
      extensions: z.object({ code: z.string(), userPresentableMessage: z.string() }).partial().default({}),
    }),
  ),
});

/** The status that any other service would have sent with each of Linear's codes. */
const STATUSES: ReadonlyMap<string | undefined, number> = new Map([
  ['RATELIMITED', 429],
  ['AUTHENTICATION_ERROR', 401],
  ['FORBIDDEN', 403],
  ['INTERNAL_SERVER_ERROR', 500],
]);

/** Linear says what went wrong in the body, with HTTP 400 or even 200, and perhaps beside some data. */
export function problemIn(reply: Reply): Problem | undefined {
  const [error] = Failed.safeParse(jsonIn(reply)).data?.errors ?? [];
  if (!error) return undefined;
  const { code, userPresentableMessage: said = error.message } = error.extensions;
  const status = /not found/i.test(error.message) ? 404 : (STATUSES.get(code) ?? Math.max(reply.status, 400));
  const problem = problemOfStatus({ ...reply, status }, clippedLine(said, 200));
  return status === 429 ? { ...problem, retryAt: instant(endOfLimit(reply)) } : problem;
}

function endOfLimit({ headers }: Reply): number {
  const spent = ['requests', 'complexity', 'endpoint-requests']
    .filter((limit) => Number(headers[`x-ratelimit-${limit}-remaining`]) <= 0)
    .map((limit) => Number(headers[`x-ratelimit-${limit}-reset`]) || 0);
  const now = Date.now();
  return Math.min(Math.max(now + MINUTE, ...spent), now + DAY);
}
