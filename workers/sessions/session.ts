import type { z } from 'zod';
import type { AgentCall, AgentSetup } from '../../core/agents.ts';
import type { Problem } from '../../core/problem.ts';
import type { ProcessContext } from '../process/context.ts';

/** One of Loop X's own tools. What `run` returns goes to the agent, and so does the message of a problem. */
export interface Tool<Input extends z.ZodObject = z.ZodObject> {
  readonly name: string;
  readonly description: string;
  readonly input: Input;
  run(input: z.output<Input>): Promise<string>;
}

/** Infers the type of `run`'s input. A name is lower case, with underscores. */
export function tool<Input extends z.ZodObject>(definition: Tool<Input>): Tool {
  return definition;
}

export interface SessionOptions {
  /** Trusted text: Loop X's and the owner's. */
  readonly instructions: string;
  /** All that the agent can do: it has no shell and no files. A session that cannot hold to this does not start. */
  readonly tools: readonly Tool[];
  /**
   * Also admits an agent whose mode is `confined`: it keeps its own tools inside Loop X's sandbox, and they can read
   * its login. Set it only where the owner chose that agent and nobody else can speak to it.
   */
  readonly admitsConfined?: boolean;
  /** For one turn, counted while the Mac is awake. */
  readonly turnTimeoutMs: number;
  onEvent(event: SessionEvent): void;
}

export type Settlement =
  /** `text` is all that the agent said in the turn that took the message. */
  | { readonly status: 'answered'; readonly text: string }
  | { readonly status: 'interrupted' }
  | { readonly status: 'failed'; readonly problem: Problem };

export type SessionEvent =
  /** More of the answer, as it is written. Never reasoning. */
  | { readonly type: 'text'; readonly text: string }
  | { readonly type: 'tool'; readonly name: string }
  /** Once for each turn, also when it fails. */
  | { readonly type: 'call'; readonly call: AgentCall }
  /** Exactly once for each message that was sent. */
  | { readonly type: 'settled'; readonly message: string; readonly settlement: Settlement }
  /** The last event. Every message has settled by then. */
  | { readonly type: 'ended'; readonly problem?: Problem };

export interface Snapshot {
  readonly state: 'idle' | 'working' | 'ended';
  /** The messages that have not settled, oldest first. */
  readonly unsettled: readonly string[];
  /** What the agent has said so far in the turn under way. */
  readonly text: string;
}

export interface Message {
  readonly id: string;
  /** It may be outside text. */
  readonly text: string;
  /**
   * For a caller that keeps its own queue. The message is then for the turn under way alone: this is called as
   * it joins that turn, and if it comes too late it settles as interrupted, unseen by the agent.
   */
  readonly onJoin?: () => void;
}

/** A conversation with one agent process. It saves no transcript, so history is the caller's to keep. */
export interface Session {
  /** Resolves as the message settles, and never rejects. */
  send(message: Message): Promise<Settlement>;
  /** Ends the turn under way and drops what is queued. The session goes on. */
  interrupt(): Promise<void>;
  /** Resolves once the processes are gone. */
  stop(): Promise<void>;
  snapshot(): Snapshot;
}

/** What `index.ts` exports as `startSession`. It throws a problem when the agent cannot be used. */
export type StartSession = (
  context: ProcessContext,
  setup: AgentSetup,
  options: SessionOptions,
) => Promise<Session>;
