import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { HOUR, MINUTE } from '../../../core/basics.ts';
import { addressesOf, vendorOf } from '../../agents/many-vendors.ts';
import { saveIn } from '../../agents/program.ts';
import type { Protocol } from '../protocol.ts';
import { TOOL_SERVER } from '../tool-server.ts';
import { connectAcp } from './acp.ts';
import { askingServer, freePort } from './opencode-server.ts';

/** OpenCode over ACP, with its own data folder for the login and a private one for all else. */
export const opencode: Protocol = async (start) => {
  const { cli, folder } = start;
  const save = saveIn(folder);
  await save('instructions.md', start.instructions.trim() || 'Answer the user.');
  const permission = { '*': 'deny', [`${TOOL_SERVER}_*`]: 'allow' };
  const vendor = vendorOf(cli);
  const config = {
    ...(cli.model && { model: cli.model }),
    // Left to choose, it may fall back on its makers' free models, which the owner never picked.
    ...(vendor ? { enabled_providers: [vendor] } : { disabled_providers: ['opencode'] }),
    provider: Object.fromEntries(
      addressesOf(cli, true).map(([name, baseURL]) => [name, { options: { baseURL } }]),
    ),
    permission,
    default_agent: 'loopx',
    agent: {
      loopx: { mode: 'primary', prompt: '{file:./instructions.md}', permission },
      title: { disable: true },
    },
    share: 'disabled',
    snapshot: false,
    // A longer result would be saved to a file in its data folder.
    tool_output: { max_lines: 1_000_000, max_bytes: 4_000_000 },
    experimental: { mcp_timeout: HOUR + MINUTE },
  };
  const [port, password] = [await freePort(), randomUUID()];
  const env = {
    OPENCODE_CONFIG: await save('loopx.json', JSON.stringify(config)),
    OPENCODE_DB: ':memory:',
    // It listens on loopback as it works, for anyone unless this is set.
    OPENCODE_SERVER_PASSWORD: password,
    // Where it looks for `.opencode`. HOME itself stays, for version managers.
    OPENCODE_TEST_HOME: folder,
    XDG_CONFIG_HOME: join(folder, 'config'),
    XDG_STATE_HOME: join(folder, 'state'),
    TMPDIR: folder,
    // It would install its plug-in kit into each new config folder.
    npm_config_offline: 'true',
  };
  const args = ['acp', '--pure', '--hostname', '127.0.0.1', '--port', String(port)];
  return connectAcp(start, { args, env }, askingServer(port, password));
};
