import { t } from '../../core/i18n/index.ts';
import type { LoopConfig } from '../../core/loop-config.ts';
import { fail } from '../../core/problem.ts';
import { entriesFor, type WorkRequest } from '../../core/work-request.ts';
import { IssuesSettings } from '../../workers/loops/issues/manifest.ts';
import type { Context } from '../context.ts';
import type { Run } from '../ledger/runs.ts';
import { requestRun } from './commands.ts';

interface Choice {
  /** Without one, the first that covers the project. */
  readonly loop?: string;
  /** A loop that uses this account goes before the others. */
  readonly account?: string;
  readonly rehearse?: boolean;
}

/** An ordinary run of an `issues` loop, on the request alone. Asking again while it is unfinished joins it. */
export function requestWork(context: Context, request: WorkRequest, choice: Choice = {}): Run {
  const { id } = fixerFor(context, request, choice);
  return requestRun(context, id, { request, only: request.key, rehearse: choice.rehearse });
}

function fixerFor({ loops }: Context, request: WorkRequest, { loop, account = '' }: Choice): LoopConfig {
  const covering = (loop ? [loops.named(loop)] : loops.all()).filter(
    ({ kind, settings }) =>
      kind === 'issues' && entriesFor(IssuesSettings.parse(settings).projects, request).length > 0,
  );
  const fixer = covering.find(({ use }) => use.includes(account)) ?? covering[0];
  if (fixer && (loop || request.project.path)) return fixer;
  const project = request.project.path;
  if (!project) fail('invalid', t('Name the project to work on.'));
  return fail(
    'not-found',
    loop
      ? t('{{loop}} is not an “Assigned issues” loop that covers {{project}}.', { loop, project })
      : t('No “Assigned issues” loop covers {{project}}, so nothing can work on it.', { project }),
    { fix: t('Add the project, with its test command, to such a loop. Then ask again.') },
  );
}
