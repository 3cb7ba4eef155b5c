import { Wrench } from 'lucide-react';
import type { ReactNode } from 'react';
import { t } from '../../../core/i18n/index.ts';
import { diagnosisOf, handOver, type Quote } from '../../../core/loops/ci-doctor.ts';
import { go } from '../../app/navigation.ts';
import { api } from '../../bridge/api.ts';
import { Button } from '../../components/button.tsx';
import { Facts, Fold } from '../../components/layout.tsx';
import { Link } from '../../components/link.tsx';
import { ProblemNotice } from '../../components/notice.tsx';
import { useTask } from '../../data/use-task.ts';
import { listed, moment } from '../../words/format.ts';
import type { ItemProps } from '../views.tsx';

export default function DiagnosisView({ item }: ItemProps): ReactNode {
  const handing = useTask();
  const diagnosis = diagnosisOf(item);
  if (!diagnosis) return null;
  const { culprit, fix, jobs, evidence, branch, repeat } = diagnosis;

  const handToFixer = () =>
    handing.run(async () => {
      const { id } = await api('run.request', handOver(item, diagnosis));
      go({ screen: 'activity', id });
    });

  return (
    <div className="stack">
      <Facts
        rows={[
          [t('Failed jobs'), listed(jobs)],
          [t('Likely culprit'), culprit && <Link url={culprit.url}>{culprit.name}</Link>],
          [t('Suggested fix'), fix],
          [t('First seen'), repeat && moment(repeat.since)],
        ]}
      />
      {evidence.map((quote) => (
        <QuoteView key={`${quote.job}:${quote.line}`} quote={quote} />
      ))}
      <div className="cluster">
        <Button label={t('Hand to the fixer')} icon={Wrench} run={handToFixer} />
        <span className="muted small">
          {t('A verified fix becomes a merge request into {{branch}}.', { branch })}
        </span>
      </div>
      <ProblemNotice problem={handing.problem} />
    </div>
  );
}

function QuoteView({ quote: { job, url, line, text, context } }: { quote: Quote }): ReactNode {
  return (
    <div className="panel">
      <div className="panel-body">
        <p className="small muted">
          <Link url={url}>{t('Line {{line}} of the log of {{job}}', { line, job })}</Link>
        </p>
        <pre className="plain-text selectable">{text}</pre>
      </div>
      <Fold summary={t('Lines around it')}>
        <pre className="log selectable" tabIndex={0}>
          {context}
        </pre>
      </Fold>
    </div>
  );
}
