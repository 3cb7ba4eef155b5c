import { useState, type ReactNode } from 'react';
import { t } from '../../core/i18n/index.ts';
import { api } from '../bridge/api.ts';
import { Dialog, SubmitButtons, useClose } from '../components/dialogs.tsx';
import { useTask } from '../data/use-task.ts';
import { Form } from '../forms/form.tsx';
import { TextInput } from '../forms/inputs.tsx';

interface Props {
  readonly card: string;
  readonly effectKey: string;
  /** One note of a draft review, counted from 1. */
  readonly note?: number;
  readonly words: { title?: string; body: string };
}

export function EditEffect({ card, effectKey, note, words }: Props): ReactNode {
  const [title, setTitle] = useState(words.title);
  const [body, setBody] = useState(words.body);
  const saving = useTask();
  const close = useClose();

  async function save(): Promise<void> {
    await api('review.edit', { id: card, key: effectKey, note, title, body });
    close();
  }

  return (
    <Dialog
      title={t('Edit before it goes out')}
      size="large"
      isDirty={title !== words.title || body !== words.body}
    >
      <Form
        problem={saving.problem}
        onSubmit={() => saving.run(save)}
        buttons={<SubmitButtons label={t('Save')} isPending={saving.isPending} />}
      >
        {title !== undefined && (
          <TextInput label={t('Title')} path="title" value={title} onChange={setTitle} />
        )}
        <div className="tall">
          <TextInput
            label={t('Text')}
            help={t('Markdown. Saving sends nothing: you still approve it afterwards.')}
            path="body"
            value={body}
            onChange={setBody}
            isLong
            autoFocus
          />
        </div>
      </Form>
    </Dialog>
  );
}
