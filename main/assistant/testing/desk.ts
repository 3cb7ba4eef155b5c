import { vi } from 'vitest';
import { AGENTS } from '../../../core/agents.ts';
import { toProblem } from '../../../core/problem.ts';
import { talk } from '../../../workers/assistant/talk.ts';
import { converse } from '../../../workers/sessions/conversation.ts';
import * as sessions from '../../../workers/sessions/index.ts';
import { served } from '../../../workers/sessions/tool-server.ts';
import { engineWithLoop, settle } from '../../testing/engine.ts';
import { agentCall } from '../../testing/worker.ts';

/**
 * The real engine and the assistant's real worker code, with a stand-in for the agent's process: `agent.script`
 * takes each turn.
 */
export async function assistantDesk(loop = {}) {
  const app = await engineWithLoop(loop);
  const agent = {
    script: (_turn): unknown => 'Hello.',
    /** Whether an agent that steers takes a message in mid-turn. */
    takes: (_prompt): unknown => true,
    /** Each process, with the messages that it was sent. */
    sessions: [],
    /** All that any of them was told. */
    heard: [],
  };
  vi.spyOn(sessions, 'startSession').mockImplementation(async (_job, setup, options) =>
    open(agent, setup, options),
  );
  app.world.jobs['assistant.talk'] = (input, worker) => talk(worker, input.agent);

  const desk = {
    app,
    agent,
    async send(question, more = {}) {
      const exchange = await app.api('assistant.ask', { question, ...more });
      await settle();
      return exchange;
    },
    async ask(question, more = {}) {
      const ended = await app.api('assistant.wait', await desk.send(question, more));
      await settle();
      return ended;
    },
    exchanges: async (id) => (await app.api('assistant.show', { id })).exchanges,
    /** One turn in which the agent makes these calls. Gives the exchange, and what each call returned. */
    async calls(question, ...calls) {
      const results = [];
      agent.script = async ({ call }) => {
        for (const [name, input] of calls) results.push(await call(name, input));
        return 'Done.';
      };
      return { ...(await desk.ask(question)), results };
    },
  };
  return desk;
}

function open(agent, setup, options) {
  const session = { name: setup.name, tools: options.tools.map(served), messages: [], isClosed: false };
  agent.sessions.push(Object.assign(session, { admitsConfined: options.admitsConfined }));
  agent.heard.push(options.instructions, JSON.stringify(session.tools));

  async function call(name, input = {}) {
    options.onEvent({ type: 'tool', name });
    const tool = session.tools.find((each) => each.name === name);
    const result = await tool.run(input).catch((error) => `Refused: ${toProblem(error).message}`);
    agent.heard.push(result);
    return result;
  }

  let cut;
  const partner = {
    async turn(prompt, say) {
      session.messages.push(prompt);
      agent.heard.push(prompt);
      const interrupted = new Promise((resolve) => (cut = resolve));
      try {
        say((await Promise.race([agent.script({ prompt, say, call }), interrupted])) ?? '');
      } finally {
        options.onEvent({ type: 'call', call: agentCall(setup.name, { mode: 'tools' }).call });
      }
    },
    steer: AGENTS[setup.name].midTurn === 'steers' ? async (prompt) => agent.takes(prompt) : undefined,
    interrupt: () => cut(),
    async close() {
      session.isClosed = true;
      cut?.();
      await new Promise(setImmediate);
    },
    lost: new Promise(() => undefined),
  };
  return converse(partner, { ...options, after: () => () => undefined });
}
