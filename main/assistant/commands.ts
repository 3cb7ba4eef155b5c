import type { AgentName } from '../../core/agents.ts';
import { isUnderWay } from '../../core/api/assistant.ts';
import { instant } from '../../core/basics.ts';
import { t } from '../../core/i18n/index.ts';
import { fail } from '../../core/problem.ts';
import { clippedLine, stripControls } from '../../core/text/plain.ts';
import { redact } from '../../core/text/secrets.ts';
import type { Context } from '../context.ts';
import type { ExchangeRow } from '../ledger/conversations.ts';
import { changeExchange, conversationNamed, shortId, underWay } from './record.ts';
import { attend, type Talks } from './talk.ts';

const MOST_CONVERSATIONS = 500;
const MOST_EXCHANGES = 50;
/** Across all conversations, which also bounds the agents at work. */
const MOST_UNDER_WAY = 5;

interface Asked {
  readonly question: string;
  readonly conversation?: string | undefined;
  readonly agent?: AgentName | undefined;
}

export async function ask(context: Context, talks: Talks, asked: Asked): Promise<ExchangeRow> {
  const { ledger, vault, clock, changes } = context;
  // Only a secret that has been opened can be masked, here and in what the tools return.
  await vault.openAll();
  const question = redact(stripControls(asked.question), vault.known()).trim();
  const at = instant(clock.now());
  const conversation =
    asked.conversation === undefined
      ? { id: shortId(), title: clippedLine(question, 100), agent: undefined }
      : conversationNamed(context, asked.conversation);
  refuseUnfit(context, conversation.id, question);

  const exchange = ledger.transaction(() => {
    const { id } = ledger.conversations.put({
      ...conversation,
      agent: asked.agent ?? conversation.agent,
      updatedAt: at,
    });
    for (const old of ledger.conversations.all().slice(MOST_CONVERSATIONS))
      if (!talks.has(old.id)) ledger.conversations.remove(old.id);
    const blank = { state: 'queued', answer: '' } as const;
    return ledger.exchanges.put({ ...blank, id: shortId(), conversation: id, at, question, shown: [] });
  });
  changes.announce('assistant');
  attend(context, talks, conversation.id);
  return exchange;
}

function refuseUnfit({ ledger }: Context, conversation: string, question: string): void {
  if (!question) fail('invalid', t('Type a question.'), { path: 'question' });
  if (ledger.exchanges.of(conversation).length >= MOST_EXCHANGES)
    fail('conflict', t('This conversation is full.'), { fix: t('Start a new one.') });
  if (ledger.exchanges.open().length >= MOST_UNDER_WAY) {
    fail('conflict', t('Too many messages are waiting for an answer.'), {
      fix: t('Wait for one, or stop them.'),
    });
  }
}

export async function awaitExchange({ ledger, live, changes }: Context, id: string): Promise<ExchangeRow> {
  for (;;) {
    if (live.quitting) fail('stopped', t('Loop X is quitting.'));
    const exchange = ledger.exchanges.get(id) ?? fail('not-found', t('The conversation has been deleted.'));
    if (!isUnderWay(exchange)) return exchange;
    await changes.next();
  }
}

export async function stopConversation(context: Context, talks: Talks, id: string): Promise<void> {
  for (const exchange of underWay(context, conversationNamed(context, id).id))
    changeExchange(context, exchange.id, { state: 'stopped' });
  const talk = talks.get(id);
  talk?.stop.abort();
  await talk?.ended;
}

/** Its open cards go with it. What a confirmed one did stays. */
export async function removeConversation(context: Context, talks: Talks, id: string): Promise<void> {
  const stopped = stopConversation(context, talks, id);
  context.ledger.conversations.remove(id);
  context.changes.announce('assistant');
  await stopped;
}
