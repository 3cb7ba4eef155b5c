import { join } from 'node:path';
import { PROXY_VARIABLE } from '../../../core/environment.ts';
import { SHARED_FOLDERS, type Confinement } from '../../process/context.ts';
import { quote } from '../../process/quote.ts';
import { serviceAddresses, serviceBridgeScript } from '../../process/service-bridge.ts';
import type { Cli } from '../driver.ts';

const isShellName = (name: string) => /^[A-Za-z_]\w*$/.test(name);

/** The sandbox sets the proxy variables itself, to its own filter. */
const mayChange = (name: string) => isShellName(name) && !PROXY_VARIABLE.test(name);

/** The confinement as Claude Code's `sandbox` setting. */
export function sandboxSettings(cli: Cli, confinement: Confinement): object {
  const { worktree, denied, readable, writable, hosts, ports, localServers } = confinement;
  return {
    enabled: true,
    failIfUnavailable: true,
    allowUnsandboxedCommands: false,
    filesystem: {
      denyRead: [...denied, ...(cli.env.CLAUDE_CONFIG_DIR ? [cli.env.CLAUDE_CONFIG_DIR] : [])],
      allowRead: [worktree, ...readable, ...writable],
      allowWrite: [worktree, ...writable],
      denyWrite: [join(worktree, '.git'), ...SHARED_FOLDERS],
    },
    network: {
      strictAllowlist: true,
      allowedDomains: [...hosts, ...serviceAddresses(ports)],
      allowLocalPorts: ports,
      allowLocalBinding: localServers ?? false,
    },
    credentials: {
      envVars: Object.keys(cli.ownerEnv)
        .filter(mayChange)
        .map((name) => ({ name, mode: 'deny' })),
    },
  };
}

/** Runs in the sandbox before each command, and swaps the CLI's environment for the confinement's. */
export function commandPrelude(cli: Cli, { env, ports }: Confinement): string {
  const exports = Object.entries(env).filter(([name]) => mayChange(name));
  return [
    serviceBridgeScript(ports),
    `unset ${Object.keys(cli.env).filter(mayChange).join(' ')}`,
    ...exports.map(([name, value]) => `export ${name}=${quote(value)}`),
  ].join('\n');
}
