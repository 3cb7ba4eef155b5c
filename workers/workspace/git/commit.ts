import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type Environment, MINUTE, SECOND } from '../../../core/basics.ts';
import { t } from '../../../core/i18n/index.ts';
import { ProblemError, type Problem } from '../../../core/problem.ts';
import type { ProjectSettings } from '../../../core/project-settings.ts';
import type { ProcessContext } from '../../process/context.ts';
import { runGuarded } from '../../process/guarded.ts';
import { folderName } from '../folders.ts';
import type { BareClone } from './bare-clone.ts';
import { fieldsOf, type GitConfig, gitEnvironment, ownerPath, tryGit } from './run.ts';

export interface CommitPlan {
  readonly tree: string;
  readonly base: string;
  /** A merge's second parent. */
  readonly merged?: string;
  readonly message: string;
  readonly author: { readonly name: string; readonly email: string };
}

/** Who makes the commits that no person is behind. */
export const LOOP_X: CommitPlan['author'] = { name: 'Loop X', email: 'loopx@localhost' };

function identity({ name, email }: CommitPlan['author']): Environment {
  return {
    GIT_AUTHOR_NAME: name,
    GIT_AUTHOR_EMAIL: email,
    GIT_COMMITTER_NAME: name,
    GIT_COMMITTER_EMAIL: email,
  };
}

function parentsOf({ base, merged }: CommitPlan): string[] {
  return merged ? ['-p', base, '-p', merged] : ['-p', base];
}

function messageOf(plan: CommitPlan): string {
  return `${plan.message.replaceAll('\0', '').trim()}\n`;
}

/** The project's own author, written `Name <address>`, if it names one. */
export function authorOf({ author }: ProjectSettings): CommitPlan['author'] | undefined {
  const [, name, email] = /^(.+) <(.+)>$/.exec(author) ?? [];
  return name && email ? { name, email } : undefined;
}

export function commitTree(clone: BareClone, plan: CommitPlan): Promise<string> {
  return clone.run(['commit-tree', ...parentsOf(plan), plan.tree], {
    env: identity(plan.author),
    input: messageOf(plan),
  });
}

/** An empty commit with no parent, for a history to start from. */
export async function commitRoot(clone: BareClone): Promise<string> {
  const tree = await clone.run(['hash-object', '-w', '-t', 'tree', '/dev/null']);
  return clone.run(['commit-tree', '-m', 'Nothing yet', tree], { env: identity(LOOP_X) });
}

/** A commit that may go out: signed if the project wants that, and safe from every clean-up. */
export async function keepCommit(
  context: ProcessContext,
  clone: BareClone,
  plan: CommitPlan,
  settings: ProjectSettings,
): Promise<string> {
  const commit = await (settings.signCommits
    ? signTree(context, clone, plan, settings)
    : commitTree(clone, plan));
  await clone.keep(commit);
  return commit;
}

/** Signs in the bare clone with the owner's key. If that fails, the change is saved as a patch. */
async function signTree(
  context: ProcessContext,
  clone: BareClone,
  plan: CommitPlan,
  settings: ProjectSettings,
): Promise<string> {
  const signed = await trySigning(context, clone, plan, settings);
  if (typeof signed === 'string') return signed;
  const kept = t('The diff is kept at {{path}}.', { path: await savePatch(clone, plan) });
  throw new ProblemError({ ...signed, message: `${signed.message} ${kept}` });
}

/** The signed commit, or why there is none. */
export async function trySigning(
  context: ProcessContext,
  clone: BareClone,
  plan: CommitPlan,
  settings: ProjectSettings,
): Promise<string | Problem> {
  const timeoutMs = Math.min(MINUTE, settings.checkMinutes * MINUTE);
  let commit = '';
  let reason = '';
  const { exitCode, timedOut } = await runGuarded(context, {
    command: 'git',
    args: ['commit-tree', '--gpg-sign', ...parentsOf(plan), plan.tree],
    cwd: clone.folder,
    env: {
      ...gitEnvironment(await signingSettings(context)),
      // The signer needs the real home folder and the owner's key agent.
      ...context.environment,
      ...identity(plan.author),
      PATH: ownerPath(context).join(':'),
      GIT_DIR: clone.folder,
    },
    input: messageOf(plan),
    timeoutMs,
    onStdout: (text) => (commit += text),
    onStderr: (text) => (reason = (reason + text).slice(0, 300)),
  });
  if (exitCode === 0) return commit.trim();

  const fix = t('Make signing work without a prompt, or turn off “Sign commits” for this project.');
  if (!timedOut)
    return {
      kind: 'project',
      message: t('Commit signing failed ({{reason}}).', { reason: reason.trim() }),
      fix,
    };
  const seconds = Math.round(timeoutMs / SECOND);
  const message = t('Commit signing did not finish in {{seconds}} seconds; it may be waiting on a prompt.', {
    seconds,
  });
  return { kind: 'timeout', message, fix };
}

/** The only part of the owner's git settings that Loop X ever reads. */
async function signingSettings(context: ProcessContext): Promise<GitConfig> {
  const { HOME = '/dev/null', XDG_CONFIG_HOME = join(HOME, '.config') } = context.environment;
  const settings: Record<string, string> = {};
  for (const file of [join(XDG_CONFIG_HOME, 'git/config'), join(HOME, '.gitconfig')]) {
    const args = [
      'config',
      '-z',
      '--includes',
      '--file',
      file,
      '--get-regexp',
      '^(user\\.signingkey|gpg\\.)',
    ];
    const { stdout } = await tryGit(context, '/', args, { env: { HOME } });
    for (const entry of fieldsOf(stdout.toString())) {
      const [key = '', value = ''] = entry.split('\n');
      settings[key] = value;
    }
  }
  return settings;
}

async function savePatch(clone: BareClone, { base, tree }: CommitPlan): Promise<string> {
  const folder = join(clone.projectFolder, 'unsigned');
  const path = join(folder, `${folderName(tree.slice(0, 8))}.patch`);
  await mkdir(folder, { recursive: true });
  await writeFile(path, (await clone.attempt(['diff-tree', '--patch', '--binary', base, tree])).stdout);
  return path;
}
