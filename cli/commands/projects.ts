import type { Command } from 'commander';
import { z } from 'zod';
import type { Api } from '../../core/api/index.ts';
import { hasPassed } from '../../core/evidence.ts';
import { describeFields } from '../../core/fields.ts';
import { fail, ProblemError } from '../../core/problem.ts';
import { accountsOfProject } from '../../core/project-accounts.ts';
import { ProjectSettings } from '../../core/project-settings.ts';
import { parseInput } from '../../core/protocol/rpc.ts';
import { applySettings, type Assignment } from '../../core/settings-text.ts';
import { absolutePath, pick, setOption } from '../arguments.ts';
import { EXIT, type Session } from '../session.ts';
import { facts, indent, lines, table } from '../text/layout.ts';
import { checkText } from '../text/runs.ts';
import { findLoop } from './loops.ts';

export function addProjectCommands(program: Command, { api, report, progress }: Session): void {
  const project = program.command('project').description('try a project’s commands, with no model');

  project
    .command('test <loop> [project]')
    .description('run set-up and the checks on the target branch, in the sandbox')
    .addOption(setOption('try another value of a project setting, without saving it'))
    .action(async (loop: string, name: string | undefined, { set = [] }: { set?: Assignment[] }) => {
      const target = await findProject(api, loop, name, set);
      progress('Running set-up and the checks…');
      const result = await api('project.test', target);
      const checks = result.checks.map((check) =>
        lines(checkText(check), !hasPassed(check) && indent(check.output)),
      );
      report(
        result,
        lines(...checks) || 'The project has no commands to run.',
        result.ok ? EXIT.done : EXIT.failed,
      );
    });

  project
    .command('suggest <loop> [project]')
    .description('suggest set-up, lint and test commands from the repository')
    .action(async (loop: string, name: string | undefined) => {
      const commands = await api('project.suggest', await findProject(api, loop, name, []));
      report(commands, facts(commands) || 'Nothing in the repository suggests a command.');
    });

  program
    .command('worktrees')
    .description('remove finished worktrees and list the rest')
    .option('--discard <path>', 'remove this one too, with any work in it', absolutePath)
    .action(async (options: { discard?: string }) => {
      const kept = await api('worktrees.tidy', options);
      const rows = kept.map((tree) => [
        tree.project,
        tree.branch,
        tree.state,
        `${(tree.bytes / 1e6).toFixed(1)} MB`,
        tree.path,
      ]);
      report(kept, table(['project', 'branch', 'state', 'size', 'path'], rows) || 'There are no worktrees.');
    });
}

/** One tracker's project can serve several repositories, so a paired one goes by its repository. */
function nameOf({ project, repository }: ProjectSettings): string {
  return repository || project;
}

/** A loop's project with the account that serves it. The name may be left out when there is one. */
async function findProject(
  api: Api,
  loopId: string,
  name: string | undefined,
  changes: readonly Assignment[],
): Promise<{ account: string; project: ProjectSettings }> {
  const loop = await findLoop(api, loopId);
  // Trying its project would run a stranger's commands.
  if (loop.awaitsAcceptance && loop.problem) throw new ProblemError(loop.problem);
  const projects = parseInput(z.array(ProjectSettings).default([]), loop.settings.projects, 'projects');
  if (!name && projects.length > 1) {
    const names = projects.map(nameOf).join(', ');
    fail('invalid', `${loopId} has several projects.`, { fix: `Name one of these: ${names}.` });
  }
  const saved = name
    ? pick(projects, nameOf, { name, what: `project in ${loopId}`, otherwise: 'not-found' })
    : (projects[0] ?? {});
  const changed = applySettings(describeFields(ProjectSettings), saved, changes, absolutePath);
  const project = parseInput(ProjectSettings, changed);
  if (!project.account && loop.use.length === 0)
    fail('invalid', `${loopId} uses no account.`, { fix: 'Give it one with “loopx loop set --use”.' });
  const offers = (await api('account.list', {})).filter(({ id }) => loop.use.includes(id));
  const accounts = accountsOfProject(project, offers);
  return { account: accounts.account, project: { ...project, ...accounts } };
}
