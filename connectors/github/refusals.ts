import { z } from 'zod';
import { DAY, instant, MINUTE, SECOND } from '../../core/basics.ts';
import { t } from '../../core/i18n/index.ts';
import type { Problem } from '../../core/problem.ts';
import { clippedLine } from '../../core/text/plain.ts';
import type { Reply } from '../http/exchange.ts';
import { hasStatus, jsonIn, problemOfStatus, reasonIn, retryAfter } from '../http/problems.ts';

const Detail = z.union([
  z.string(),
  z.object({ message: z.string() }).transform(({ message }) => message),
  z.object({ field: z.string(), code: z.string() }).transform(({ field, code }) => `${field}: ${code}`),
]);

/** GitHub answers 403 for a rate limit, for single sign-on and for a missing permission alike. */
export function explainRefusal(reply: Reply, usual: Problem, apiUrl: string): Problem {
  const { status, headers, url } = reply;
  if (!url.href.startsWith(`${apiUrl}/`)) return fileStoreProblem(reply);
  if (status === 429 || (status === 403 && isRateLimit(reply))) return rateLimited(reply);
  if (status === 403 && headers['x-github-sso']?.startsWith('required')) {
    return {
      kind: 'forbidden',
      message: t('The organisation requires single sign-on, and this token is not authorised for it.'),
      fix: t(
        'In GitHub’s list of tokens, select Configure SSO beside this one and authorise the organisation.',
      ),
    };
  }
  const needed = headers['x-accepted-github-permissions'];
  if (usual.kind === 'forbidden' && needed) {
    return {
      ...usual,
      fix: t('Give the token this repository and this permission: {{permission}}.', {
        permission: clippedLine(needed, 100),
      }),
    };
  }
  // "Validation Failed" alone helps nobody.
  const details = z.object({ errors: Detail.array().min(1) }).safeParse(jsonIn(reply)).data?.errors;
  return details ? problemOfStatus(reply, clippedLine(details.join('; '), 200)) : usual;
}

/** The wait is the one that GitHub names, else until the quota is back, else a minute. */
export function rateLimited(reply: Reply): Problem {
  const isSpent = reply.headers['x-ratelimit-remaining'] === '0';
  const untilReset = Number(reply.headers['x-ratelimit-reset']) * SECOND - Date.now();
  const wait = retryAfter(reply) ?? (isSpent && untilReset > 0 ? Math.min(untilReset, DAY) : MINUTE);
  return { ...problemOfStatus({ ...reply, status: 429 }, ''), retryAt: instant(Date.now() + wait) };
}

function isRateLimit(reply: Reply): boolean {
  return (
    reply.headers['x-ratelimit-remaining'] === '0' ||
    'retry-after' in reply.headers ||
    /rate limit|abuse detection/i.test(reasonIn(reply))
  );
}

/** The store was sent no token, so its refusal says nothing about one. Its links last a minute. */
function fileStoreProblem(reply: Reply): Problem {
  const isGone = reply.status === 404 || reply.status === 410;
  const problem = problemOfStatus({ ...reply, body: Buffer.alloc(0) }, '');
  if (isGone) return problem;
  const values = { host: reply.url.host, status: reply.status };
  return { kind: 'unavailable', message: t('{{host}} is having trouble (HTTP {{status}}).', values) };
}

/** For `catch`, where this token not seeing a thing is an answer. A rate limit is still thrown. */
export function unlessHidden(error: unknown): undefined {
  if (hasStatus(error, 403, 404) && ['forbidden', 'not-found'].includes(error.problem.kind)) return undefined;
  throw error;
}
