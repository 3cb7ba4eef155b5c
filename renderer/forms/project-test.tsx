import { FlaskConical } from 'lucide-react';
import type { ReactNode } from 'react';
import type { CheckResult } from '../../core/evidence.ts';
import type { Field } from '../../core/fields.ts';
import { t } from '../../core/i18n/index.ts';
import { fail, type Problem } from '../../core/problem.ts';
import { accountsOfProject } from '../../core/project-accounts.ts';
import { ProjectSettings } from '../../core/project-settings.ts';
import { parseInput } from '../../core/protocol/rpc.ts';
import { api } from '../bridge/api.ts';
import { Button } from '../components/button.tsx';
import { Notice, ProblemNotice } from '../components/notice.tsx';
import { useTask } from '../data/use-task.ts';
import { Checks } from '../work/checks.tsx';
import { settingsOf } from './draft.ts';
import type { FieldsProps } from './props.ts';
import { useOffers } from './use-offers.ts';

interface Tested {
  readonly ok: boolean;
  readonly checks: CheckResult[];
  readonly tested: string;
}

export function ProjectTest({ fields, draft, at, accounts = [] }: FieldsProps): ReactNode {
  const test = useTask<Tested>();
  const offers = useOffers(accounts);
  const typed = JSON.stringify(draft.texts);

  async function runTest(): Promise<Tested> {
    if (offers.length === 0) fail('invalid', t('Choose an account first.'));
    const project = settingsOf(fields, draft, at);
    const named = accountsOfProject(parseInput(ProjectSettings, project), offers);
    const result = await api('project.test', { account: named.account, project: { ...project, ...named } });
    return { ...result, tested: typed };
  }

  // A result says nothing about commands that were changed after it.
  const result = test.data?.tested === typed ? test.data : undefined;
  return (
    <div className="stack">
      <div className="cluster">
        <Button label={t('Test project')} icon={FlaskConical} run={() => test.run(runTest)} />
        <span className="muted small">{t('Runs these commands in the sandbox, with no model.')}</span>
      </div>
      <ProblemNotice problem={test.problem && withFieldName(test.problem, fields)} />
      {result && (
        <>
          {result.ok ? (
            <Notice
              tone="good"
              text={
                result.checks.length > 0
                  ? t('The project works in the sandbox.')
                  : t('The project was fetched. It has no commands to run.')
              }
            />
          ) : (
            <Notice
              tone="failed"
              text={t('A command failed on the target branch.')}
              detail={t('Correct it, or allow what it needs under Project options.')}
            />
          )}
          <Checks checks={result.checks} />
        </>
      )}
    </div>
  );
}

/** This problem is shown by the button, so it has to say which field it means. */
function withFieldName(problem: Problem, fields: readonly Field[]): Problem {
  const field = fields.findLast(({ key }) => problem.path?.split('.').includes(key));
  if (!field) return problem;
  return {
    ...problem,
    message: t('{{field}}: {{message}}', { field: t(field.label), message: problem.message }),
  };
}
