import type { ReactNode } from 'react';
import { FileTrigger } from 'react-aria-components';
import { series, t } from '../../core/i18n/index.ts';
import { api } from '../bridge/api.ts';
import { readChosenFile } from '../bridge/read-file.ts';
import { saveFile } from '../bridge/save-file.ts';
import { Button } from '../components/button.tsx';
import { Section } from '../components/layout.tsx';
import { Notice, ProblemNotice } from '../components/notice.tsx';
import { useTask } from '../data/use-task.ts';
import { ActionRow } from '../settings/preference.tsx';
import { previewMove } from './move-dialog.tsx';

export function MovingSettings(): ReactNode {
  const task = useTask<string[] | void>();
  return (
    <Section title={t('Your configuration')}>
      <div className="panel settings">
        <ActionRow
          label={t('Export your configuration')}
          help={t('Loops, accounts, instructions, agents and preferences, without secrets.')}
        >
          <Button label={t('Export…')} run={() => task.run(exportConfiguration)} />
        </ActionRow>
        <ActionRow label={t('Restore a configuration')} help={t('You see a preview first.')}>
          <FileTrigger onSelect={(files) => void task.run(() => previewRestore(files?.[0]))}>
            <Button label={t('Choose a file…')} />
          </FileTrigger>
        </ActionRow>
        <ActionRow label={t('Import from the Python edition')} help={t('You see a preview first.')}>
          <Button
            label={t('Preview the import…')}
            run={() => task.run(() => previewMove({ from: 'python' }))}
          />
        </ActionRow>
      </div>
      <ProblemNotice problem={task.problem} />
      {Array.isArray(task.data) && task.data.length > 0 && (
        <Notice tone="attention" text={t('Left out, in case of a secret')} detail={series(task.data)} />
      )}
    </Section>
  );
}

async function exportConfiguration(): Promise<string[]> {
  const exported = await api('move.export', {});
  saveFile(exported);
  return exported.withheld;
}

async function previewRestore(file: File | undefined): Promise<void> {
  if (file) await previewMove({ from: 'export', text: await readChosenFile(file) });
}
