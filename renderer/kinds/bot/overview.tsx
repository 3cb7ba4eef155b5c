import { RefreshCw } from 'lucide-react';
import type { ReactNode } from 'react';
import type { LoopView } from '../../../core/api/loops.ts';
import { BotSettings } from '../../../core/bots/settings.ts';
import { t } from '../../../core/i18n/index.ts';
import { api } from '../../bridge/api.ts';
import { Button } from '../../components/button.tsx';
import { Notice, ProblemNotice, QueryProblem } from '../../components/notice.tsx';
import { RemedyButton } from '../../work/remedy-button.tsx';
import { Channels } from './channels.tsx';
import { Owner } from './owner.tsx';
import { People } from './people.tsx';
import { useBot } from './queries.ts';
import './bot.css';

/** What keeps the bot from hearing, unless the loop's own problem says so already. */
export function BotNotices({ loop: { id, bot, problem: told } }: { loop: LoopView }): ReactNode {
  if (bot?.state === 'hibernating') {
    const detail = t('Nobody has used it for seven days. A mention or your direct message wakes it.');
    return <Notice tone="idle" text={t('This bot is hibernating.')} detail={detail} />;
  }
  if (bot?.state !== 'offline' || !bot.problem || told) return null;
  return (
    <ProblemNotice problem={bot.problem}>
      <RemedyButton problem={bot.problem} />
      <Button label={t('Try again')} icon={RefreshCw} run={() => api('bot.reconnect', { id })} />
    </ProblemNotice>
  );
}

/** Whom the bot answers, and where. */
export function BotRights({ loop }: { loop: LoopView }): ReactNode {
  const query = useBot(loop.id);
  const bot = query.data;
  if (!bot) return <QueryProblem query={query} />;
  return (
    <>
      <Owner bot={bot} />
      {(bot.owner || bot.channels.length > 0) && <Channels bot={bot} />}
      {bot.owner && <People bot={bot} settings={BotSettings.parse(loop.settings)} />}
    </>
  );
}
