import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { AgentName, AgentNeeds } from '../../core/agents.ts';
import { type Cli, type Driver, homeOf } from './driver.ts';

/** From the vendors' documents. None of these programs has been run, so the owner can add to each list. */
const KNOWN: Readonly<Partial<Record<AgentName, AgentNeeds>>> = {
  cursor: {
    args: ['acp'],
    hosts: ['*.cursor.sh', '*.cursor.com'],
    loginFiles: ['~/.cursor/auth.json', '~/.config/cursor/auth.json'],
  },
  grok: { args: ['agent', 'stdio'], hosts: ['*.x.ai', '*.grok.com'], loginFiles: ['~/.grok/auth.json'] },
  antigravity: {
    args: process.platform === 'linux' ? ['--uid='] : [],
    hosts: ['oauth2', 'www', 'cloudcode-pa', 'daily-cloudcode-pa', 'generativelanguage'].map(
      (name) => `${name}.googleapis.com`,
    ),
    loginFiles: ['~/.gemini/antigravity-acp/settings.json', '~/.gemini/antigravity-acp/acp_token.json'],
  },
};

/** The owner's arguments replace the known ones. Login files are those that exist, relative to the home folder. */
export function needsOf(cli: Cli): { args: string[]; hosts: string[]; loginFiles: string[] } {
  const [known, own] = [KNOWN[cli.driver.name] ?? {}, cli.needs];
  return {
    args: own.args ?? known.args ?? [],
    hosts: [...(known.hosts ?? []), ...(own.hosts ?? [])],
    loginFiles: [...new Set([...(known.loginFiles ?? []), ...(own.loginFiles ?? [])])]
      .map((path) => path.replace(/^~\//, ''))
      .filter((path) => existsSync(join(homeOf(cli), path))),
  };
}

/** An agent whose own tools cannot be turned off. Whether its login holds shows only when a session starts. */
export function confinedDriver(name: AgentName, signInCommand?: string): Driver {
  return {
    name,
    ...(signInCommand && { signInCommand }),
    keyVariable: /_(?:API_KEY|AUTH_TOKEN)$/,
    env: {},
    login: (cli) =>
      Promise.resolve(name === 'acp' || needsOf(cli).loginFiles.length > 0 ? 'unknown' : 'none'),
  };
}
