import { z } from 'zod';
import { AgentCall } from '../agents.ts';
import { Done, method, Nothing } from './rpc.ts';

export const AssistantTurn = z.object({
  id: z.string(),
  question: z.string(),
  /** The owner's local time, with its zone. */
  now: z.string(),
  /** The conversation so far, for an agent that was not there. */
  history: z.string(),
  /** What has become of its cards. */
  cards: z.string(),
});
export type AssistantTurn = z.infer<typeof AssistantTurn>;

/** None of these names a conversation: main knows which one the job serves. */
export const assistantHostCalls = {
  /** It waits a little for a follow-up, and answers with nothing when the job should end. */
  'assistant.next': method(Nothing, AssistantTurn.optional()),
  /** Waits for a message that could join the turn under way, and answers with nothing once that is over. */
  'assistant.more': method(Nothing, AssistantTurn.optional()),
  /** The agent took that message. Until then it stays queued. */
  'assistant.joined': method(AssistantTurn.pick({ id: true }), Done),
  /** The whole answer so far. */
  'assistant.say': method(z.object({ text: z.string(), isFinal: z.boolean() }), Done),
  'assistant.used': method(AgentCall, Done),
  /** The kinds of loop that it may propose, as JSON. */
  'assistant.kinds': method(Nothing, z.string()),
  /** Takes a `Wish`, and makes a card of it. */
  'assistant.propose': method(z.record(z.string(), z.unknown()), Done),
};
