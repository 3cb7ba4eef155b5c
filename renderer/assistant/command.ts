import { MessageCircle } from 'lucide-react';
import { t } from '../../core/i18n/index.ts';
import { useActivity } from '../activity/store.ts';
import type { Command } from '../app/commands.ts';
import { go } from '../app/navigation.ts';

export function assistantCommand(): Command {
  function run(): void {
    go({ screen: 'activity' });
    useActivity.setState({ view: 'assistant' });
  }
  return { label: t('Ask the assistant'), icon: MessageCircle, run };
}
