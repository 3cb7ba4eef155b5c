import { z } from 'zod';
import type { Thread, ThreadComment } from '../../../../core/capabilities/changes.ts';
import { phrase } from '../../../../core/i18n/index.ts';
import { clip } from '../../../../core/text/plain.ts';
import { accountsWith } from '../../../runtime/accounts.ts';
import { jobPart, readFailedJobs } from '../../../runtime/ci-log/jobs.ts';
import type { Turn } from '../../../runtime/loop.ts';
import type { PromptPart } from '../../../runtime/prompt.ts';
import type { DraftMerge } from '../../../workspace/types.ts';
import type { Brief } from '../agents.ts';
import { fixerSchema, fixerShape } from '../answers.ts';
import type { Chore } from './chores.ts';
import type { WaitingThread } from './threads.ts';

/** Characters, for all of a round's threads together. */
const TEXT_LIMIT = 150_000;
const MOST_COMMENTS = 30;
const LONGEST_EARLIER = 2000;
const MOST_PIPELINES = 3;

const IN_PLACE_OF_THE_ISSUE =
  'The checkout is the branch of a merge request that you opened. In place of an issue,';

/** What the agents are asked for in this chore, and the data that goes with it. */
export async function briefFor(
  turn: Turn,
  chore: Chore,
  merge: DraftMerge | undefined,
): Promise<Brief & { parts: PromptPart[] }> {
  if (chore.does === 'round') {
    return {
      fixer: `${IN_PLACE_OF_THE_ISSUE} you have its reviewers’ new comments, in numbered threads. Make the changes that they ask for, and no others, as "fixed". If none needs a change, the outcome is "answered". Whatever the outcome, give each thread its own short entry in \`replies\`. The title is that of the new commit.`,
      reviewer:
        'The diff adds to an open merge request. In place of an issue, judge it by what the new comments ask for. A comment that only asks a question needs no change.',
      schema: (canFix) => roundSchema(canFix, chore.threads.length),
      parts: [
        ...earlierParts(chore.earlier),
        { what: phrase('review threads, one JSON object a line'), text: threadLines(chore.threads) },
      ],
    };
  }
  if (merge) {
    return {
      fixer: `${IN_PLACE_OF_THE_ISSUE} you have a conflict: its target branch has been merged in, and the files that git could not merge are listed. Resolve each so that the intent of both sides survives, leave no conflict marker, and change nothing else unless the checks need it. No new test is needed. Your reply goes to the owner alone.`,
      reviewer:
        'The diff resolves the conflicts of merging the target branch into an open merge request, and starts from git’s conflict markers. In place of an issue, judge whether the intent of both sides survives. It needs no new test.',
      schema: fixerSchema,
      parts: [{ what: phrase('files with conflicts'), text: merge.conflicts.join('\n') || '[none]' }],
    };
  }
  return {
    fixer: `${IN_PLACE_OF_THE_ISSUE} you have its failed pipeline. Mend the cause. If the failure is not this branch’s doing, such as a lost runner, change nothing and escalate. Your reply goes to the owner alone.`,
    reviewer:
      'The diff adds to an open merge request. In place of an issue, judge whether it mends the cause of the failed pipeline.',
    schema: fixerSchema,
    parts: await failedJobParts(turn, chore),
  };
}

/** The model names a thread by its place in the list. Code turns that into the address of the reply. */
function roundSchema(canFix: boolean, count: number): ReturnType<Brief['schema']> {
  const replies = z
    .array(z.object({ thread: z.int().describe('The thread’s number.'), reply: z.string() }))
    .describe('One for each thread: what you changed for it, your answer, or your question.');
  const numbers = Array.from({ length: count }, (_, at) => at + 1);
  return fixerShape(canFix)
    .extend({ replies })
    .refine(({ outcome, title }) => outcome !== 'fixed' || title.trim() !== '', {
      error: 'A fix needs a title.',
    })
    .refine(
      (answer) =>
        numbers.every((number) =>
          answer.replies.some(({ thread, reply }) => thread === number && reply.trim()),
        ),
      { error: 'Every thread needs a reply.' },
    );
}

/** As JSON, so that one comment cannot pose as another person's. */
function threadLines(threads: readonly WaitingThread[]): string {
  const lines = threads.map(({ position, comments, unanswered }, at) => {
    const shown = comments.slice(-MOST_COMMENTS);
    const room = Math.floor(TEXT_LIMIT / threads.length / shown.length);
    return JSON.stringify({
      thread: at + 1,
      file: position?.path,
      line: position?.line ?? position?.oldLine,
      comments: shown.map((comment) => ({
        ...spoken(comment, room),
        isNew: unanswered.includes(comment.id),
      })),
    });
  });
  return lines.join('\n');
}

function earlierParts(threads: readonly Thread[]): PromptPart[] {
  const comments = threads.flatMap((thread) => thread.comments).slice(-MOST_COMMENTS);
  const text = comments.map((comment) => JSON.stringify(spoken(comment, LONGEST_EARLIER))).join('\n');
  return text ? [{ what: phrase('earlier comments, answered already'), text }] : [];
}

function spoken({ author, origin, body }: ThreadComment, room: number): { from: string; body: string } {
  return { from: origin === 'loopx' ? 'Loop X (you, earlier)' : author, body: clip(body, room) };
}

async function failedJobParts(turn: Turn, { change: { account }, request }: Chore): Promise<PromptPart[]> {
  const parts: PromptPart[] = [];
  if (accountsWith(turn, 'ci').includes(account)) {
    const ci = await turn.job.capability(account, 'ci');
    const failed = (await ci.latest(request.project, { change: request.change })).filter(
      ({ status }) => status === 'failed',
    );
    for (const pipeline of failed.slice(0, MOST_PIPELINES))
      parts.push(...(await readFailedJobs(turn.job, account, pipeline)).read.map(jobPart));
  }
  return parts.length > 0 ? parts : [{ what: phrase('failed pipeline'), text: '[no log]' }];
}
