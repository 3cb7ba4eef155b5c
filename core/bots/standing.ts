import { z } from 'zod';
import { phrase } from '../i18n/index.ts';
import { isTransient, Problem } from '../problem.ts';

/** How a bot's connection stands. */
export const BotStanding = z.object({
  /** `unpaired` listens for nothing but its pairing code. `offline` comes with a `problem`. */
  state: z.enum(['paused', 'connecting', 'offline', 'unpaired', 'listening', 'hibernating']),
  problem: Problem.optional(),
});
export type BotStanding = z.infer<typeof BotStanding>;

const WORDS: Readonly<Record<BotStanding['state'], string>> = {
  paused: phrase('Paused'),
  connecting: phrase('Connecting'),
  offline: phrase('Offline'),
  unpaired: phrase('Not paired'),
  listening: phrase('Listening'),
  hibernating: phrase('Hibernating'),
};

/** A `phrase`, the same in the window and in the tray. */
export function standingWord({ state, problem }: BotStanding): string {
  if (state !== 'offline' || !problem) return WORDS[state];
  if (isTransient(problem)) return phrase('Reconnecting');
  return problem.kind === 'signed-out' ? phrase('Token revoked') : WORDS.offline;
}
