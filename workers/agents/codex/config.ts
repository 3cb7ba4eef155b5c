import { join } from 'node:path';
import { t } from '../../../core/i18n/index.ts';
import { fail } from '../../../core/problem.ts';
import { readConfigFile } from '../config-file.ts';
import { homeOf, type Cli } from '../driver.ts';

export const KEY_VARIABLES = ['OPENAI_API_KEY', 'CODEX_API_KEY'];

type Value = string | number | boolean | Config;
export interface Config {
  readonly [key: string]: Value;
}

/** Each top-level key, which may be dotted, as a `-c` override. Codex refuses one that it does not know. */
export function configArgs(config: Config): string[] {
  return Object.entries(config).flatMap(([key, value]) => ['-c', `${key}=${toml(value)}`]);
}

function toml(value: Value): string {
  // JSON's escapes are TOML's too, but TOML also forbids a bare DEL and half a character.
  if (typeof value === 'string') return JSON.stringify(value.toWellFormed()).replaceAll('\x7f', '\\u007f');
  if (typeof value !== 'object') return String(value);
  const pairs = Object.entries(value).map(([key, inner]) => `${toml(key)}=${toml(inner)}`);
  return `{${pairs.join()}}`;
}

export function featuresOff(...names: string[]): Config {
  return Object.fromEntries(names.map((name) => [`features.${name}`, false]));
}

export function codexHome(cli: Cli): string {
  return cli.env.CODEX_HOME ?? join(homeOf(cli), '.codex');
}

/** How Codex reaches its model: the owner's key or address if they set one, and otherwise its own login. */
export async function accountConfig(cli: Cli): Promise<Config> {
  const key = KEY_VARIABLES.find((name) => cli.ownerEnv[name]);
  const address = cli.ownerEnv.OPENAI_BASE_URL;
  const login = key ? {} : await loginStore(cli);
  if (!key && !address) return login;
  return {
    ...login,
    model_provider: 'loopx',
    'model_providers.loopx': {
      name: 'Loop X',
      base_url: plainAddress(address || 'https://api.openai.com/v1'),
      wire_api: 'responses',
      request_max_retries: 1,
      stream_max_retries: 2,
      ...(key ? { env_key: key } : { requires_openai_auth: true }),
    },
  };
}

/** The owner's config file is ignored, apart from the line that says where their login is kept. */
async function loginStore(cli: Cli): Promise<Config> {
  const file = await readConfigFile(cli, join(codexHome(cli), 'config.toml'));
  const store = /^[^\S\r\n]*cli_auth_credentials_store\s*=\s*["'](\w+)["']/m.exec(file)?.[1];
  return store ? { cli_auth_credentials_store: store } : {};
}

/** The address goes on a command line, where a password must not. */
function plainAddress(address: string): string {
  const url = URL.parse(address);
  if (url && /^https?:$/.test(url.protocol) && !url.username && !url.password && !url.search) return address;
  return fail(
    'invalid',
    t('OPENAI_BASE_URL must be an http or https address with no password and no query.'),
    {
      fix: t('Correct it in Settings, and put the key in OPENAI_API_KEY.'),
      agent: 'codex',
    },
  );
}
