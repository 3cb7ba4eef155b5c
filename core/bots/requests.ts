import { z } from 'zod';
import { Instant } from '../basics.ts';
import { ChatChannel, ChatPlace } from '../capabilities/chat.ts';
import { Project } from '../capabilities/issues.ts';

export const RepositoryRef = z.object({ account: z.string(), project: z.string() });
export type RepositoryRef = z.infer<typeof RepositoryRef>;

/** A change that someone asked a bot for. These words are all that the fixer gets of the thread. */
export const AskedChange = z.object({
  repository: RepositoryRef,
  /** As the service knows it. */
  project: Project,
  title: z.string(),
  details: z.string(),
  askedBy: z.string(),
  place: ChatPlace,
  url: z.string().optional(),
});
export type AskedChange = z.infer<typeof AskedChange>;

/** What a bot's card in Review is about. */
export const BotMatter = z.discriminatedUnion('type', [
  z.object({ type: z.literal('channel'), channel: ChatChannel }),
  AskedChange.extend({ type: z.literal('change') }),
  z.object({
    type: z.literal('unanswered'),
    count: z.number(),
    /** The newest of them. */
    messages: z.array(
      z.object({
        from: z.string(),
        text: z.string(),
        at: Instant,
        url: z.string().optional(),
        why: z.string(),
      }),
    ),
  }),
]);
export type BotMatter = z.infer<typeof BotMatter>;
