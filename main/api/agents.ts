import { AgentName } from '../../core/agents.ts';
import type { agentCalls } from '../../core/api/agents.ts';
import type { Handlers } from '../../core/protocol/rpc.ts';
import { agentView, allowanceOf } from '../agents/probe.ts';
import { changeAgent } from '../agents/setup.ts';
import type { Context } from '../context.ts';

export function agentHandlers(context: Context): Handlers<typeof agentCalls> {
  return {
    'agent.list': ({ fresh = false }) =>
      Promise.all(AgentName.options.map((name) => agentView(context, name, fresh))),
    'agent.allowances': () => AgentName.options.map((name) => allowanceOf(context, name)),
    async 'agent.set'(change) {
      await changeAgent(context, change);
      context.wake();
      return agentView(context, change.name, true);
    },
  };
}
