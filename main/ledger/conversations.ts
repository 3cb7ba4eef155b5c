import type { Database } from 'better-sqlite3';
import { z } from 'zod';
import { Conversation, Exchange, OfferState } from '../../core/api/assistant.ts';
import { Instant } from '../../core/basics.ts';
import { LoopConfig } from '../../core/loop-config.ts';
import { documents } from './documents.ts';

const ExchangeRow = Exchange.extend({
  /** The runs that tools returned during its turn. */
  shown: z.array(z.string()),
});
export type ExchangeRow = z.infer<typeof ExchangeRow>;

/** What a card would do. `loop` is the loop as it was when the card was made. */
const Plan = z.discriminatedUnion('type', [
  z.object({ type: z.literal('run'), loop: LoopConfig, rehearse: z.boolean(), url: z.string().optional() }),
  z.object({ type: z.literal('pause'), loop: LoopConfig, until: Instant.optional() }),
  z.object({ type: z.literal('resume'), loop: LoopConfig }),
  z.object({ type: z.literal('loop'), loop: LoopConfig, instructions: z.string().optional() }),
  z.object({ type: z.literal('research'), question: z.string() }),
]);
export type Plan = z.infer<typeof Plan>;

const Offer = z.object({
  id: z.string(),
  conversation: z.string(),
  exchange: z.string(),
  state: OfferState,
  plan: Plan,
  run: z.string().optional(),
});
export type Offer = z.infer<typeof Offer>;

export interface ConversationsTable {
  put(conversation: Conversation): Conversation;
  get(id: string): Conversation | undefined;
  /** Newest first. */
  all(): Conversation[];
  /** With its exchanges and cards. */
  remove(id: string): void;
}

export function conversationsTable(db: Database): ConversationsTable {
  const rows = documents(db, 'conversations', Conversation);
  return {
    put: rows.put,
    get: (id) => rows.one('WHERE id = ?', id),
    all: () => rows.all('ORDER BY updated_at DESC, rowid DESC'),
    remove: (id) => void rows.remove('WHERE id = ?', id),
  };
}

/** Rows that belong to a conversation. Lists are oldest first. */
export interface ConversationRows<Row> {
  put(row: Row): Row;
  get(id: string): Row | undefined;
  of(conversation: string): Row[];
  /** Those of any conversation that have not been settled. */
  open(): Row[];
}

function conversationRows<Row>(db: Database, table: string, schema: z.ZodType<Row>): ConversationRows<Row> {
  const rows = documents(db, table, schema);
  return {
    put: rows.put,
    get: (id) => rows.one('WHERE id = ?', id),
    of: (conversation) => rows.all('WHERE conversation = ? ORDER BY seq', conversation),
    open: () => rows.all('WHERE is_open ORDER BY seq'),
  };
}

export function exchangesTable(db: Database): ConversationRows<ExchangeRow> {
  return conversationRows(db, 'exchanges', ExchangeRow);
}

export function offersTable(db: Database): ConversationRows<Offer> {
  return conversationRows(db, 'offers', Offer);
}
