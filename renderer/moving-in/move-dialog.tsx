import { useState, type ReactNode } from 'react';
import type { MovePreview, MoveResult, MoveSource } from '../../core/api/moving-in.ts';
import { series, t } from '../../core/i18n/index.ts';
import { api } from '../bridge/api.ts';
import { Button } from '../components/button.tsx';
import { CancelButton, Dialog, showDialog, useClose } from '../components/dialogs.tsx';
import { Notice, ProblemNotice } from '../components/notice.tsx';
import { useTask } from '../data/use-task.ts';
import { Switch } from '../forms/inputs.tsx';
import { finishAt } from '../welcome/store.ts';
import { Items, SignIns, Warnings } from './preview.tsx';

export async function previewMove(source: MoveSource): Promise<void> {
  showDialog(<MoveDialog source={source} preview={await api('move.preview', { source })} />);
}

function MoveDialog({ source, preview }: { source: MoveSource; preview: MovePreview }): ReactNode {
  const [copySecrets, setCopySecrets] = useState(false);
  const [acceptCommands, setAcceptCommands] = useState(false);
  const move = useTask<MoveResult>();
  const { code, secretsOnOffer, needsAcceptance } = preview;
  const isImport = source.from === 'python';
  const title = isImport ? t('Import from the Python edition') : t('Restore a configuration');
  if (move.data) return <Done title={title} result={move.data} />;

  const copied = copySecrets ? secretsOnOffer : [];
  return (
    <Dialog title={title} size="large">
      <section className="dialog-body fields" aria-label={title} tabIndex={0}>
        <p className="muted">
          {t('Nothing is overwritten, a backup is made first, and the loops stay paused.')}
        </p>
        <Warnings {...preview} />
        {secretsOnOffer.length > 0 && (
          <Switch
            label={t('Copy the secrets from its plain files, and keep them encrypted')}
            help={series(secretsOnOffer)}
            value={copySecrets}
            onChange={setCopySecrets}
          />
        )}
        {needsAcceptance && (
          <Switch
            label={t('I have read these commands, and accept them')}
            value={acceptCommands}
            onChange={setAcceptCommands}
          />
        )}
        <Items {...preview} />
        <SignIns signIns={preview.signIns.filter(({ name }) => !copied.includes(name))} />
      </section>
      <div className="dialog-footer">
        <div className="grow">
          <ProblemNotice problem={move.problem} />
        </div>
        <CancelButton />
        <Button
          label={isImport ? t('Import') : t('Restore')}
          look="primary"
          run={() => move.run(() => api('move.apply', { source, code, copySecrets, acceptCommands }))}
        />
      </div>
    </Dialog>
  );
}

function Done({ title, result }: { title: string; result: MoveResult }): ReactNode {
  const close = useClose();
  const { backup: path, signIns } = result;
  const hasAccounts = signIns.some(({ account }) => account);
  return (
    <Dialog title={title} size="large">
      <section className="dialog-body fields" aria-label={title} tabIndex={0}>
        <Notice
          tone="good"
          text={
            path ? t('Done. New loops stay paused until you resume them.') : t('There was nothing to add.')
          }
          detail={path && t('The backup is in {{path}}.', { path })}
        />
        <SignIns signIns={signIns} />
        <Warnings {...result} />
      </section>
      <div className="dialog-footer">
        <Button
          label={t('Continue')}
          look="primary"
          autoFocus
          run={() => finishAt(hasAccounts ? 'connectors' : 'loops').then(close)}
        />
      </div>
    </Dialog>
  );
}
