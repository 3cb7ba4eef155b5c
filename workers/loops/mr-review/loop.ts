import type { ChangeRequest } from '../../../core/capabilities/changes.ts';
import { plural, t } from '../../../core/i18n/index.ts';
import { fail, toProblem } from '../../../core/problem.ts';
import { accountsWith } from '../../runtime/accounts.ts';
import type { Lead, Loop, Turn } from '../../runtime/loop.ts';
import { findProjects } from '../../runtime/named-projects.ts';
import { MrReviewSettings } from './manifest.ts';

export const loop: Loop = {
  async discover(turn) {
    const settings = MrReviewSettings.parse(turn.loop.settings);
    const accounts = accountsWith(turn, 'changes');
    const { projects, problems } = await findProjects(turn.job, accounts, settings.projects);
    const leads: Lead[] = [];
    let sources = problems.length;
    for (const account of accounts) {
      const named = projects.filter((project) => project.account === account).map(({ id }) => id);
      if (settings.projects.length > 0 && named.length === 0) continue;
      sources++;
      try {
        const found = turn.only ? await changeAt(turn, account, turn.only) : await awaiting(turn, account);
        const wanted = found.filter(({ project }) => named.length === 0 || named.includes(project));
        leads.push(...wanted.map((change) => leadOf(turn, settings, account, change)));
      } catch (error) {
        problems.push(toProblem(error));
      }
    }
    if (turn.only && leads.length === 0 && problems.length === 0) {
      fail(
        'invalid',
        t('{{url}} is not a merge request in one of this loop’s projects.', { url: turn.only }),
        {
          fix: t('Check the address, or add its project to the loop.'),
        },
      );
    }
    return { leads, problems, sources, limit: settings.maxReviews };
  },
};

async function awaiting(turn: Turn, account: string): Promise<ChangeRequest[]> {
  const found = await (await turn.job.capability(account, 'changes')).toReview();
  const what = plural(
    found.length,
    '{{count}} merge request to review',
    '{{count}} merge requests to review',
  );
  turn.record({ type: 'read', account, what });
  return found.toSorted((a, b) => Date.parse(a.createdAt) - Date.parse(b.createdAt));
}

async function changeAt(turn: Turn, account: string, url: string): Promise<ChangeRequest[]> {
  const changes = await turn.job.capability(account, 'changes');
  const ref = await changes.locate(url);
  return ref ? [await changes.change(ref)] : [];
}

function leadOf(turn: Turn, settings: MrReviewSettings, account: string, sighted: ChangeRequest): Lead {
  const key = `${account}/${sighted.project}!${sighted.change}`;
  return {
    key,
    revision: sighted.head,
    reference: sighted.reference,
    source: account,
    async open() {
      const changes = await turn.job.capability(account, 'changes');
      const change = await changes.change(sighted);
      if (change.state !== 'open') return { skip: t('It is closed.') };
      if (change.draft && !settings.includeDrafts && !turn.only)
        return { skip: t('It is marked as a draft.') };
      const drafts = await changes.drafts(change);
      // Another loop, or an earlier install, has reviewed this commit; this ledger knows nothing of it.
      const isTaken = drafts.some(({ origin, body }) => origin === 'loopx' && body.includes(change.head));
      if (isTaken && !turn.only) return { skip: t('Loop X has dealt with it already.') };
      const diff = await changes.diff(change);
      if (diff.range.head !== change.head) return { skip: t('Its diff does not show the latest push yet.') };

      const { head, reference, title, url } = change;
      const item = { key, revision: head, reference, title, url, confidential: false };
      const assignment = { turn, settings, account, item, change, diff, drafts };
      return { item, work: async (desk) => (await import('./review.ts')).review(assignment, desk) };
    },
  };
}
