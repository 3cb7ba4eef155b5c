import { mkdir, realpath } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Environment } from '../../../core/basics.ts';
import type { Confinement, ProcessContext } from '../../process/context.ts';
import { optional } from '../folders.ts';
import type { Toolchain } from '../toolchain/owner-tools.ts';
import type { WorkspaceRequest } from '../types.ts';
import { withDestinations } from './network.ts';

/** A checkout with its own scratch folders. The agent has one place, and Loop X's checks have another. */
export interface Place {
  readonly root: string;
  readonly tree: string;
  readonly home: string;
  readonly temp: string;
  readonly cache: string;
}

export function placeAt(root: string): Place {
  const at = (name: string) => join(root, name);
  return { root, tree: at('tree'), home: at('home'), temp: at('tmp'), cache: at('cache') };
}

export async function makeScratch({ home, temp, cache }: Place): Promise<void> {
  for (const folder of [home, temp, cache]) await mkdir(folder, { recursive: true });
}

export async function deniedPaths({
  environment,
  dataFolder,
  socketPath,
}: ProcessContext): Promise<string[]> {
  const paths = [homedir(), environment.HOME ?? homedir(), dataFolder, socketPath];
  return [...new Set(await Promise.all(paths.map(async (path) => (await optional(realpath(path))) ?? path)))];
}

const CACHES: Environment = {
  XDG_CACHE_HOME: 'xdg',
  npm_config_cache: 'npm',
  YARN_CACHE_FOLDER: 'yarn',
  YARN_GLOBAL_FOLDER: 'yarn-global',
  PNPM_HOME: 'pnpm',
  COREPACK_HOME: 'corepack',
  BUN_INSTALL_CACHE_DIR: 'bun',
  DENO_DIR: 'deno',
  PIP_CACHE_DIR: 'pip',
  UV_CACHE_DIR: 'uv',
  POETRY_CACHE_DIR: 'poetry',
  GOMODCACHE: 'go-modules',
  GOCACHE: 'go-build',
  CARGO_HOME: 'cargo',
  BUNDLE_PATH: 'bundle',
  GRADLE_USER_HOME: 'gradle',
  MAVEN_USER_HOME: 'maven',
  COMPOSER_CACHE_DIR: 'composer',
  NUGET_PACKAGES: 'nuget',
  PUB_CACHE: 'pub',
  HEX_HOME: 'hex',
};

const UNATTENDED: Environment = {
  CI: 'true',
  TERM: 'dumb',
  NO_COLOR: '1',
  // Hook installers would fail on the read-only `.git`.
  HUSKY: '0',
  LEFTHOOK: '0',
  SKIP_INSTALL_SIMPLE_GIT_HOOKS: '1',
  GIT_OPTIONAL_LOCKS: '0',
  NODE_USE_ENV_PROXY: '1',
  COREPACK_ENABLE_DOWNLOAD_PROMPT: '0',
  npm_config_update_notifier: 'false',
  npm_config_audit: 'false',
  npm_config_fund: 'false',
  POETRY_VIRTUALENVS_IN_PROJECT: 'true',
  PIPENV_VENV_IN_PROJECT: '1',
};

const CA_FILES = /^(?:SSL_CERT_(?:FILE|DIR)|NODE_EXTRA_CA_CERTS|(?:REQUESTS|CURL)_CA_BUNDLE)$/;
const INHERITED = /^(?:USER|LOGNAME|LANG|LC_\w+|TZ)$/;

/** The walls for the agent and for the checks. Set-up's are these with more hosts. */
export async function confine(
  context: ProcessContext,
  place: Place,
  { settings, registries, readable = [] }: Pick<WorkspaceRequest, 'settings' | 'registries' | 'readable'>,
  toolchain: Toolchain,
): Promise<Confinement> {
  const owners = (names: RegExp) => Object.entries(context.environment).filter(([name]) => names.test(name));
  const path = toolchain.path.join(':');
  const confinement: Confinement = {
    worktree: place.tree,
    denied: await deniedPaths(context),
    readable: [...toolchain.readable, ...readable, ...owners(CA_FILES).map(([, file]) => file)],
    writable: [place.home, place.temp, place.cache],
    hosts: [],
    ports: settings.services.map((service) => Number(service.split(':').at(-1))),
    localServers: settings.localServers,
    env: {
      ...Object.fromEntries([...owners(INHERITED), ...owners(CA_FILES)]),
      ...UNATTENDED,
      ...Object.fromEntries(
        Object.entries(CACHES).map(([name, folder]) => [name, join(place.cache, folder)]),
      ),
      // Yarn and pnpm refuse to start when their settings name a variable that is not set.
      ...Object.fromEntries(registries.map(({ variable }) => [variable, ''])),
      ...toolchain.env,
      SHELL: '/bin/bash',
      HOME: place.home,
      TMPDIR: place.temp,
      ...mavenRepository(join(place.cache, 'maven/repository')),
      ...settings.variables,
      PATH: settings.variables.PATH?.replaceAll(/\$PATH\b|\$\{PATH\}/g, () => path) ?? path,
    },
  };
  return withDestinations(confinement, settings.hosts);
}

/** Maven ignores `HOME`, and splits its options at spaces unless they name a variable for it to expand. */
function mavenRepository(folder: string): Environment {
  const option = folder.includes(' ') ? '${env.MAVEN_REPOSITORY}' : folder;
  return { MAVEN_REPOSITORY: folder, MAVEN_OPTS: `-Dmaven.repo.local=${option}` };
}
