import { z } from 'zod';
import type { ItemView } from '../api/runs.ts';
import { Instant } from '../basics.ts';
import { LoopBranch } from '../effects.ts';
import { phrase, t } from '../i18n/index.ts';
import { Problem } from '../problem.ts';
import { Done, method, Nothing } from '../protocol/rpc.ts';

/** Rounds of comments that a change gets unasked, and again each time the owner allows more. */
export const ROUNDS = 3;

/** Why a change cannot be merged at this head commit. */
export const Trouble = z.object({ kind: z.enum(['pipeline', 'conflict']), head: z.string() });
export type Trouble = z.infer<typeof Trouble>;

/** What a look at a change found. It is all that a worker can say about one. */
export const Sighting = z.object({
  /** `gone`: it was deleted, and nothing tells whether it was merged first. */
  state: z.enum(['open', 'merged', 'closed', 'gone']),
  /** Its number, where the account has `changes`. */
  number: z.string().optional(),
  trouble: Trouble.optional(),
  rounds: z.number(),
  /** Comments are waiting, and its rounds are used up. */
  wantsRounds: z.boolean().optional(),
  /** Its `updatedAt` when no comment was waiting. Until that moves, its threads need no second reading. */
  quietAt: z.string().optional(),
  /** Why the last look failed. */
  problem: Problem.optional(),
});
export type Sighting = z.infer<typeof Sighting>;

/** A change that a loop opened. Main alone adds one, and alone records what the owner has allowed. */
export const OpenedChange = Sighting.extend({
  id: z.string(),
  loop: z.string(),
  account: z.string(),
  project: z.string(),
  branch: LoopBranch,
  target: z.string(),
  /** The commit that it was opened with, and that commit's first few files. */
  commit: z.string().optional(),
  files: z.array(z.string()),
  reference: z.string(),
  title: z.string(),
  url: z.string().optional(),
  /** The reference of the issue or request that it came of. */
  origin: z.string(),
  confidential: z.boolean(),
  openedAt: Instant,
  endedAt: Instant.optional(),
  roundsAllowed: z.number(),
  repairAllowed: Trouble.optional(),
});
export type OpenedChange = z.infer<typeof OpenedChange>;

/** A change has an item for each, since new work on an item withdraws its card and its held writes. */
export type Strand = 'comments' | 'internal' | 'rounds' | 'trouble';

export function strandKey({ account, project, branch }: OpenedChange, strand: Strand): string {
  return `${account}/${project}!${branch}/${strand}`;
}

/** What a change waits for the owner to allow. */
export const Offer = z.enum(['repair', 'rounds']);
export type Offer = z.infer<typeof Offer>;

export const OFFER_LABELS: Readonly<Record<Offer, string>> = {
  repair: phrase('Allow one repair'),
  rounds: phrase('Allow three more rounds'),
};

export const STATE_WORDS: Readonly<Record<OpenedChange['state'], string>> = {
  open: phrase('Open for review'),
  merged: phrase('Merged'),
  closed: phrase('Closed unmerged'),
  gone: phrase('Deleted'),
};

export function isSameTrouble(one: Trouble | undefined, other: Trouble | undefined): boolean {
  return one !== undefined && one.kind === other?.kind && one.head === other.head;
}

export function offersOn(change: OpenedChange): Offer[] {
  if (change.state !== 'open') return [];
  const isOffered: Record<Offer, boolean> = {
    repair: change.trouble !== undefined && !isSameTrouble(change.trouble, change.repairAllowed),
    rounds: change.wantsRounds === true && change.rounds >= change.roundsAllowed,
  };
  return Offer.options.filter((offer) => isOffered[offer]);
}

export function troubleSentence({ trouble, target }: OpenedChange): string | undefined {
  if (!trouble) return undefined;
  return trouble.kind === 'pipeline'
    ? t('Its pipeline failed.')
    : t('It conflicts with {{target}}.', { target });
}

/** The detail of an item that asks the owner. A repair is offered for exactly this trouble. */
const Asking = z.object({
  kind: z.literal('issues'),
  change: z.string(),
  offer: Offer,
  trouble: Trouble.optional(),
});
export type Asking = z.infer<typeof Asking>;

export function askingOf(item: Pick<ItemView, 'detail'> | undefined): Asking | undefined {
  return Asking.safeParse(item?.detail).data;
}

export const MergeFigures = z.object({
  open: z.number(),
  merged: z.number(),
  closed: z.number(),
  /** The merged share of those that were merged or closed, from 0 to 1. Null until one has been. */
  mergeRate: z.number().nullable(),
});
export type MergeFigures = z.infer<typeof MergeFigures>;

/** The newest changes, open ones first. The figures count all that the loop ever opened. */
export const ChangeList = MergeFigures.extend({
  changes: z.array(OpenedChange.extend({ offers: z.array(Offer) })),
});
export type ChangeList = z.infer<typeof ChangeList>;

/** The work that a look found. `head` tells a second try at it, after a push, from the first. */
export const Findings = z.array(z.object({ key: z.string(), revision: z.string(), head: z.string() }));

export const issuesActions = { look: method(Nothing, Findings) };

export const followUpHostCalls = {
  /** The loop's changes that are open, or were closed so lately that they may open again. */
  'followUp.changes': method(Nothing, z.array(OpenedChange)),
  'followUp.note': method(
    z.object({ id: z.string(), sighting: Sighting, lesson: z.string().max(500).optional() }),
    Done,
  ),
  /** The revisions of an item that this loop has handled. */
  'followUp.handled': method(z.object({ key: z.string() }), z.array(z.string())),
};
