import { z } from 'zod';
import type { Caller, Reply } from '../protocol/rpc.ts';
import { accountCalls } from './accounts.ts';
import { agentCalls } from './agents.ts';
import { appCalls, Place } from './app.ts';
import { assistantCalls } from './assistant.ts';
import { backupCalls } from './backups.ts';
import { botCalls } from './bots.ts';
import { followUpCalls } from './follow-up.ts';
import { customCalls } from './custom.ts';
import { goalCalls } from './goals.ts';
import { loopCalls } from './loops.ts';
import { movingInCalls } from './moving-in.ts';
import { reviewCalls } from './review.ts';
import { runCalls } from './runs.ts';
import { signInCalls } from './sign-in.ts';
import { statusCalls } from './status.ts';

export const engineCalls = {
  ...statusCalls,
  ...accountCalls,
  ...signInCalls,
  ...agentCalls,
  ...loopCalls,
  ...customCalls,
  ...runCalls,
  ...reviewCalls,
  ...followUpCalls,
  ...goalCalls,
  ...botCalls,
  ...assistantCalls,
  ...movingInCalls,
};
export type EngineCalls = typeof engineCalls;

/** The one API of the window, the tray, the browser tab and the `loopx` command. */
export const apiCalls = { ...engineCalls, ...backupCalls, ...appCalls };
export type ApiCalls = typeof apiCalls;
export type Api = Caller<ApiCalls>;

export const Topic = z.enum(['status', 'accounts', 'agents', 'runs', 'review', 'goals', 'assistant', 'app']);
export type Topic = z.infer<typeof Topic>;

/** Sent to every client. A change carries no data: the client asks again for what it shows. */
export const ApiEvent = z.discriminatedUnion('type', [
  z.object({ type: z.literal('changed'), topics: z.array(Topic) }),
  z.object({ type: z.literal('timeline'), run: z.string() }),
  z.object({ type: z.literal('navigate'), place: Place }),
  z.object({ type: z.literal('menu'), command: z.enum(['palette', 'new', 'new-goal', 'find']) }),
]);
export type ApiEvent = z.infer<typeof ApiEvent>;

/** What the preload script puts on `window.loopx`. The browser tab builds the same over HTTP. */
export interface Bridge {
  dispatch(name: string, input: unknown): Promise<Reply>;
  subscribe(listener: (event: unknown) => void): () => void;
}
