import type { Digest } from '../../../core/digest.ts';
import { sentences, t } from '../../../core/i18n/index.ts';
import { CATEGORIES, type Diagnosis } from '../../../core/loops/ci-doctor.ts';
import type { Item, ItemReport } from '../../../core/runs.ts';
import { asDetail } from '../../runtime/desk.ts';

export function reportOf(item: Item, diagnosis: Diagnosis): ItemReport {
  const { category, cause, evidence, repeat } = diagnosis;
  const summary = sentences(
    t('{{category}}: {{cause}}', { category: t(CATEGORIES[category]), cause }),
    repeat && t('This failure has now been seen {{times}} times.', repeat),
    evidence.length === 0 && category !== 'unknown' && t('No line of the log confirms this.'),
  );
  return {
    outcome: 'diagnosed',
    summary,
    briefing: briefingOf(item, diagnosis, summary),
    detail: asDetail(diagnosis),
  };
}

/** The log's own lines stay in the app: a chat has more readers than a private project's CI. */
function briefingOf(
  { reference, title, url }: Item,
  { culprit, fix, jobs }: Diagnosis,
  summary: string,
): Digest {
  const sections = [
    {
      heading: t('Pipeline'),
      lines: [{ text: title, url, detail: jobs.slice(0, 10).join(', ') || undefined }],
    },
    { heading: t('Likely culprit'), lines: culprit ? [{ text: culprit.name, url: culprit.url }] : [] },
    { heading: t('Suggested fix'), lines: fix ? [{ text: fix }] : [] },
  ];
  return {
    title: t('CI failed on {{reference}}', { reference }),
    summary,
    sections: sections.filter(({ lines }) => lines.length > 0),
    urgency: 'routine',
  };
}
