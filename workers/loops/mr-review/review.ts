import { z } from 'zod';
import { instant, MINUTE } from '../../../core/basics.ts';
import type { ChangeDiff, ChangeRequest, DraftNote } from '../../../core/capabilities/changes.ts';
import type { Digest } from '../../../core/digest.ts';
import { phrase, plural, sentences, t } from '../../../core/i18n/index.ts';
import { placeOf, type ReviewDetail } from '../../../core/loops/mr-review.ts';
import type { Item, ItemReport } from '../../../core/runs.ts';
import { clip } from '../../../core/text/plain.ts';
import { asJson } from '../../runtime/desk.ts';
import type { Desk, Turn } from '../../runtime/loop.ts';
import { EarlierNotes, Finding, isSaidAlready, lineFor, type Said } from './findings.ts';
import instructions from './instructions.md?raw';
import type { MrReviewSettings } from './manifest.ts';
import { isCutShort, readDiff, type Reading } from './reading.ts';
import { noteText, prose, summaryText, WHY_UNREAD } from './texts.ts';

const MOST_FINDINGS = 60;
const MOST_SAID = 100;
const MOST_REMEMBERED = 200;

const Answer = z.object({
  summary: z.string().describe('What the change does and how sound it looks, in up to four sentences.'),
  findings: z.array(Finding).describe('The most serious first. Empty when there is nothing worth saying.'),
});

interface Assignment {
  readonly turn: Turn;
  readonly settings: MrReviewSettings;
  readonly account: string;
  readonly item: Item;
  readonly change: ChangeRequest;
  readonly diff: ChangeDiff;
  readonly drafts: readonly DraftNote[];
}

export async function review(assignment: Assignment, desk: Desk): Promise<ItemReport> {
  const { turn, settings, account, item, change, diff, drafts } = assignment;
  const { head, author } = change;
  const reading = readDiff(diff, settings.skipFiles);
  desk.record({ type: 'read', account, what: change.reference });
  for (const { path, why } of reading.unread.slice(0, 100))
    desk.record({ type: 'withheld', what: path, why: t(WHY_UNREAD[why]) });
  const isCut = isCutShort(reading);
  const detail = { kind: 'mr-review', at: instant(Date.now()), head, author, isCut } satisfies ReviewDetail;
  if (!reading.text)
    return { outcome: 'skipped', summary: t('Its diff has nothing that can be read.'), detail };

  const said = [...(await published(assignment)), ...drafts];
  const answer = await ask(desk, change, reading, said);
  const memory = `notes/${item.key}`;
  const earlier = (await turn.recall(memory, EarlierNotes)) ?? [];
  const findings = answer.findings.filter(({ text }) => text.trim()).slice(0, MOST_FINDINGS);
  const fresh = findings
    .map((finding) => ({ finding, on: lineFor(reading.lines, finding) }))
    .filter(
      ({ finding, on }) => !isSaidAlready({ ...finding, text: prose(finding.text) }, on, said, earlier),
    );
  const partial = isCut && t('This review covers only part of the diff.');
  if (fresh.length === 0 && !isCut && said.some(({ origin, position }) => origin === 'loopx' && !position))
    return { outcome: 'quiet', summary: t('There is nothing to add to the earlier review.'), detail };

  const pinned = fresh
    .flatMap(({ finding, on }) => (on ? { finding, ...on } : []))
    .slice(0, settings.maxNotes);
  const loose = fresh
    .filter(({ finding }) => !pinned.some((one) => one.finding === finding))
    // A line that is not in the diff has passed no check, so only its file is named.
    .map(({ finding, on }) => noteText(finding, on ? placeOf(on.position) : fileOf(diff, finding)));
  const ref = { project: change.project, change: change.change };
  const notes = pinned.map(({ finding, position }) => ({ position, body: noteText(finding) }));
  const body = summaryText(answer.summary, loose, reading, head);
  const made = pinned.map(({ finding, position, code }) => ({ position, code, text: prose(finding.text) }));
  const count = plural(fresh.length, 'There is {{count}} finding.', 'There are {{count}} findings.');
  const summary = sentences(fresh.length > 0 ? count : t('Nothing was found to object to.'), partial);
  return {
    outcome: 'reviewed',
    summary,
    detail,
    proposals: [
      { role: 'review', account, effect: { kind: 'review.draft', ...ref, range: diff.range, body, notes } },
    ],
    precondition: { kind: 'change-unchanged', account, ...ref, head },
    attention: t('Only you can see this review. Open the merge request to change, publish or discard it.'),
    briefing: briefingOf(item, summary),
    memory: { [memory]: asJson([...earlier, ...made].slice(-MOST_REMEMBERED)) },
  };
}

/** Internal notes are left out, since the review may be published to all. */
async function published({ turn, account, change }: Assignment): Promise<Said[]> {
  const threads = await (await turn.job.capability(account, 'changes')).threads(change);
  return threads.flatMap(({ position, comments }) =>
    comments.filter(({ internal }) => !internal).map(({ body, origin }) => ({ body, origin, position })),
  );
}

function ask(
  desk: Desk,
  change: ChangeRequest,
  reading: Reading,
  said: readonly Said[],
): Promise<z.infer<typeof Answer>> {
  const notes = said
    .slice(-MOST_SAID)
    .map(({ body, position }) => JSON.stringify({ file: position?.path, text: clip(body, 1000) }));
  const gaps = 'Part of the diff is left out. Do not take for missing what you may not have been shown.';
  return desk.ask({
    purpose: t('Review the change'),
    access: { mode: 'sealed' },
    instructions: reading.unread.length > 0 || reading.isListCut ? `${instructions}\n${gaps}` : instructions,
    parts: [
      {
        what: 'merge request',
        label: change.reference,
        text: `${change.title}\n\n${clip(change.description, 20_000)}`,
      },
      { what: phrase('diff'), text: reading.text },
      ...(notes.length > 0 ? [{ what: phrase('notes that are there already'), text: notes.join('\n') }] : []),
    ],
    answer: Answer,
    timeoutMs: 10 * MINUTE,
  });
}

function fileOf({ files }: ChangeDiff, { file }: Finding): string | undefined {
  return (files.find(({ path }) => path === file) ?? files.find(({ oldPath }) => oldPath === file))?.path;
}

/** No finding goes to a chat before the owner has read it. */
function briefingOf({ reference, title, url }: Item, summary: string): Digest {
  return {
    title: t('A draft review of {{reference}}', { reference }),
    summary: sentences(summary, t('Nothing is published. You can read it in Review.')),
    sections: [{ heading: t('Merge request'), lines: [{ text: title, url }] }],
    urgency: 'routine',
  };
}
