import type { Hold } from '../../../core/evidence.ts';
import { t } from '../../../core/i18n/index.ts';
import type { Bench } from './agents.ts';
import type { FixerAnswer } from './answers.ts';
import { addedBy, repeatsAny } from './quotes.ts';

/**
 * Anyone who can write on an issue can link a page that only the owner may read, and no code can tell a
 * paraphrase. So all that the agent wrote waits for the owner, unless they vouch for the project's readers.
 * Then only a quotation does.
 */
export function pageHolds(
  { dossier, project, issue }: Pick<Bench, 'dossier' | 'project' | 'issue'>,
  answer: FixerAnswer,
  { diff = '', review }: { diff?: string; review?: { reason: string } } = {},
): Hold[] {
  if (dossier.pages.length === 0) return [];
  if (!project.settings.sharePages) {
    const message = t('The agent read linked pages, which not everyone who sees its work may be allowed to.');
    return [{ kind: 'confidential', message }];
  }
  const said = [answer.title, answer.cause, answer.change, answer.reply, review?.reason, addedBy(diff)];
  const texts = dossier.pages.map(({ text }) => text);
  return repeatsAny(said.join('\n'), texts, `${issue.title}\n${issue.body}`)
    ? [{ kind: 'confidential', message: t('The work repeats words from a linked page.') }]
    : [];
}
