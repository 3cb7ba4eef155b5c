import { z } from 'zod';
import { AgentMode, AgentName, AgentNeeds, AgentProbe, MidTurn, UsageWindow } from '../agents.ts';
import { Instant, Reference } from '../basics.ts';
import { Variables } from '../fields.ts';
import { method } from '../protocol/rpc.ts';

/** What is known of an agent's subscription, from its last calls. */
export const AgentAllowance = z.object({
  name: AgentName,
  title: z.string(),
  windows: z.array(UsageWindow),
  limitedUntil: Instant.optional(),
});
export type AgentAllowance = z.infer<typeof AgentAllowance>;

export const AgentView = AgentProbe.extend({
  ...AgentNeeds.shape,
  ...AgentAllowance.shape,
  modes: z.array(AgentMode),
  midTurn: MidTurn,
  path: z.string().optional(),
  model: z.string().optional(),
  /** The values are secrets, and are never shown again. */
  envNames: z.array(z.string()),
});
export type AgentView = z.infer<typeof AgentView>;

export const agentCalls = {
  /** Answers from the last look unless `fresh` is set. */
  'agent.list': method(z.object({ fresh: z.boolean().optional() }), z.array(AgentView)),
  /** Unlike `agent.list`, it never starts a CLI. */
  'agent.allowances': method(z.object({}), z.array(AgentAllowance)),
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
