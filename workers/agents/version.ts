import { readFile, realpath, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { shortHash } from '../../connectors/short-hash.ts';
import { AGENTS, notInstalled } from '../../core/agents.ts';
import { t } from '../../core/i18n/index.ts';
import { ProblemError } from '../../core/problem.ts';
import { optional } from '../workspace/folders.ts';
import type { Cli } from './driver.ts';
import { presentable } from './problems.ts';
import { consult, saveIn } from './program.ts';

type Program = Omit<Cli, 'version'>;

const VERSION = /\d+\.\d+\.\d+[\w.-]*/;
const IN_A_PACKAGE = /\/node_modules\/(?!\.)/;

/** Some CLIs take seconds to say it, so the answer is kept for as long as the program cannot have changed. */
export async function knownVersion(cli: Program): Promise<string> {
  const name = await noteName(cli);
  const noted = name && (await optional(readFile(join(checkedFolder(cli), name), 'utf8')));
  return /^(.+)\n$/.exec(noted ?? '')?.[1] ?? askVersion(cli);
}

/** Starts the program, which also shows that it runs. */
export async function askVersion(cli: Program): Promise<string> {
  const name = await noteName(cli);
  const { exitCode, stdout, stderr } = await consult(cli, ['--version']);
  const version = VERSION.exec(stdout)?.[0];
  if (exitCode !== 0 || !version) {
    const { path, driver } = cli;
    const [agent, output] = [AGENTS[driver.name].title, presentable(cli, stderr || stdout, 300)];
    throw new ProblemError({
      ...notInstalled(driver.name),
      message: t('{{path}} does not run as {{agent}}. It printed “{{output}}”.', { path, agent, output }),
    });
  }
  if (name) await optional(saveIn(checkedFolder(cli))(name, `${version}\n`));
  return version;
}

/** Holds what each CLI has shown: its version, and its passes of the self-check. */
export function checkedFolder({ context }: Pick<Cli, 'context'>): string {
  return join(context.dataFolder, 'agents', 'checked');
}

/**
 * Installing an npm package writes each of its files anew, and nothing can set a file's change time back.
 * Any other program may be a shim, behind which the version changes unseen, so it gets no note.
 */
async function noteName({ path, driver }: Program): Promise<string | undefined> {
  const real = (await optional(realpath(path))) ?? '';
  const file = IN_A_PACKAGE.test(real) ? await optional(stat(real, { bigint: true })) : undefined;
  if (!file) return undefined;
  const identity = `${real} ${file.ino} ${file.ctimeNs}`;
  return `${driver.name}-version-${shortHash(identity)}`;
}
