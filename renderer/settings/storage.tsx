import { Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { phrase, t } from '../../core/i18n/index.ts';
import type { WorktreeInfo } from '../../core/project-settings.ts';
import { api } from '../bridge/api.ts';
import { Button } from '../components/button.tsx';
import { confirm } from '../components/dialogs.tsx';
import { Section } from '../components/layout.tsx';
import { QueryProblem, Working } from '../components/notice.tsx';
import { useAppInfo } from '../data/app-info.ts';
import { liveQuery } from '../data/live-query.ts';
import { dotted, size } from '../words/format.ts';
import { Backups } from './backups.tsx';
import { ActionRow, PreferenceAmount } from './preference.tsx';

const KEPT_BECAUSE: Record<WorktreeInfo['state'], string> = {
  open: phrase('Its merge request is open'),
  unpushed: phrase('Has commits that were not pushed'),
  dirty: phrase('Has changes that were not committed'),
  finished: phrase('Finished'),
};

const useWorktrees = liveQuery(() => api('worktrees.tidy', {}), { topics: [] });

export function Storage(): ReactNode {
  const dataFolder = useAppInfo(({ info }) => info?.dataFolder);
  const query = useWorktrees();
  const worktrees = query.data ?? [];
  const total = worktrees.reduce((sum, { bytes }) => sum + bytes, 0);

  function discard({ path, branch }: WorktreeInfo): void {
    confirm({
      title: t('Discard {{branch}}?', { branch }),
      text: t('Work in it that was not pushed will be lost.'),
      label: t('Discard'),
      run: () => api('worktrees.tidy', { discard: path }).then(query.reload),
    });
  }

  return (
    <>
      <Section title={t('History')}>
        <div className="panel settings">
          <PreferenceAmount
            name="retentionDays"
            label={t('Keep history for')}
            help={t('Older runs are deleted, with their timelines and receipts.')}
            amounts={[7, 30, 90, 180, 365, 730]}
            word={(count) => t('{{count}} days', { count })}
          />
          <ActionRow label={t('Data folder')} help={dataFolder} />
        </div>
      </Section>
      <Backups />
      <Section
        title={t('Working copies')}
        actions={total > 0 && <span className="muted small">{size(total)}</span>}
      >
        <QueryProblem query={query} />
        {!query.data && !query.problem && <Working text={t('Measuring…')} />}
        {query.data?.length === 0 && (
          <p className="calm">{t('None are kept. Finished ones are removed by themselves.')}</p>
        )}
        {worktrees.length > 0 && (
          <div className="panel settings">
            {worktrees.map((worktree) => (
              <ActionRow
                key={worktree.path}
                label={worktree.branch}
                help={dotted(t(KEPT_BECAUSE[worktree.state]), worktree.account)}
              >
                <span className="muted">{size(worktree.bytes)}</span>
                <Button label={t('Discard…')} icon={Trash2} iconOnly run={() => discard(worktree)} />
              </ActionRow>
            ))}
          </div>
        )}
      </Section>
    </>
  );
}
