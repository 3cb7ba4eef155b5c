import { series, t } from '../../../core/i18n/index.ts';
import { ProjectSettings } from '../../../core/project-settings.ts';
import { bundleId, hasAccount, placeholderNote, type Conversion } from './accounts.ts';
import type { Part } from './parts.ts';
import { idOf, isPlaceholder, type OldProject } from './shapes.ts';

/** Where a project's code is: its path, and the id of the account that holds it. */
export function homeOf(
  { files }: Conversion,
  alias: string,
  old: OldProject,
): { project: string; account: string } {
  const { bundle, instance } = files.gitlab.projects[alias] ?? {};
  const usual = bundle ? bundleId(bundle) : old.instance || instance || files.instance;
  return { project: old.code_host.repo || old.project_id, account: idOf(old.code_host.account || usual) };
}

export function issuesParts(conversion: Conversion): Part[] {
  const { files } = conversion;
  const carried = files.projects.flatMap(([alias, old]) => {
    const settings = settingsOf(conversion, alias, old);
    const why = obstacle(conversion, old, settings);
    if (why) conversion.leaveOut(`projects.json: ${alias}`, why);
    return why ? [] : [{ alias, old, settings }];
  });
  if (carried.length === 0) return [];

  const assignees = [files.assignee, ...carried.map(({ old }) => old.assignee_username)].filter(
    (name) => name && !isPlaceholder(name),
  );
  const assigneeNote = t('It takes the issues of whoever is signed in. Before, it took those of {{names}}.', {
    names: series([...new Set(assignees)]),
  });
  return [
    {
      use: carried.flatMap(({ settings }) => [settings.account, settings.repositoryAccount]).filter(Boolean),
      settings: { projects: carried.map(({ settings }) => settings) },
      instructions: carried
        .filter(({ old }) => old.custom_instructions)
        .map(({ old, settings }) => `## ${settings.project}\n\n${old.custom_instructions}`),
      notes: [
        ...carried.flatMap(({ alias, old, settings }) => [
          `${alias} → ${settings.project} (${settings.account})`,
          ...differences(alias, old, settings.project),
        ]),
        ...(assignees.length > 0 ? [assigneeNote] : []),
        t('Commands now run in a sandbox, in Loop X’s own clone. Use “Test project” before you resume.'),
      ],
    },
  ];
}

function settingsOf(conversion: Conversion, alias: string, old: OldProject) {
  const code = homeOf(conversion, alias, old);
  const project = old.tracker.project || code.project;
  const account = idOf(old.tracker.account) || code.account;
  const isPaired = project !== code.project || account !== code.account;
  return {
    project,
    account,
    repository: isPaired ? code.project : '',
    repositoryAccount: isPaired ? code.account : '',
    setup: old.install_cmd,
    lint: old.lint_cmd,
    test: old.test_cmd,
    target: old.target_branch || old.default_branch,
    checkout: old.local_path,
  };
}

function obstacle(
  conversion: Conversion,
  old: OldProject,
  settings: ReturnType<typeof settingsOf>,
): string | undefined {
  const { project, account, repositoryAccount } = settings;
  if (isPlaceholder(project) || isPlaceholder(old.local_path)) return placeholderNote();
  if (!project) return t('“{{name}}” is missing.', { name: 'project_id' });
  const id = [account, repositoryAccount || account].find((one) => !hasAccount(conversion, one));
  if (id !== undefined) return t('Its account “{{id}}” is not among those that can be carried over.', { id });
  return ProjectSettings.safeParse(settings).success ? undefined : t('One of its values is too long.');
}

function differences(alias: string, old: OldProject, project: string): string[] {
  return [
    /^\d+$/.test(project) &&
      t('{{alias}} is named by its number. Choose it by its path in the loop’s settings.', { alias }),
    !old.test_cmd && t('{{alias}} has no test command, so Loop X changes no code there.', { alias }),
    !old.use_worktree &&
      t('{{alias}}: “use_worktree” is left out, as your own checkout is never changed.', { alias }),
    old.spec_gate &&
      t('{{alias}}: “spec_gate” is left out. The loop asks before it writes instead.', { alias }),
  ].filter((note) => note !== false);
}
