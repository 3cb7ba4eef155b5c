import { Check, Copy } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { SECOND } from '../../core/basics.ts';
import { t } from '../../core/i18n/index.ts';
import { Button } from './button.tsx';

const CONFIRMS_FOR = 2 * SECOND;

interface Props {
  readonly label: string;
  readonly text: string;
  readonly look?: 'primary' | 'quiet';
}

export function CopyButton({ label, text, look }: Props): ReactNode {
  const [copied, setCopied] = useState<string>();
  const isCopied = copied === text;
  async function copy(): Promise<void> {
    await navigator.clipboard.writeText(text);
    setCopied(text);
    setTimeout(() => setCopied(undefined), CONFIRMS_FOR);
  }
  return (
    <Button label={isCopied ? t('Copied') : label} icon={isCopied ? Check : Copy} look={look} run={copy} />
  );
}
