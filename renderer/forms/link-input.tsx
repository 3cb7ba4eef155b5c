import type { ReactNode } from 'react';
import type { Peek } from '../../core/connector.ts';
import { t } from '../../core/i18n/index.ts';
import { Button } from '../components/button.tsx';
import { ProblemNotice } from '../components/notice.tsx';
import { useTask } from '../data/use-task.ts';
import { Select, TextInput, type InputProps } from './inputs.tsx';

interface Props extends InputProps<string> {
  readonly peek: () => Promise<Peek>;
}

/** An address that is pasted, or picked from what the account can see. */
export function LinkInput({ peek, ...input }: Props): ReactNode {
  const seen = useTask<Peek>();
  const choices = seen.data?.items.flatMap(({ title, url }) =>
    url ? { value: url, label: title || url } : [],
  );
  const isPicked = choices?.some(({ value }) => value === input.value);
  return (
    <>
      <TextInput {...input}>
        <Button label={t('Choose…')} run={() => seen.run(peek)} />
      </TextInput>
      <ProblemNotice problem={seen.problem} />
      {choices && (
        <Select
          label={t('Shared with this account')}
          help={choices.length === 0 ? t('Nothing is shared with it yet.') : undefined}
          value={input.value}
          onChange={input.onChange}
          choices={isPicked ? choices : [{ value: input.value, label: t('Choose…') }, ...choices]}
        />
      )}
    </>
  );
}
