import type { ReactNode } from 'react';
import type { Backup } from '../../core/api/backups.ts';
import { sentences, t } from '../../core/i18n/index.ts';
import { go } from '../app/navigation.ts';
import { api } from '../bridge/api.ts';
import { Button } from '../components/button.tsx';
import { confirm } from '../components/dialogs.tsx';
import { Section } from '../components/layout.tsx';
import { QueryProblem } from '../components/notice.tsx';
import { liveQuery } from '../data/live-query.ts';
import { moment, size } from '../words/format.ts';
import { ActionRow } from './preference.tsx';

const useBackups = liveQuery(() => api('backup.list', {}), { topics: ['status'] });

export function Backups(): ReactNode {
  const query = useBackups();
  const backups = query.data ?? [];
  const backUp = <Button label={t('Back up now')} run={() => api('backup.now', {}).then(query.reload)} />;

  return (
    <Section title={t('Backups')} actions={backUp}>
      <QueryProblem query={query} />
      {query.data?.length === 0 && <p className="calm">{t('None yet. Loop X makes one every day.')}</p>}
      {backups.length > 0 && (
        <div className="panel settings">
          {backups.map((backup) => (
            <ActionRow key={backup.id} label={moment(backup.takenAt)}>
              <span className="muted">{size(backup.bytes)}</span>
              <Button label={t('Restore…')} run={() => restore(backup)} />
            </ActionRow>
          ))}
        </div>
      )}
    </Section>
  );
}

function restore({ id, takenAt }: Backup): void {
  confirm({
    title: t('Restore the backup of {{time}}?', { time: moment(takenAt) }),
    text: sentences(
      t('Accounts, loops and history go back to how they were then.'),
      t('What it replaces is kept aside, and everything starts paused.'),
    ),
    label: t('Restore'),
    run: () => api('backup.restore', { id }).then(() => go({ screen: 'today' })),
  });
}
