import { t } from '../../../core/i18n/index.ts';
import { feedDigestOf, rssActions } from '../../../core/loops/rss.ts';
import { fail } from '../../../core/problem.ts';
import { serve } from '../../../core/protocol/rpc.ts';
import type { Actions } from '../../runtime/actions.ts';
import { asDetail } from '../../runtime/desk.ts';
import { rememberThumb } from './taste.ts';

export const actions: Actions = ({ turn, subject }) =>
  serve(rssActions, {
    async rate({ entry: id, thumb }) {
      const digest = feedDigestOf(subject().item);
      const entry = digest?.entries.find((one) => one.id === id);
      if (!digest || !entry) fail('not-found', t('That entry is not in this digest.'));
      const rated = { ...entry, thumb };
      await rememberThumb(turn, rated);
      const entries = digest.entries.map((one) => (one === entry ? rated : one));
      const amended = { ...digest, entries };
      await turn.job.host('item.amend', { detail: asDetail(amended) });
    },
  });
