import type { ChangeRef, DiffRange } from '../../../core/capabilities/changes.ts';
import type { IssueRef } from '../../../core/capabilities/issues.ts';
import type { EffectOf, Precondition } from '../../../core/effects.ts';
import type { CustomSettings } from '../../../core/loops/custom/settings.ts';
import type { Item } from '../../../core/runs.ts';
import { fold } from '../../../core/text/plain.ts';
import type { Turn } from '../../runtime/loop.ts';
import type { OpenProject } from '../../runtime/projects.ts';

export interface Scene {
  readonly turn: Turn;
  readonly settings: CustomSettings;
  /** The project that the loop works in, if it has one. */
  readonly project: OpenProject | undefined;
}

/** Where writes about an item go. Its source fills this in before any model has seen the item. */
export type Destination = { readonly account: string; readonly precondition: Precondition } & (
  | { readonly kind: 'issue'; readonly ref: IssueRef }
  | { readonly kind: 'change'; readonly ref: ChangeRef; readonly range: DiffRange }
  | {
      readonly kind: 'mail';
      readonly message: string;
      /** Absent when the message wants no reply. */
      readonly reply?: Pick<EffectOf<'mail.draft'>, 'to' | 'subject'>;
    }
);

/** An item as it stands when its turn comes. */
export interface Subject {
  readonly item: Item;
  /** All that the agent is told of it. */
  readonly text: string;
  readonly destination?: Destination;
  /** The agent may echo it, so none of its steps is kept. */
  readonly isPrivate?: boolean;
  /** A mail's body, which no answer may repeat. */
  readonly unquotable?: string;
  /** The commit on which the project is known to be red. */
  readonly failedCommit?: string;
}

/** An item as a list gives it. */
export interface Sighting {
  readonly item: Item;
  open(): Promise<Subject | { readonly skip: string }>;
}

/** Lists what one account holds. A source that needs none is given an empty id. */
export type Reader = (scene: Scene, account: string) => Promise<Sighting[]>;

/** For an item that its list tells all about. */
export function whole(subject: Subject): Sighting {
  return { item: subject.item, open: async () => subject };
}

export function hasWantedTitle({ withWords, withoutWords }: CustomSettings, title: string): boolean {
  const has = (word: string): boolean => fold(title).includes(fold(word));
  return (withWords.length === 0 || withWords.some(has)) && !withoutWords.some(has);
}
