import { type AgentName, AGENTS } from '../../core/agents.ts';
import { driverOf, refuseMode, requireLogin } from '../agents/index.ts';
import { locate } from '../agents/locate.ts';
import { agentError } from '../agents/problems.ts';
import { ensureSelfChecked } from '../agents/self-check.ts';
import { afterAwake } from '../process/awake-clock.ts';
import { claude } from './claude.ts';
import { converse } from './conversation.ts';
import { startPartner } from './partner.ts';
import type { Protocol } from './protocol.ts';
import type { StartSession } from './session.ts';

const PROTOCOLS: Readonly<Partial<Record<AgentName, Protocol>>> = { claude };

export const startSession: StartSession = async (context, setup, options) => {
  const protocol = PROTOCOLS[setup.name];
  if (!protocol || !AGENTS[setup.name].modes.includes('tools')) refuseMode(setup.name);
  const cli = await locate(context, driverOf(setup.name), setup);
  await ensureSelfChecked(cli, 'sealed');
  await requireLogin(cli);
  return converse(await startPartner(cli, protocol, options), {
    ...options,
    timeout: agentError(cli, { kind: 'timeout' }).problem,
    after: afterAwake,
  });
};
