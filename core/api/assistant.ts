import { z } from 'zod';
import { AgentName, AGENTS, isConfined, Usage } from '../agents.ts';
import { Instant } from '../basics.ts';
import { LongText } from '../fields.ts';
import { t } from '../i18n/index.ts';
import { LoopConfig } from '../loop-config.ts';
import { Problem } from '../problem.ts';
import { Done, method, Nothing } from '../protocol/rpc.ts';
import { Permissions } from './loops.ts';

/** Where the figures keep the assistant's usage. No loop can have this id. */
export const ASSISTANT_FIGURES = '(assistant)';
export const LONGEST_QUESTION = 8000;

export const Conversation = z.object({
  id: z.string(),
  /** The start of its first question. */
  title: z.string(),
  /** Unless the owner chooses, the first that is ready. It then stays. */
  agent: AgentName.optional(),
  updatedAt: Instant,
});
export type Conversation = z.infer<typeof Conversation>;

/** One message of the owner's, and what came of it. */
export const Exchange = z.object({
  id: z.string(),
  conversation: z.string(),
  at: Instant,
  question: z.string(),
  state: z.enum(['queued', 'answering', 'answered', 'stopped', 'failed']),
  /** Untrusted Markdown, as far as it is written. It cites a run as `[run:ID]`. */
  answer: z.string(),
  /** The next message joined its turn. The two have one answer, which a transcript shows under the last. */
  isJoined: z.boolean().optional(),
  problem: Problem.optional(),
  usage: Usage.optional(),
});
export type Exchange = z.infer<typeof Exchange>;

export function isUnderWay({ state }: Pick<Exchange, 'state'>): boolean {
  return state === 'queued' || state === 'answering';
}

/** What the owner must be told who chooses an agent that keeps its own tools. */
export function cautionAbout(name: AgentName): { text: string; detail: string } | undefined {
  if (!isConfined(name)) return undefined;
  return {
    text: t('{{agent}} keeps its own tools, such as a shell.', { agent: AGENTS[name].title }),
    detail: t(
      'They run in the sandbox, away from your home folder and accounts, but can read its own login or key and reach its hosts. Outside text in a run could make it use them.',
    ),
  };
}

export const OfferState = z.enum(['open', 'confirmed', 'dismissed']);

/** A card. Its words are code's, and `facts` holds every value that confirming it would use. */
export const OfferView = z.object({
  id: z.string(),
  conversation: z.string(),
  state: OfferState,
  title: z.string(),
  note: z.string().optional(),
  facts: z.array(z.object({ label: z.string(), value: z.string(), isCode: z.boolean().optional() })),
  /** For a new loop. */
  loop: LoopConfig.optional(),
  instructions: z.string().optional(),
  permissions: Permissions.optional(),
  /** The run that confirming it started. */
  run: z.string().optional(),
});
export type OfferView = z.infer<typeof OfferView>;

export const RunLink = z.object({
  id: z.string(),
  loop: z.string(),
  createdAt: Instant,
  isCited: z.boolean(),
});
export type RunLink = z.infer<typeof RunLink>;

export const ExchangeView = Exchange.extend({
  /** Only runs that a tool returned: those that the answer cites, then some others that it was shown. */
  runs: z.array(RunLink),
  cards: z.array(OfferView),
});
export type ExchangeView = z.infer<typeof ExchangeView>;

const Question = z
  .string()
  .trim()
  .min(1, { error: () => t('Type a question.') })
  .max(LONGEST_QUESTION, {
    error: () => t('Use at most {{limit}} characters.', { limit: LONGEST_QUESTION }),
  });

export const EditedLoop = LoopConfig.extend({
  instructions: LongText.min(1, { error: () => t('Fill this in.') }).optional(),
});
export type EditedLoop = z.infer<typeof EditedLoop>;

const ById = z.object({ id: z.string().max(200) });

export const assistantCalls = {
  /** Newest first. */
  'assistant.list': method(Nothing, z.array(Conversation.extend({ isBusy: z.boolean() }))),
  'assistant.show': method(ById, Conversation.extend({ exchanges: z.array(ExchangeView) })),
  /** Answers at once. Without `conversation` it starts one. A message sent during a turn queues or steers. */
  'assistant.ask': method(
    z.object({ question: Question, conversation: ById.shape.id.optional(), agent: AgentName.optional() }),
    ExchangeView,
  ),
  /** Answers once this exchange has ended. */
  'assistant.wait': method(ById, ExchangeView),
  /** Ends the conversation's turn and drops its queue. Answers once its agent is gone. */
  'assistant.stop': method(ById, Done),
  'assistant.remove': method(ById, Done),
  /** The open cards of every conversation, oldest first. */
  'assistant.cards': method(Nothing, z.array(OfferView)),
  /** Works once. For a new loop, `edited` is added in place of the one proposed. */
  'assistant.confirm': method(ById.extend({ edited: EditedLoop.optional() }), OfferView),
  'assistant.dismiss': method(ById, OfferView),
};
