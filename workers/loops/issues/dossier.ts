import type { Image, IssueComment } from '../../../core/capabilities/issues.ts';
import type { Page } from '../../../core/capabilities/pages.ts';
import { phrase, plural, t } from '../../../core/i18n/index.ts';
import { linksIn } from '../../../core/text/links.ts';
import { pagePart, readLinkedPages } from '../../runtime/linked-pages.ts';
import type { Desk } from '../../runtime/loop.ts';
import type { PromptPart } from '../../runtime/prompt.ts';
import type { Case } from './case.ts';

/** Characters, for the description and for the comments each. Together they fit a model's context. */
const TEXT_LIMIT = 150_000;

/** What the agents are told about an issue. */
export interface Dossier {
  /** What people wrote. The reviewer gets only this. */
  readonly thread: readonly PromptPart[];
  /** What Loop X remembers. */
  readonly memory: readonly PromptPart[];
  readonly images: readonly Image[];
  /** The linked pages that `thread` holds. */
  readonly pages: readonly Page[];
}

export async function compileDossier(found: Case, desk: Desk): Promise<Dossier> {
  const { turn, project, issue, history } = found;
  const withhold = (what: string, why: string): void => desk.record({ type: 'withheld', what, why });
  desk.record({ type: 'read', account: project.account, what: issue.reference });

  const visible = found.comments.filter(({ internal }) => found.internal || !internal);
  const hidden = found.comments.length - visible.length;
  if (hidden > 0) {
    withhold(
      plural(hidden, '{{count}} internal note', '{{count}} internal notes'),
      t('The reply will be public.'),
    );
  }
  const comments = newestThatFit(visible);
  const dropped = visible.length - comments.length;
  if (dropped > 0) {
    withhold(
      plural(dropped, '{{count}} older comment', '{{count}} older comments'),
      t('The thread is too long.'),
    );
  }
  if (issue.body.length > TEXT_LIMIT) withhold(t('The end of the description'), t('The thread is too long.'));

  const { images, skipped } = await project.tracker.images(issue, [
    issue.body,
    ...comments.map(({ body }) => body),
  ]);
  for (const name of skipped)
    withhold(name, t('Only the tracker’s own images are fetched, within a size limit.'));

  const byPeople = comments.filter(({ origin }) => origin === 'person').map(({ body }) => body);
  const { pages, gaps } = await readLinkedPages(turn, desk, linksIn([issue.body, ...byPeople].join('\n')));

  const lessons = await turn.job.host('lessons', { scope: lessonScope(found) });
  // Earlier replies are in the thread where the tracker keeps them, and may echo notes that are withheld now.
  const needsHistory = hidden === 0 && comments.every(({ origin }) => origin !== 'loopx');
  const rounds = needsHistory ? history.map(({ outcome, summary }) => `${outcome}: ${summary}`) : [];

  const heading = `${issue.title}\nOpened by: ${issue.author}\nLabels: ${issue.labels.join(', ')}`;
  return {
    thread: [
      {
        what: `issue ${issue.reference}`,
        label: issue.reference,
        text: `${heading}\n\n${issue.body.slice(0, TEXT_LIMIT)}`,
      },
      ...partIfAny(phrase('comments, oldest first, one JSON object a line'), comments.map(commentAsLine)),
      ...pages.map(pagePart),
      ...partIfAny(
        phrase('linked pages that could not be read'),
        gaps.map(({ source }) => source),
      ),
    ],
    memory: [
      ...partIfAny(phrase('lessons from earlier issues in this project'), lessons),
      ...partIfAny(phrase('earlier rounds on this issue'), rounds),
    ],
    images,
    pages,
  };
}

export function lessonScope({ project }: Case): string {
  return `${project.code.account}/${project.code.id}`;
}

function newestThatFit(comments: readonly IssueComment[]): IssueComment[] {
  const kept: IssueComment[] = [];
  let room = TEXT_LIMIT;
  for (const comment of comments.toReversed()) {
    if (comment.body.length > room && kept.length > 0) break;
    kept.unshift({ ...comment, body: comment.body.slice(0, room) });
    room -= comment.body.length;
  }
  return kept;
}

/** As JSON, so that one comment cannot pose as another person's. */
function commentAsLine({ author, origin, createdAt, body }: IssueComment): string {
  return JSON.stringify({ from: origin === 'loopx' ? 'Loop X (you, earlier)' : author, at: createdAt, body });
}

function partIfAny(what: string, lines: readonly string[]): PromptPart[] {
  return lines.length > 0 ? [{ what, text: lines.join('\n') }] : [];
}
