import { execFile } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { cp, mkdir, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { promisify } from 'node:util';

export interface Contents {
  /** A folder whose files are copied in. */
  readonly folder?: string;
  /** Texts by path; `null` removes the file. */
  readonly files?: Readonly<Record<string, string | null>>;
}

/** One ref's update over HTTP. */
export interface Push {
  readonly ref: string;
  readonly commit: string;
  /** It rewrote or deleted history. */
  readonly forced: boolean;
  readonly options: string[];
}

// Like GitLab, it protects the default branch from rewriting and lets any other be forced.
const PRE_RECEIVE = `#!/bin/sh
options=
i=0
while [ "$i" -lt "\${GIT_PUSH_OPTION_COUNT:-0}" ]; do
  options="$options\t$(printenv "GIT_PUSH_OPTION_$i")"
  i=$((i + 1))
done
while read -r old new ref; do
  forced=no
  case "$old" in *[!0]*) git merge-base --is-ancestor "$old" "$new" 2>/dev/null || forced=yes ;; esac
  if [ "$forced" = yes ] && [ "$ref" = "$(git symbolic-ref HEAD)" ]; then
    echo 'GitLab: You are not allowed to force push code to a protected branch on this project.' >&2
    exit 1
  fi
  printf '%s\\t%s\\t%s%s\\n' "$ref" "$new" "$forced" "$options" >>pushes.log
done
`;

/** Nothing of this machine's own git configuration reaches the stand-in. */
export function gitEnvironment(person: string): NodeJS.ProcessEnv {
  return {
    PATH: process.env.PATH,
    GIT_CONFIG_GLOBAL: '/dev/null',
    GIT_CONFIG_NOSYSTEM: '1',
    GIT_AUTHOR_NAME: person,
    GIT_AUTHOR_EMAIL: `${person}@example.com`,
    GIT_COMMITTER_NAME: person,
    GIT_COMMITTER_EMAIL: `${person}@example.com`,
  };
}

export async function git(cwd: string, args: readonly string[], person = 'teammate'): Promise<string> {
  const { stdout } = await promisify(execFile)('git', args, {
    cwd,
    env: gitEnvironment(person),
    maxBuffer: Infinity,
  });
  return stdout.trimEnd();
}

/** Nothing packs these repositories' refs, so each branch is a file. */
export function tipOf(bare: string, branch: string): string | undefined {
  const file = join(bare, 'refs/heads', branch);
  return existsSync(file) ? readFileSync(file, 'utf8').trim() : undefined;
}

export async function createRepository(bare: string, defaultBranch: string): Promise<void> {
  await mkdir(join(bare, 'hooks'), { recursive: true });
  await git(bare, ['init', '--bare', '--template=', `--initial-branch=${defaultBranch}`]);
  await git(bare, ['config', 'receive.advertisePushOptions', 'true']);
  await writeFile(join(bare, 'hooks/pre-receive'), PRE_RECEIVE, { mode: 0o755 });
  await writeFile(join(bare, 'pushes.log'), '');
}

/** Runs `work` in a scratch clone with `branch` checked out, and stores where the branch ends up. */
export async function changeBranch(
  bare: string,
  branch: string,
  work: (clone: string) => Promise<unknown>,
): Promise<string> {
  const clone = await mkdtemp(join(dirname(bare), 'clone-'));
  try {
    await git(clone, ['clone', '--quiet', bare, '.']);
    await git(clone, ['switch', branch]).catch(() => git(clone, ['switch', '--create', branch]));
    await work(clone);
    await git(bare, ['fetch', '--quiet', clone, `HEAD:refs/heads/${branch}`]);
    return await git(clone, ['rev-parse', 'HEAD']);
  } finally {
    await rm(clone, { recursive: true, force: true });
  }
}

export async function writeContents(clone: string, { folder, files = {} }: Contents): Promise<void> {
  if (folder) await cp(folder, clone, { recursive: true, filter: (path) => basename(path) !== '.git' });
  for (const [name, text] of Object.entries(files)) {
    const path = join(clone, name);
    await mkdir(dirname(path), { recursive: true });
    await (text === null ? rm(path) : writeFile(path, text, { mode: text.startsWith('#!') ? 0o755 : 0o644 }));
  }
}

export async function readPushes(bare: string): Promise<Push[]> {
  const lines = (await readFile(join(bare, 'pushes.log'), 'utf8')).split('\n').filter(Boolean);
  return lines.map((line) => {
    const [ref = '', commit = '', forced, ...options] = line.split('\t');
    return { ref, commit, forced: forced === 'yes', options };
  });
}
