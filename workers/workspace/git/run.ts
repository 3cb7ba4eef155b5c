import { type Environment, MINUTE } from '../../../core/basics.ts';
import { t } from '../../../core/i18n/index.ts';
import { fail } from '../../../core/problem.ts';
import type { ProcessContext } from '../../process/context.ts';
import { lifelongMark } from '../../process/guard.ts';

export type GitConfig = Readonly<Record<string, string>>;

export interface GitOptions {
  readonly config?: GitConfig;
  readonly env?: Environment;
  readonly input?: string | Buffer;
}

export interface GitResult {
  readonly ok: boolean;
  readonly stdout: Buffer;
  readonly stderr: string;
}

const LONGEST_SILENCE = 10 * MINUTE;

const ALWAYS: GitConfig = {
  'core.hooksPath': '/dev/null',
  'core.fsmonitor': 'false',
  'core.quotePath': 'false',
  'gc.autoDetach': 'false',
  'maintenance.autoDetach': 'false',
};

/** Shuts out the owner's and the system's settings, credential helpers and `~/.netrc`. */
export function gitEnvironment(config: GitConfig = {}): Environment {
  const settings = Object.entries({ ...ALWAYS, ...config });
  return {
    HOME: '/dev/null',
    LC_ALL: 'C',
    GIT_CONFIG_GLOBAL: '/dev/null',
    GIT_CONFIG_NOSYSTEM: '1',
    GIT_ATTR_NOSYSTEM: '1',
    GIT_TERMINAL_PROMPT: '0',
    GIT_LITERAL_PATHSPECS: '1',
    GIT_CONFIG_COUNT: String(settings.length),
    ...Object.fromEntries(
      settings.flatMap(([key, value], index) => [
        [`GIT_CONFIG_KEY_${index}`, key],
        [`GIT_CONFIG_VALUE_${index}`, value],
      ]),
    ),
  };
}

/** A relative entry would find a program in whatever folder a command runs in. */
export function ownerPath(context: ProcessContext): string[] {
  const folders = (context.environment.PATH ?? '').split(':').filter((folder) => folder.startsWith('/'));
  return [...new Set([...folders, '/usr/bin', '/bin'])];
}

/** Runs git outside the sandbox, so only ever in a folder that no agent and no check has touched. */
export async function tryGit(
  context: ProcessContext,
  folder: string,
  args: readonly string[],
  options: GitOptions = {},
): Promise<GitResult> {
  context.signal.throwIfAborted();
  const { simpleGit } = await import('simple-git');
  const env = {
    PATH: ownerPath(context).join(':'),
    ...gitEnvironment(options.config),
    ...options.env,
    ...lifelongMark(),
  };
  let result: GitResult = { ok: false, stdout: Buffer.alloc(0), stderr: '' };
  const client = simpleGit({
    baseDir: folder,
    abort: context.signal,
    timeout: { block: LONGEST_SILENCE },
    completion: { onClose: true, onExit: 5000 },
    allowEnvironment: Object.keys(env),
    allowConfig: ['core.bare', ...Object.keys({ ...ALWAYS, ...options.config })],
    unsafe: { allowUnsafePack: true, allowUnsafeTemplateDir: true },
    input: () => options.input,
    errors(error, { exitCode, stdOut, stdErr }) {
      const stderr = Buffer.concat(stdErr).toString();
      result = { ok: exitCode === 0, stdout: Buffer.concat(stdOut), stderr };
      return error;
    },
  });
  // The library waits 50 ms after a command that has printed nothing, even once its output has ended.
  client.outputHandler((_, stdout) => stdout.once('end', () => stdout.emit('data', Buffer.alloc(0))));
  try {
    await client.env(env).raw([...args]);
  } catch (error) {
    context.signal.throwIfAborted();
    const reason = result.stderr || (error instanceof Error ? error.message : '');
    if (/spawn git ENOENT|xcode-select|xcrun: error/.test(reason)) {
      fail('unsupported', t('Git is not installed.'), {
        fix: t('Install it, on a Mac with “xcode-select --install”.'),
      });
    }
    return { ...result, ok: false, stderr: reason };
  }
  return result;
}

/** Like `tryGit`, for a command that is expected to work. */
export async function git(...call: Parameters<typeof tryGit>): Promise<string> {
  const { ok, stdout, stderr } = await tryGit(...call);
  if (!ok) failGit(stderr);
  return stdout.toString().replace(/\n$/, '');
}

export function failGit(output: string): never {
  fail('project', t('Git failed: {{reason}}', { reason: output.trim().slice(-500) }));
}

/** The fields of a `-z` listing. */
export function fieldsOf(listing: string): string[] {
  return listing.split('\0').filter(Boolean);
}
