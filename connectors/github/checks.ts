import { z } from 'zod';
import type { ChangeState } from '../../core/capabilities/code.ts';
import { latestRuns, statusOf } from './ci.ts';
import { unlessHidden } from './refusals.ts';
import type { Repository } from './repositories.ts';
import { PAGE, type Session } from './session.ts';

const CheckRuns = z.object({
  check_runs: z
    .object({
      status: z.string(),
      conclusion: z.string().nullable(),
      app: z.object({ slug: z.string().optional() }).nullable(),
    })
    .array(),
});
const Statuses = z.object({ state: z.string(), total_count: z.number() });

const STATES: Readonly<Record<string, ChangeState['checks']>> = {
  success: 'passed',
  pending: 'running',
  failure: 'failed',
  error: 'failed',
};

/** Actions, other apps' checks and commit statuses together, as far as the token may read each. */
export async function checksOf(
  session: Session,
  repository: Repository,
  commit: string,
): Promise<ChangeState['checks']> {
  const { api, read } = session;
  const at = { ...repository.at, ref: commit };
  const runs = await latestRuns(session, repository, { head_sha: commit }).catch(unlessHidden);
  const checks = await read(CheckRuns, api.checks.listForRef({ ...at, ...PAGE })).catch(unlessHidden);
  const statuses = await read(Statuses, api.repos.getCombinedStatusForRef({ ...at, page: 1 })).catch(
    unlessHidden,
  );
  const all = [
    ...(runs ?? []).map(({ status }) => status),
    // Actions' own checks include those of runs that a newer one has replaced.
    ...(checks?.check_runs ?? []).filter(({ app }) => app?.slug !== 'github-actions').map(statusOf),
    // With no status at all, the combined one is `pending`.
    statuses?.total_count ? STATES[statuses.state] : undefined,
  ];
  return (['failed', 'running', 'passed'] as const).find((state) => all.includes(state));
}
