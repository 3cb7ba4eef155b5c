import { Option, type Command } from 'commander';
import { AgentName } from '../../core/agents.ts';
import { digestAsText } from '../../core/digest.ts';
import { researchOf } from '../../core/loops/topics.ts';
import { fold } from '../../core/text/plain.ts';
import { collect, noWaitOption, wholeNumber } from '../arguments.ts';
import type { Session } from '../session.ts';
import { lines, paragraphs, when } from '../text/layout.ts';
import { followOrLeave } from './runs.ts';

interface ResearchOptions {
  agent?: AgentName;
  use?: string[];
  wait: boolean;
}

export function addResearchCommands(program: Command, session: Session): void {
  const { api, report } = session;

  program
    .command('research <question...>')
    .description('research one question on the web, and print the answer with its sources')
    .addOption(
      new Option('--agent <name>', 'the first that is ready, unless given').choices(AgentName.options),
    )
    .option('--use <account>', 'search with this account, not with the agent’s own search', collect)
    .addOption(noWaitOption())
    .action(async (words: string[], { wait, ...options }: ResearchOptions) =>
      followOrLeave(await api('run.research', { question: words.join(' '), ...options }), wait, session),
    );

  program
    .command('topics <loop> [topic]')
    .description('read a topic monitor’s briefings, newest first')
    .option('--limit <count>', 'how many', wholeNumber(200), 10)
    .action(async (id: string, topic: string | undefined, { limit }: { limit: number }) => {
      const all = (await api('loop.results', { id, limit: 200 })).filter(researchOf);
      const key = all.find(({ title }) => fold(title) === fold(topic ?? ''))?.key;
      const items = all.filter((item) => !topic || item.key === key).slice(0, limit);
      const texts = items.map(({ title, summary, briefing, detail }) =>
        lines(when(researchOf({ detail })?.at), briefing ? digestAsText(briefing) : lines(title, summary)),
      );
      report(items, paragraphs(...texts) || 'There is no briefing yet.');
    });
}
