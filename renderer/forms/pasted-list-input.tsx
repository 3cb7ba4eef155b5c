import { FileUp } from 'lucide-react';
import { useRef, type ReactNode } from 'react';
import { t } from '../../core/i18n/index.ts';
import { readChosenFile } from '../bridge/read-file.ts';
import { Button } from '../components/button.tsx';
import { attempt } from '../components/toasts.tsx';
import { TextInput, type InputProps } from './inputs.tsx';

/** A list that is typed or pasted. A chosen file's text goes below what is there already. */
export function PastedListInput(props: InputProps<string> & { example?: string }): ReactNode {
  const chooser = useRef<HTMLInputElement>(null);

  async function append(file: File | undefined): Promise<void> {
    if (!file) return;
    const text = await readChosenFile(file);
    props.onChange([props.value.trimEnd(), text].filter(Boolean).join('\n'));
  }

  return (
    <TextInput {...props} isLong isCode>
      <Button label={t('Import…')} icon={FileUp} run={() => chooser.current?.click()} />
      {/* Not React Aria's FileTrigger, whose input would take the text field's id, label and value. */}
      <input
        ref={chooser}
        type="file"
        hidden
        onChange={({ target }) => {
          const file = target.files?.[0];
          // So that the same file can be chosen again once it is mended.
          target.value = '';
          void attempt(() => append(file));
        }}
      />
    </TextInput>
  );
}
