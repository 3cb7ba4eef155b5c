import { z } from 'zod';
import { AgentMode, AgentName, AgentNeeds, AgentProbe, MidTurn, UsageWindow } from '../agents.ts';
import { Instant, Reference } from '../basics.ts';
import { Variables } from '../fields.ts';
import { method } from '../protocol/rpc.ts';

export const AgentView = AgentProbe.extend({
  ...AgentNeeds.shape,
  name: AgentName,
  title: z.string(),
  modes: z.array(AgentMode),
  midTurn: MidTurn,
  path: z.string().optional(),
  model: z.string().optional(),
  /** The values are secrets, and are never shown again. */
  envNames: z.array(z.string()),
  windows: z.array(UsageWindow),
  limitedUntil: Instant.optional(),
});
export type AgentView = z.infer<typeof AgentView>;

export const agentCalls = {
  /** Answers from the last look unless `fresh` is set. */
  'agent.list': method(z.object({ fresh: z.boolean().optional() }), z.array(AgentView)),
  /** Changes only what is given. An empty path, model, list or variable clears it. */
  'agent.set': method(
    AgentNeeds.extend({
      name: AgentName,
      path: Reference.optional(),
      model: Reference.optional(),
      env: Variables.optional(),
    }),
    AgentView,
  ),
};
