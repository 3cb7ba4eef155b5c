import { access, constants, stat } from 'node:fs/promises';
import { delimiter, dirname, isAbsolute, join } from 'node:path';
import { AgentNeeds, AGENTS, type AgentSetup, isConfined, notInstalled } from '../../core/agents.ts';
import type { Environment } from '../../core/basics.ts';
import { allowListedForAgents, PROXY_VARIABLE } from '../../core/environment.ts';
import { t } from '../../core/i18n/index.ts';
import { fail, ProblemError } from '../../core/problem.ts';
import type { ProcessContext } from '../process/context.ts';
import type { Cli } from './driver.ts';
import { DRIVERS } from './drivers.ts';
import { knownVersion } from './version.ts';

/** Finds the CLI where the owner said, or on the login shell's PATH, and learns its version. */
export async function locate(
  context: ProcessContext,
  setup: AgentSetup,
  versionOf = knownVersion,
): Promise<Cli> {
  const driver = DRIVERS[setup.name];
  const { title: agent, program } = AGENTS[driver.name];
  const ownerEnv = setup.env;
  const inherited = { ...allowListedForAgents(context.environment), ...ownerEnv };
  const folders = (inherited.PATH ?? '').split(delimiter).filter(isAbsolute);
  const wanted = setup.path?.replace(/^~(?=\/)/, () => inherited.HOME ?? '~') || program;
  if (!wanted) throw new ProblemError(notInstalled(driver.name));
  const path = await firstProgram(
    isAbsolute(wanted) ? [wanted] : folders.map((folder) => join(folder, wanted)),
  );

  if (!path && setup.path) {
    fail('unsupported', t('There is no program at {{path}}.', { path: setup.path }), {
      fix: t('Correct the path of {{agent}} in Settings, or clear it.', { agent }),
      agent: driver.name,
    });
  }
  if (!path) throw new ProblemError(notInstalled(driver.name));

  // A CLI from npm is a script that needs the `node` beside it.
  const env = {
    ...inherited,
    ...driver.env,
    ...loopbackUnproxied(inherited),
    PATH: [...new Set([...folders, dirname(path)])].join(delimiter),
  };
  const found = {
    context,
    driver,
    path,
    model: setup.model || undefined,
    needs: AgentNeeds.parse(setup),
    env,
    ownerEnv,
  };
  // A confined one never runs outside the sandbox, not even for this.
  return { ...found, version: isConfined(driver.name) ? '' : await versionOf(found) };
}

/** A gateway or an MCP server on this computer is out of a proxy's reach. */
function loopbackUnproxied(env: Environment): Environment {
  if (!Object.keys(env).some((name) => PROXY_VARIABLE.test(name))) return {};
  const given = env.no_proxy ?? env.NO_PROXY;
  const hosts = given === '*' ? given : [given, 'localhost,127.0.0.1,::1'].filter(Boolean).join();
  return { NO_PROXY: hosts, no_proxy: hosts };
}

async function firstProgram(paths: readonly string[]): Promise<string | undefined> {
  for (const path of paths) {
    try {
      await access(path, constants.X_OK);
      if ((await stat(path)).isFile()) return path;
    } catch {
      continue;
    }
  }
  return undefined;
}
