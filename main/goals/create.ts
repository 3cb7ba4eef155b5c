import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, isAbsolute, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Settings } from '../../core/basics.ts';
import { newGoal } from '../../core/goals/course.ts';
import { freshStart } from '../../core/goals/gates.ts';
import { loopIdOf, OBJECTIVE, type Goal } from '../../core/goals/goal.ts';
import { loopFor } from '../../core/goals/manifest.ts';
import { GoalSettings } from '../../core/goals/settings.ts';
import { changeTodo, titleOf } from '../../core/goals/todos.ts';
import { series, t } from '../../core/i18n/index.ts';
import { fail, ProblemError } from '../../core/problem.ts';
import { checkDraft } from '../accounts/draft.ts';
import { requireFreeId } from '../accounts/registry.ts';
import type { Context } from '../context.ts';
import { wrongAccount } from '../loops/validate.ts';
import { parseSettings } from '../parse-settings.ts';
import { changeRun } from '../runs/record.ts';
import { activeGoal } from './commands.ts';
import { saveGoal } from './store.ts';
import { goalFolder, momentOf, openRunOf } from './views.ts';

const MOST_GOALS = 1000;
const WHERE = ['repo', 'account', 'project', 'target'] as const;

export function addGoal(context: Context, id: string, typed: Settings): Goal {
  const { ledger, loops } = context;
  const goals = ledger.goals.all();
  if (goals.length >= MOST_GOALS)
    fail('invalid', t('Loop X keeps up to {{limit}} goals.', { limit: MOST_GOALS }), {
      fix: t('Remove one that you no longer need.'),
    });
  const isTaken = (other: string): boolean => other.toLowerCase() === loopIdOf(id).toLowerCase();
  if (goals.some((goal) => isTaken(loopIdOf(goal.id))) || loops.all().some((loop) => isTaken(loop.id)))
    fail('conflict', t('The id “{{id}}” is taken.', { id }), { fix: t('Choose another id.'), path: 'id' });
  const own = checkSettings(context, typed);
  const settings = own.repo ? { ...own, repo: folderAt(context, own.repo) } : own;
  // The end makes it new, whatever an earlier goal of this name has pushed.
  const branch = [
    'loop/goal',
    ...(id.toLowerCase().match(/[a-z0-9]+/g) ?? []),
    randomBytes(2).toString('hex'),
  ].join('-');
  // A client is let into this folder as it starts, which is before its first worktree is there.
  mkdirSync(goalFolder(context, id), { recursive: true, mode: 0o700 });
  return ledger.transaction(() => {
    const account = settings.account || localAccountFor(context, settings.repo);
    const goal = newGoal({ id, settings, account, branch }, momentOf(context));
    return saveGoal(context, goal, { kind: 'note', text: t('You set this goal.') });
  });
}

export function updateGoal(context: Context, id: string, typed: Settings): Goal {
  const goal = activeGoal(context, id);
  const named = Object.entries({ ...goal.settings, ...typed }).filter(([, value]) => value !== null);
  const settings = checkSettings(context, Object.fromEntries(named));
  const changed = GoalSettings.keyof().options.filter(
    (key) => !isDeepStrictEqual(settings[key], goal.settings[key]),
  );
  const moved = WHERE.find((key) => changed.includes(key) && (key !== 'target' || goal.origin));
  if (moved)
    fail('invalid', t('Where a goal works cannot change.'), {
      fix: t('Add a new goal.'),
      path: `settings.${moved}`,
    });
  if (changed.length === 0) return goal;
  const updated = changeTodo({ ...freshStart(goal), settings }, OBJECTIVE, {
    title: titleOf(settings) || id,
  });
  const text = t('You changed its settings: {{names}}.', { names: series(changed) });
  return context.ledger.transaction(() => {
    // A run that waits for one agent can go on with another, and one under way must ask if it now has to.
    const run = openRunOf(context, goal);
    if (run) changeRun(context, run.id, { ownLoop: loopFor(updated) });
    return saveGoal(context, updated, { kind: 'note', text });
  });
}

function checkSettings({ ledger }: Context, typed: Settings): GoalSettings {
  const settings = parseSettings(GoalSettings, typed, 'settings');
  const { repo, account, notify, registries, runner, native } = settings;
  if (Boolean(repo) === Boolean(account))
    fail('invalid', t('Give either a folder, or a code host account with its project.'), {
      path: 'settings.repo',
    });
  if (runner && native)
    fail('invalid', t('A goal with a runner takes its own turns.'), {
      fix: t('Remove the runner, or do not leave the turns to your tools.'),
      path: 'settings.native',
    });
  const problem = wrongAccount(ledger, [
    ...(account ? [{ id: account, path: 'settings.account', needs: ['code' as const] }] : []),
    ...notify.map((id) => ({ id, path: 'settings.notify', needs: ['notify' as const] })),
    ...registries.map((id) => ({ id, path: 'settings.registries', needs: ['registry' as const] })),
  ]);
  if (problem) throw new ProblemError(problem);
  return settings;
}

function folderAt({ platform }: Context, typed: string): string {
  const place = { path: 'settings.repo' };
  const path = withHome(typed);
  if (!isAbsolute(path)) fail('invalid', t('Enter the folder’s full path, such as ~/code/app.'), place);
  if (!existsSync(path) || !statSync(path).isDirectory())
    fail(
      'invalid',
      t('The folder {{path}} does not exist, or Loop X may not open it.', { path: typed }),
      place,
    );
  const folder = realpathSync(path);
  if (!isRepository(folder) && join(platform.dataFolder, '/').startsWith(join(folder, '/')))
    fail('invalid', t('That folder holds Loop X’s own data.'), {
      ...place,
      fix: t('Choose the project’s own folder.'),
    });
  return folder;
}

/** A repository's branch leaves by the same door as any write, so it gets the account that a loop would use. */
function localAccountFor(context: Context, folder: string): string | undefined {
  const { ledger, changes } = context;
  if (!isRepository(folder)) return undefined;
  const accounts = ledger.accounts.all();
  const known = accounts.find(
    ({ type, settings }) => type === 'local' && withHome(String(settings.path)) === folder,
  );
  if (known) return known.id;
  const stem =
    basename(folder)
      .toLowerCase()
      .match(/[a-z0-9]+/g)
      ?.join('-')
      .slice(0, 40) ?? 'repository';
  let id = stem;
  for (let suffix = 2; accounts.some((other) => other.id.toLowerCase() === id); suffix++)
    id = `${stem}-${suffix}`;
  requireFreeId(accounts, id);
  ledger.accounts.put(checkDraft(context, { id, type: 'local', settings: { path: folder } }).account);
  changes.announce('accounts');
  return id;
}

function isRepository(folder: string): boolean {
  return existsSync(join(folder, '.git'));
}

function withHome(path: string): string {
  return path.replace(/^~(?=\/|$)/, () => homedir());
}
