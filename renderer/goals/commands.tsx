import { Ban, Pause, Play, Signpost, StepForward, Trash2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { GoalSummary } from '../../core/api/goals.ts';
import { t } from '../../core/i18n/index.ts';
import { fail } from '../../core/problem.ts';
import type { Command } from '../app/commands.ts';
import { api } from '../bridge/api.ts';
import { confirm, Dialog, showDialog, SubmitButtons, useClose } from '../components/dialogs.tsx';
import { toast } from '../components/toasts.tsx';
import { useTask } from '../data/use-task.ts';
import { Form } from '../forms/form.tsx';
import { TextInput } from '../forms/inputs.tsx';

export function confirmCancel(run: () => unknown): void {
  confirm({
    title: t('Cancel the goal?'),
    text: t('It stops for good, and nothing is pushed.'),
    label: t('Cancel the goal'),
    run,
  });
}

export function goalCommands({
  id,
  title,
  status,
}: GoalSummary): Record<'turn' | 'pause' | 'redirect' | 'cancel' | 'remove', Command> {
  async function takeTurn(): Promise<void> {
    const { turn, reason } = await api('goal.turn', { id, wait: false });
    if (!turn) toast(reason, 'waiting');
  }
  const remove = () =>
    confirm({
      title: t('Remove {{name}}?', { name: title }),
      text: t('Its todos, its timeline and any finished copy of a folder are deleted. Its branch stays.'),
      label: t('Remove'),
      run: () => api('goal.remove', { id }),
    });

  return {
    turn: { label: t('Take a turn now'), icon: StepForward, keys: 'mod+enter', run: takeTurn },
    pause:
      status === 'paused'
        ? { label: t('Resume'), icon: Play, keys: 'p', run: () => api('goal.resume', { id }) }
        : { label: t('Pause'), icon: Pause, keys: 'p', run: () => api('goal.pause', { id }) },
    redirect: {
      label: t('Redirect…'),
      icon: Signpost,
      keys: 'r',
      run: () => showDialog(<Redirect id={id} />),
    },
    cancel: {
      label: t('Cancel the goal…'),
      icon: Ban,
      run: () => confirmCancel(() => api('goal.cancel', { id })),
    },
    remove: { label: t('Remove…'), icon: Trash2, run: remove },
  };
}

function Redirect({ id }: { id: string }): ReactNode {
  const [text, setText] = useState('');
  const saving = useTask();
  const close = useClose();

  async function submit(): Promise<void> {
    if (!text.trim()) fail('invalid', t('Fill this in.'), { path: 'text' });
    await api('goal.redirect', { id, text });
    close();
  }

  return (
    <Dialog title={t('Redirect the goal')} isDirty={text !== ''}>
      <Form
        problem={saving.problem}
        onSubmit={() => saving.run(submit)}
        buttons={<SubmitButtons label={t('Redirect')} isPending={saving.isPending} />}
      >
        <TextInput
          label={t('What should it do differently?')}
          help={t('Every later turn is told this, and the plan is made again. Verified work stays.')}
          path="text"
          value={text}
          onChange={setText}
          isLong
          autoFocus
        />
      </Form>
    </Dialog>
  );
}
