import { plural, t } from '../../../../core/i18n/index.ts';
import { troubleSentence, type Asking } from '../../../../core/loops/follow-up.ts';
import type { Item, ItemReport } from '../../../../core/runs.ts';
import { asJson } from '../../../runtime/desk.ts';
import type { Discovery, Lead, Turn } from '../../../runtime/loop.ts';
import type { IssuesSettings } from '../manifest.ts';
import type { Chore } from './chores.ts';
import { lookAt, lookAtChanges } from './look.ts';

export async function followUpLeads(
  turn: Turn,
  settings: IssuesSettings,
): Promise<Pick<Discovery, 'leads' | 'problems' | 'sources'>> {
  const { chores, problems, accounts } = await lookAtChanges(turn, settings, 'read');
  return { leads: chores.map((chore) => leadOf(turn, settings, chore)), problems, sources: accounts };
}

function leadOf(turn: Turn, settings: IssuesSettings, { key, revision, change }: Chore): Lead {
  return {
    key,
    revision,
    reference: change.reference,
    source: `${change.account}/${change.project}`,
    async open() {
      const current = (await turn.job.host('followUp.changes', {})).find(({ id }) => id === change.id);
      const chore = current && (await lookAt(turn, settings, current, 'read')).find((one) => one.key === key);
      if (!chore) return { skip: t('It has changed, and no longer needs this.') };
      const item = itemOf(chore);
      return {
        item,
        async work(desk) {
          desk.record({ type: 'read', account: change.account, what: item.reference });
          if (chore.does === 'tell' || chore.does === 'ask-for-rounds') return askOwner(chore);
          return (await import('./work.ts')).followUp({ turn, settings, item }, chore, desk);
        },
      };
    },
  };
}

function itemOf(chore: Chore): Item {
  const { key, revision, change, request } = chore;
  const confidential = change.confidential || (chore.does === 'round' && chore.internal);
  return {
    key,
    revision,
    reference: request.reference,
    title: request.title,
    url: request.url,
    confidential,
  };
}

/** It writes nothing and calls no model. */
function askOwner(chore: Chore): ItemReport {
  const { change, request } = chore;
  const ask = (
    summary: string,
    attention: string,
    asking: Pick<Asking, 'offer' | 'trouble'>,
  ): ItemReport => ({
    outcome: 'asked',
    summary,
    attention,
    detail: {
      kind: 'issues',
      change: change.id,
      offer: asking.offer,
      trouble: asking.trouble && asJson(asking.trouble),
    },
  });
  if (chore.does !== 'tell') {
    const summary = plural(
      change.roundsAllowed,
      'It has new comments after {{count}} round.',
      'It has new comments after {{count}} rounds.',
    );
    return ask(summary, t('Loop X answers no more of them unless you allow it.'), { offer: 'rounds' });
  }
  const { trouble } = chore;
  const plan =
    trouble.kind === 'pipeline'
      ? t(
          'If you allow it, the agent reads the failed jobs’ logs and tries once. Only a verified commit is pushed.',
        )
      : t(
          'If you allow it, the agent tries once to merge {{target}} into the branch. Only a verified commit is pushed.',
          {
            target: request.target,
          },
        );
  return ask(troubleSentence({ ...change, target: request.target }) ?? '', plan, {
    offer: 'repair',
    trouble,
  });
}
