import { existsSync } from 'node:fs';
import { mkdir, realpath } from 'node:fs/promises';
import { delimiter, dirname, join } from 'node:path';
import { t } from '../../../core/i18n/index.ts';
import { fail } from '../../../core/problem.ts';
import { needsOf } from '../../agents/confined.ts';
import { type Cli, homeOf } from '../../agents/driver.ts';
import type { Confinement } from '../../process/context.ts';
import { isWithin } from '../../workspace/folders.ts';
import { deniedPaths, makeScratch, placeAt } from '../../workspace/sandbox/confinement.ts';
import { withDestinations } from '../../workspace/sandbox/network.ts';
import { proveSandbox } from '../../workspace/sandbox/probe.ts';
import { lendLogin } from '../lend-login.ts';
import type { Protocol, Start } from '../protocol.ts';
import { connectAcp } from './acp.ts';

/** A process has one sandbox, and a conversation holds it until it ends. */
let isTaken = false;

/** An agent that keeps its own tools. All of it runs in Loop X's sandbox, in an empty folder. */
export const confined: Protocol = async (start) => {
  const { cli, folder } = start;
  if (isTaken) {
    fail('conflict', t('A confined agent holds one conversation at a time.'), {
      fix: t('Try again when the other has ended.'),
    });
  }
  isTaken = true;
  start.defer(async () => void (isTaken = false));

  const confinement = await confine(start);
  await proveSandbox(cli.context, confinement, folder);
  const launch = { command: await realpath(cli.path), args: needsOf(cli).args, env: {}, confinement };
  return connectAcp(start, launch, { instructions: start.instructions });
};

async function confine(start: Start): Promise<Confinement> {
  const { cli, folder, tools } = start;
  const { hosts, loginFiles } = needsOf(cli);
  const place = placeAt(folder);
  await makeScratch(place);
  await mkdir(place.tree);
  const denied = await deniedPaths(cli.context);
  const laysBare = (path: string) => denied.some((wall) => isWithin(path, wall));

  const logins: string[] = [];
  for (const file of loginFiles) {
    const real = await realpath(join(homeOf(cli), file));
    if (laysBare(real) || isWithin(await realpath(cli.context.dataFolder), real)) {
      fail('refused', t('{{path}} would show the agent more than its login.', { path: `~/${file}` }), {
        fix: t('Correct it in Settings.'),
        agent: cli.driver.name,
      });
    }
    await lendLogin(start, real, join(place.home, file));
    logins.push(real);
  }

  const programs = await programsOf(cli);
  const { LANG = 'en_US.UTF-8', USER = '' } = cli.env;
  const walls: Confinement = {
    worktree: place.tree,
    denied,
    readable: programs.map((program) => ownFiles(program, homeOf(cli))),
    writable: [place.home, place.temp, ...logins],
    hosts: [],
    ports: [],
    env: {
      LANG,
      USER,
      ...cli.ownerEnv,
      PATH: [...programs.map((program) => dirname(program)), '/usr/bin', '/bin'].join(delimiter),
      HOME: place.home,
      TMPDIR: place.temp,
    },
  };
  return withDestinations(walls, [...hosts, new URL(tools.url).host]);
}

/** The program, and the `node` that it may be a script for. */
async function programsOf({ path, env }: Cli): Promise<string[]> {
  const node = (env.PATH ?? '')
    .split(delimiter)
    .map((folder) => join(folder, 'node'))
    .find((each) => existsSync(each));
  return Promise.all([path, ...(node ? [node] : [])].map((program) => realpath(program)));
}

/** Its packages, or else its folder. A folder such as `~/Downloads` holds much else, so there it gets only itself. */
function ownFiles(program: string, home: string): string {
  const folder = /^.*?\/node_modules(?=\/)/.exec(program)?.[0] ?? dirname(program);
  return isWithin(dirname(folder), home) ? program : folder;
}
