import { join } from 'node:path';
import { z } from 'zod';
import { parseJson } from '../../core/json-text.ts';
import { readConfigFile } from './config-file.ts';
import { type Cli, type Driver, homeOf, type Login } from './driver.ts';

const Logins = z.record(z.string(), z.object({ type: z.string() })).catch({});
const PiSettings = z.object({ defaultProvider: z.string().optional() }).catch({});
const Request = z.object({ tools: z.array(z.object({ name: z.string() })).default([]) });

/** Pi lists it, and nothing stands behind it. */
const PLACEHOLDER = '__pi_deferred_placeholder__';
const KEY_VARIABLE = /_API_KEY$|^AWS_(?:PROFILE|ACCESS_KEY_ID|BEARER_TOKEN_BEDROCK)$/;

/** Both name a model as `vendor/model`. */
export function vendorOf({ model }: Cli): string | undefined {
  return /^([^/]+)\//.exec(model ?? '')?.[1];
}

/** The owner's addresses by vendor, each ending in `/v1` where `isVersioned` says that the CLI wants that. */
export function addressesOf({ ownerEnv }: Cli, isVersioned: boolean): [vendor: string, url: string][] {
  const anthropic = ownerEnv.ANTHROPIC_BASE_URL?.replace(/(?:\/v1)?\/?$/, isVersioned ? '/v1' : '');
  return Object.entries({ anthropic, openai: ownerEnv.OPENAI_BASE_URL }).flatMap(
    ([vendor, url]): [string, string][] => (url ? [[vendor, url]] : []),
  );
}

/** With no vendor named the CLI may pick any of its logins, so one stored key makes it `key`. */
async function loginIn(cli: Cli, file: string, vendor: string | undefined): Promise<Login> {
  const logins = Object.entries(Logins.parse(parseJson(await readConfigFile(cli, file)))).filter(
    ([name]) => !vendor || name === vendor,
  );
  if (logins.length === 0) return 'none';
  return logins.every(([, { type }]) => type === 'oauth') ? 'subscription' : 'key';
}

function selfCheck(folderVariable: string): NonNullable<Driver['selfCheck']> {
  return {
    env: (url, folder) => ({
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: 'self-check',
      [folderVariable]: folder,
    }),
    model: '',
    tools: (body) =>
      Request.parse(body)
        .tools.map(({ name }) => name)
        .filter((name) => name !== PLACEHOLDER),
  };
}

export const pi: Driver = {
  name: 'pi',
  signInCommand: 'pi',
  keyVariable: KEY_VARIABLE,
  env: { PI_OFFLINE: '1', PI_TELEMETRY: '0' },
  async login(cli) {
    const folder = cli.env.PI_CODING_AGENT_DIR ?? join(homeOf(cli), '.pi', 'agent');
    const settings = await readConfigFile(cli, join(folder, 'settings.json'));
    const { defaultProvider } = PiSettings.parse(parseJson(settings));
    return loginIn(cli, join(folder, 'auth.json'), cli.model ? vendorOf(cli) : defaultProvider);
  },
  selfCheck: selfCheck('PI_CODING_AGENT_DIR'),
};

const OPENCODE_OFF = [
  'AUTOUPDATE',
  'MODELS_FETCH',
  'LSP_DOWNLOAD',
  'CLAUDE_CODE',
  'EXTERNAL_SKILLS',
  'PROJECT_CONFIG',
];

export const opencode: Driver = {
  name: 'opencode',
  signInCommand: 'opencode auth login',
  keyVariable: KEY_VARIABLE,
  env: Object.fromEntries(OPENCODE_OFF.map((name) => [`OPENCODE_DISABLE_${name}`, '1'])),
  login(cli) {
    const data = cli.env.XDG_DATA_HOME ?? join(homeOf(cli), '.local', 'share');
    return loginIn(cli, join(data, 'opencode', 'auth.json'), vendorOf(cli));
  },
  selfCheck: selfCheck('XDG_DATA_HOME'),
};
