import { onTestFinished } from 'vitest';
import { z } from 'zod';
import type { AgentName } from '../../../core/agents.ts';
import { fail } from '../../../core/problem.ts';
import type { Script } from '../../../e2e/stand-ins/model/index.ts';
import { bench } from '../../agents/testing/bench.ts';
import { startSession } from '../index.ts';
import type { SessionEvent } from '../session.ts';

/** A real CLI in a scratch home against a scripted model, and a way to start sessions with one tool, `look_up`. */
export async function sessionBench(name: AgentName, script: Script, options = {}) {
  const made = await bench(name, script, options);
  const events: SessionEvent[] = [];
  const lookedUp: string[] = [];
  const lookUp = {
    name: 'look_up',
    description: 'Looks a word up.',
    input: z.object({ word: z.string() }),
    async run({ word }) {
      lookedUp.push(word);
      return word === 'missing' ? fail('not-found', 'There is no such word.') : `${word} means 你好`;
    },
  };
  async function start(more = {}) {
    const session = await startSession(made.context, made.setup, {
      instructions: 'Be the dictionary.',
      tools: [lookUp],
      turnTimeoutMs: 120_000,
      onEvent: (event) => void events.push(event),
      ...more,
    });
    onTestFinished(() => session.stop());
    return session;
  }
  const eventsOf = (type: SessionEvent['type']) => events.filter((event) => event.type === type);
  return { ...made, events, eventsOf, lookedUp, start };
}
