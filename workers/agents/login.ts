import type { AgentProbe } from '../../core/agents.ts';
import { type Cli, hasOwnKey } from './driver.ts';
import { agentError } from './problems.ts';

/** Asked before every start, because a key that the CLI stored by itself would be spent without a word. */
export async function requireLogin(cli: Cli): Promise<AgentProbe['login']> {
  if (hasOwnKey(cli)) return 'key';
  const login = await cli.driver.login(cli);
  if (login === 'subscription') return login;
  if (login === 'unknown') return undefined;
  throw agentError(cli, { kind: login === 'key' ? 'unwanted-key' : 'signed-out' });
}
