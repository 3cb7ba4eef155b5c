import { Option, type Command } from 'commander';
import { AgentName } from '../../core/agents.ts';
import { cautionAbout } from '../../core/api/assistant.ts';
import { noWaitOption } from '../arguments.ts';
import { textOrInput } from '../input.ts';
import { EXIT, type Session } from '../session.ts';
import { cardText, exchangeText } from '../text/assistant.ts';
import { brief, paragraphs, section, table, when } from '../text/layout.ts';

interface AskOptions {
  in?: string;
  continue?: boolean;
  agent?: AgentName;
  wait: boolean;
}

export function addAssistantCommands(program: Command, session: Session): void {
  const { api, report, terminal } = session;

  program
    .command('ask <question...>')
    .description('ask the assistant about your loops, or for a card; “-” reads standard input')
    .option('--in <conversation>', 'go on with this conversation')
    .addOption(new Option('--continue', 'go on with the latest conversation').conflicts('in'))
    .addOption(
      new Option('--agent <name>', 'the first that is ready, unless given').choices(AgentName.options),
    )
    .addOption(noWaitOption('message'))
    .action(async (words: string[], options: AskOptions) => {
      const question = await textOrInput(words.join(' '), terminal);
      const conversation = options.continue ? (await api('assistant.list', {}))[0]?.id : options.in;
      const caution = options.agent && cautionAbout(options.agent);
      if (caution) session.progress(`${caution.text} ${caution.detail}`);
      const asked = await api('assistant.ask', { question, conversation, agent: options.agent });
      session.progress(`Conversation ${asked.conversation}`);
      if (!options.wait) return report(asked, exchangeText(asked));
      const ended = await api('assistant.wait', { id: asked.id });
      report(ended, exchangeText(ended), ended.state === 'answered' ? EXIT.done : EXIT.failed);
    });

  const assistant = program.command('assistant').description('the assistant’s conversations and cards');
  addConversations(assistant, session);
  addCards(assistant, session);
}

function addConversations(assistant: Command, { api, report }: Session): void {
  assistant
    .command('list')
    .description('list the conversations, newest first')
    .action(async () => {
      const all = await api('assistant.list', {});
      const rows = all.map(({ id, updatedAt, isBusy, title }) => [
        id,
        isBusy ? 'answering' : when(updatedAt),
        brief(title),
      ]);
      report(all, table(['conversation', 'last', 'about'], rows) || 'There are no conversations yet.');
    });

  assistant
    .command('show <conversation>')
    .description('print a conversation')
    .action(async (id: string) => {
      const conversation = await api('assistant.show', { id });
      const texts = conversation.exchanges.flatMap((exchange) => [
        section(`You, ${when(exchange.at)}`, exchange.question),
        section(
          'Assistant',
          exchange.isJoined ? paragraphs(...exchange.cards.map(cardText)) : exchangeText(exchange),
        ),
      ]);
      report(conversation, paragraphs(...texts));
    });

  assistant
    .command('stop <conversation>')
    .description('stop its answer, and drop the messages that wait')
    .action(async (id: string) => {
      await api('assistant.stop', { id });
      report({ stopped: id }, 'Stopped.');
    });

  assistant
    .command('remove <conversation>')
    .description('delete a conversation and its cards')
    .action(async (id: string) => {
      await api('assistant.remove', { id });
      report({ removed: id }, 'Deleted.');
    });
}

function addCards(assistant: Command, { api, report }: Session): void {
  assistant
    .command('cards')
    .description('show the cards that wait for you')
    .action(async () => {
      const cards = await api('assistant.cards', {});
      report(cards, paragraphs(...cards.map(cardText)) || 'No card waits for you.');
    });

  for (const [name, description] of [
    ['confirm', 'do what a card proposes'],
    ['dismiss', 'turn a card down'],
  ] as const) {
    assistant
      .command(`${name} <card>`)
      .description(description)
      .action(async (id: string) => {
        const card = await api(`assistant.${name}`, { id });
        report(card, cardText(card));
      });
  }
}
