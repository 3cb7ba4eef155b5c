import { useState, type ReactNode } from 'react';
import type { LoopView } from '../../core/api/loops.ts';
import type { WritesMode } from '../../core/effects.ts';
import { t } from '../../core/i18n/index.ts';
import { Button } from '../components/button.tsx';
import { CancelButton, Dialog, useClose } from '../components/dialogs.tsx';
import { useTask } from '../data/use-task.ts';
import { ChooseOne } from '../forms/choices.tsx';
import { Form } from '../forms/form.tsx';
import { WRITES } from '../words/states.ts';
import { useKeepRunning } from './keep-running.tsx';
import { changeLoop } from './loop-draft.ts';

const FROM_SAFEST: readonly WritesMode[] = ['rehearse', 'ask', 'act'];

interface Props {
  readonly loop: LoopView;
  /** Buttons before the main one. */
  readonly children?: ReactNode;
  onDone(): unknown;
}

/** The one place in the window where a loop is allowed to write. */
export function PromoteForm({ loop, children, onDone }: Props): ReactNode {
  const [writes, setWrites] = useState<WritesMode>(loop.writes === 'rehearse' ? 'ask' : loop.writes);
  const keepRunning = useKeepRunning();
  const saving = useTask();
  // A bot has no run to try out, so asking first is its rehearsal.
  const modes = FROM_SAFEST.filter((mode) => !loop.bot || mode !== 'rehearse');
  const isOn = writes !== 'rehearse';

  async function save(): Promise<void> {
    await changeLoop(loop.id, { writes });
    if (isOn) await keepRunning.accept();
    await onDone();
  }

  return (
    <Form
      problem={saving.problem}
      onSubmit={() => saving.run(save)}
      buttons={
        <>
          {children}
          <Button
            label={isOn && loop.writes === 'rehearse' ? t('Turn on') : t('Save')}
            look="primary"
            type="submit"
            isPending={saving.isPending}
          />
        </>
      }
    >
      <ChooseOne<WritesMode>
        label={t('How it writes')}
        value={writes}
        choices={modes.map((value) => ({
          value,
          label: t(WRITES[value].label),
          help: t(WRITES[value].help),
        }))}
        onChange={setWrites}
      />
      {isOn && keepRunning.offer}
    </Form>
  );
}

export function PromoteDialog({ loop }: { loop: LoopView }): ReactNode {
  return (
    <Dialog title={t('How may {{loop}} write?', { loop: loop.title })}>
      <PromoteForm loop={loop} onDone={useClose()}>
        <CancelButton />
      </PromoteForm>
    </Dialog>
  );
}
