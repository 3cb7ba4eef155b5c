import type { MoveItem, MovePreview } from '../../core/api/moving-in.ts';
import type { LoopConfig } from '../../core/loop-config.ts';
import { t } from '../../core/i18n/index.ts';
import type { Preferences } from '../../core/preferences.ts';
import { describeProblem, ProblemError } from '../../core/problem.ts';
import type { Belonging } from './belongings.ts';

/** One line of the preview, with all that carrying it out takes. */
export interface Step {
  readonly item: MoveItem;
  /** Its changes to the ledger. */
  readonly write?: () => void;
  readonly loop?: LoopConfig;
  readonly instructions?: { readonly loop?: string; readonly text: string };
  readonly preferences?: Partial<Preferences>;
  readonly signIn?: MovePreview['signIns'][number];
  /** Stored only if the owner says so. It then takes the place of `signIn`. */
  readonly secret?: { readonly name: string; readonly value: string; readonly write?: () => void };
}

export function added({ name, notes }: Belonging, becomes: string, commands: string[] = []): MoveItem {
  return { name, outcome: 'added', becomes, notes: [...notes], commands };
}

export function present(name: string, isSame: boolean): MoveItem {
  const notes = isSame ? [] : [t('Yours differs, and stays as it is.')];
  return { name, outcome: 'present', notes, commands: [] };
}

export function leftOut({ name, notes }: Belonging): Step {
  return { item: { name, outcome: 'left-out', notes: [...notes], commands: [] } };
}

/** What today's checks refuse is left out, with their reason. */
export function orLeftOut(name: string, plan: () => Step): Step {
  try {
    return plan();
  } catch (error) {
    if (!(error instanceof ProblemError)) throw error;
    const { problem } = error;
    return leftOut({ name, notes: [[problem.path, describeProblem(problem)].filter(Boolean).join(': ')] });
  }
}
