import { cp, readdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type AgentName, MAIN_AGENTS } from '../../core/agents.ts';
import { RunDetail } from '../../core/api/runs.ts';
import type { GitLabStandIn } from '../stand-ins/gitlab/index.ts';
import type { Project } from '../stand-ins/gitlab/project.ts';
import { git } from '../stand-ins/gitlab/repository.ts';
import { startScriptedModel, type ScriptedModel } from '../stand-ins/model/index.ts';
import { api } from './api.ts';
import { SAMPLE_TEST_COMMAND, sampleScript } from './sample-script.ts';
import type { Scratch } from './scratch.ts';

export { SAMPLE_TEST_COMMAND, sampleScript };

export const SAMPLE_FOLDER = fileURLToPath(new URL('../../assets/sample-project', import.meta.url));
/** What `sampleScript` makes of the sample's issues, in order. */
export const SAMPLE_OUTCOMES = ['fixed', 'answered', 'asked', 'escalated'];

/** Runs `loopx` with these arguments, however it was installed. */
export type Command = (
  args: string[],
  options?: { input?: string },
) => Promise<{ status: number | undefined; stdout: string; stderr: string }>;

/** The sample project on the stand-in, with its issue files as assigned issues. */
export async function addSampleProject(gitlab: GitLabStandIn, path = 'team/tally'): Promise<Project> {
  const project = await gitlab.addProject(path, { folder: SAMPLE_FOLDER });
  const issues = join(SAMPLE_FOLDER, '.loop', 'issues');
  for (const name of (await readdir(issues)).toSorted()) {
    const [heading = '', ...body] = (await readFile(join(issues, name), 'utf8')).split('\n');
    project.addIssue({ title: heading.replace('# ', ''), description: body.join('\n').trim() });
  }
  return project;
}

/**
 * The sample project as a repository of the owner's, for a `local` account. Every issue costs a start of
 * the real agent, so a test keeps only those with the outcomes that it needs.
 */
export async function createSampleRepository(folder: string, outcomes = SAMPLE_OUTCOMES): Promise<void> {
  await cp(SAMPLE_FOLDER, folder, { recursive: true });
  const issues = join(folder, '.loop', 'issues');
  for (const [index, name] of (await readdir(issues)).toSorted().entries()) {
    if (!outcomes.includes(SAMPLE_OUTCOMES[index] ?? '')) await rm(join(issues, name));
  }
  await git(folder, ['init', '--initial-branch=main']);
  await git(folder, ['add', '--all']);
  await git(folder, ['commit', '-m', 'Start the project'], 'owner');
}

/** Points the real CLI at the scripted model. */
export async function useScriptedAgent(
  command: Command,
  model: ScriptedModel,
  name: AgentName,
): Promise<void> {
  const env = Object.entries(model.agentEnv(name)).flatMap(([key, value]) => ['--env', `${key}=${value}`]);
  await succeed(command, ['agent', 'set', name, '--path', model.agentPath(name), ...env]);
}

/** The same for Claude Code and Codex at once, in an app that is running. */
export async function useScriptedAgents(
  scratch: Scratch,
  model: ScriptedModel,
  options?: { subscription: boolean },
): Promise<void> {
  await Promise.all(
    MAIN_AGENTS.map((name) =>
      api(scratch)('agent.set', { name, path: model.agentPath(name), env: model.agentEnv(name, options) }),
    ),
  );
}

/** The whole job on a new local repository at `folder`, from nothing but the command. */
export async function runSampleJob(
  command: Command,
  folder: string,
  outcomes = ['fixed'],
): Promise<RunDetail> {
  await createSampleRepository(folder, outcomes);
  const model = await startScriptedModel(sampleScript);
  try {
    await useScriptedAgent(command, model, 'claude');
    await succeed(command, ['account', 'add', 'local', 'tally', '--set', `path=${folder}`]);
    await succeed(command, [
      'loop',
      'add',
      'issues',
      'tally',
      '--use',
      'tally',
      '--set',
      `test=${SAMPLE_TEST_COMMAND}`,
    ]);
    return RunDetail.parse(await succeed(command, ['run', 'tally']));
  } finally {
    await model.close();
  }
}

/** The command's JSON output. Any exit status but 0 throws. */
export async function succeed(command: Command, args: string[], input?: string): Promise<unknown> {
  const { status, stdout, stderr } = await command([...args, '--json'], { input });
  if (status !== 0)
    throw new Error(`loopx ${args.slice(0, 3).join(' ')} exited ${status}:\n${stdout}\n${stderr}`);
  return JSON.parse(stdout);
}
