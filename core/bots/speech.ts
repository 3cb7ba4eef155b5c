import { z } from 'zod';
import { ChatMarkState } from '../capabilities/chat.ts';
import type { EffectOf } from '../effects.ts';
import { bytesOf, startOf } from '../text/bytes.ts';

// What an agent may hand to its three writing tools. None has a target: code knows the thread.

export const LONGEST_REPLY_BYTES = 1024;

export const Speech = z.object({
  text: z.string().trim().min(1).max(100_000).describe('The whole reply, in plain text.'),
  summary: z
    .string()
    .trim()
    .max(2000)
    .optional()
    .describe('For a text over 1 KiB, which goes as an attachment: what to show in the thread.'),
  remindAfterMinutes: z
    .int()
    .min(0)
    .max(24 * 60)
    .describe('If you wait for a reply: when to wake you if none has come, up to 1440. Otherwise 0.'),
});
export type Speech = z.infer<typeof Speech>;

export const Mark = z.object({
  message: z.string().max(200).describe('The id of a message in this thread.'),
  state: ChatMarkState,
  note: z
    .string()
    .trim()
    .min(1, 'A mark needs a note.')
    .max(200)
    .describe('One line on how it stands, which other bots can read.'),
});
export type Mark = z.infer<typeof Mark>;

export const ChangeWish = z.object({
  repository: z.string().max(500),
  title: z.string().trim().min(1).max(200),
  details: z.string().trim().min(1).max(4000).describe('All that someone who has not read the thread needs.'),
});
export type ChangeWish = z.infer<typeof ChangeWish>;

/** A long reply would bury the channel, so it becomes a summary and an attachment. */
export function fitReply(text: string, summary = ''): Pick<EffectOf<'chat.send'>, 'body' | 'attachment'> {
  if (bytesOf(text) <= LONGEST_REPLY_BYTES) return { body: text };
  const [opening = ''] = text.split('\n\n');
  return { body: clipBytes(summary || opening), attachment: { name: 'reply.md', text } };
}

function clipBytes(text: string): string {
  if (bytesOf(text) <= LONGEST_REPLY_BYTES) return text;
  return `${startOf(text, LONGEST_REPLY_BYTES - bytesOf('…'))}…`;
}
