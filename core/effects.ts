import { z } from 'zod';
import { ChangeRef, DiffPosition, DiffRange } from './capabilities/changes.ts';
import { ChatPlace } from './capabilities/chat.ts';
import { IssueRef } from './capabilities/issues.ts';
import { MailAddress } from './capabilities/mail.ts';
import { Digest } from './digest.ts';

/** The only branches that Loop X can write. */
export const LoopBranch = z.string().regex(/^loop\/[a-z0-9]+(?:-[a-z0-9]+)*$/);
export const CommitId = z.string().regex(/^(?:[0-9a-f]{40}|[0-9a-f]{64})$/);

/** The only labels that Loop X can put on an issue. */
export const IssueLabel = z.string().regex(/^loop:[a-z-]+$/);
/** The only labels that Loop X can put on mail. No system label, such as TRASH or UNREAD, fits. */
export const MailLabel = z.string().regex(/^Loop\/[\p{L}\p{N}][\p{L}\p{N} &_-]{0,39}$/u);

/**
 * Every write that Loop X can make outside itself. Merging, approving, closing, force-pushing, tagging,
 * resolving a thread and publishing a review are absent on purpose, as are sending, deleting, moving and
 * marking mail: what has no effect has no code and no route.
 */
export const Effect = z.discriminatedUnion('kind', [
  z.strictObject({
    kind: z.literal('issue.comment'),
    ...IssueRef.shape,
    body: z.string(),
    /** For members only, because the agent read notes that are. */
    internal: z.boolean(),
    /** A change that an earlier effect opens. Its link is not known until then, and is put above `body`. */
    announces: z.strictObject({ account: z.string(), project: z.string(), branch: LoopBranch }).optional(),
  }),
  z.strictObject({
    kind: z.literal('issue.label'),
    ...IssueRef.shape,
    label: IssueLabel,
  }),
  z.strictObject({
    kind: z.literal('branch.push'),
    project: z.string(),
    branch: LoopBranch,
    commit: CommitId,
  }),
  z.strictObject({
    kind: z.literal('change.open'),
    project: z.string(),
    branch: LoopBranch,
    target: z.string(),
    title: z.string(),
    body: z.string(),
    /** The one issue that a person's merge will close. The connector words that line itself. */
    resolves: z.string().optional(),
  }),
  /** An answer in one thread of a change. The thread stays open. */
  z.strictObject({
    kind: z.literal('change.reply'),
    ...ChangeRef.shape,
    thread: z.string(),
    body: z.string(),
  }),
  /** A review that only the owner can see until they publish it. Drafts that are there already stay as they are. */
  z.strictObject({
    kind: z.literal('review.draft'),
    ...ChangeRef.shape,
    range: DiffRange,
    /** About the change as a whole. */
    body: z.string(),
    notes: z.array(z.strictObject({ position: DiffPosition, body: z.string() })).max(50),
  }),
  /** Makes the label if it is new, and adds it beside whatever the message has. */
  z.strictObject({ kind: z.literal('mail.label'), message: z.string(), label: MailLabel }),
  /** A reply to `message`, in its thread, left in the mailbox's own Drafts. */
  z.strictObject({
    kind: z.literal('mail.draft'),
    message: z.string(),
    to: z.array(MailAddress).min(1).max(20),
    subject: z.string(),
    /** Plain text. */
    body: z.string(),
    /** Loop X's earlier draft. If it has changed since `version`, nothing is written and that is a `conflict`. */
    replaces: z.strictObject({ id: z.string(), version: z.string() }).optional(),
  }),
  z.strictObject({ kind: z.literal('message.send'), digest: Digest }),
  /** A bot's words in one thread. They are plain text, which the connector keeps from pinging or unfurling. */
  z.strictObject({
    kind: z.literal('chat.send'),
    ...ChatPlace.shape,
    body: z.string(),
    attachment: z
      .strictObject({ name: z.string().regex(/^[\w-]+\.(?:md|txt)$/), text: z.string() })
      .optional(),
  }),
  /** A bot's progress on one message, where people and other bots can read it. It locks nothing. */
  z.strictObject({
    kind: z.literal('chat.mark'),
    ...ChatPlace.shape,
    message: z.string(),
    state: z.enum(['working', 'done', 'blocked']),
    /** The note, which may be empty. */
    body: z.string().max(200),
  }),
]);
export type Effect = z.infer<typeof Effect>;
export type EffectOf<Kind extends EffectKind> = Extract<Effect, { kind: Kind }>;

export const EffectKind = z.enum(Effect.options.map((option) => option.shape.kind.value));
export type EffectKind = Effect['kind'];

/** What a loop returns instead of writing. Loop, item, revision and `role` make the effect's key. */
export const Proposal = z.object({ role: z.string(), account: z.string(), effect: Effect });
export type Proposal = z.infer<typeof Proposal>;

/** What must still be true for an item's effects to go out. Looked at again just before the first. */
export const Precondition = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('issue-unchanged'),
    account: z.string(),
    ...IssueRef.shape,
    revision: z.string(),
    /** Whether the effects were worded for a confidential issue. */
    confidential: z.boolean().optional(),
    /** Whether it was taken up for being assigned to the owner, which it must then still be. */
    assigned: z.boolean().optional(),
    /** Where its code is, when that is not the issue's own project. */
    repository: z.object({ account: z.string(), project: z.string() }).optional(),
  }),
  /** It is still open, and `head` is still the tip of its branch. */
  z.object({
    kind: z.literal('change-unchanged'),
    account: z.string(),
    ...ChangeRef.shape,
    head: z.string(),
  }),
  z.object({
    kind: z.literal('mail-unchanged'),
    account: z.string(),
    message: z.string(),
    /** Its thread must also have neither a draft nor a later reply of the owner's. */
    unanswered: z.boolean(),
  }),
]);
export type Precondition = z.infer<typeof Precondition>;

/** The accounts that are read to check it. */
export function accountsBehind(precondition: Precondition | undefined): string[] {
  if (!precondition) return [];
  const repository = precondition.kind === 'issue-unchanged' ? precondition.repository : undefined;
  return [precondition.account, ...(repository ? [repository.account] : [])];
}

/** Where a performed effect can be seen. */
export const EffectResult = z.object({
  url: z.string().optional(),
  reference: z.string().optional(),
  /** Why nothing was written, when the service can never take this write and the item's others go on. */
  skipped: z.string().optional(),
  /** For a draft: what a later one needs in order to replace it. */
  draft: z.object({ id: z.string(), version: z.string() }).optional(),
});
export type EffectResult = z.infer<typeof EffectResult>;

export const EffectStatus = z.enum([
  'proposed',
  'held',
  'started',
  'done',
  'failed',
  /** Sent with no answer. It is looked up before any second try. */
  'unknown',
  'rejected',
  /** The item moved on before the effect went out. */
  'stale',
  /** Quiet hours held the message, and it is now part of another. */
  'merged',
]);
export type EffectStatus = z.infer<typeof EffectStatus>;

export const WritesMode = z.enum(['act', 'ask', 'rehearse']);
export type WritesMode = z.infer<typeof WritesMode>;
