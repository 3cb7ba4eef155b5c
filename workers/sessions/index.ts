import { isConfined } from '../../core/agents.ts';
import { locate } from '../agents/locate.ts';
import { requireLogin } from '../agents/login.ts';
import { agentError, refuseMode } from '../agents/problems.ts';
import { afterAwake } from '../process/awake-clock.ts';
import { converse } from './conversation.ts';
import { startPartner } from './partner.ts';
import { checkSessions } from './self-check.ts';
import type { StartSession } from './session.ts';
import { served } from './tool-server.ts';

export const startSession: StartSession = async (context, setup, options) => {
  const mode = isConfined(setup.name) ? 'confined' : 'tools';
  if (mode === 'confined' && !options.admitsConfined) refuseMode(setup.name);
  const cli = await locate(context, setup);
  await requireLogin(cli);
  await checkSessions(cli);
  const partner = await startPartner(cli, {
    mode,
    instructions: options.instructions,
    tools: options.tools.map(served),
    onTool: (name) => options.onEvent({ type: 'tool', name }),
    onCall: (call) => options.onEvent({ type: 'call', call }),
  });
  const timeout = agentError(cli, { kind: 'timeout' }).problem;
  return converse(partner, { ...options, timeout, after: afterAwake });
};
