import type { Peek } from '../../core/connector.ts';
import type { Field } from '../../core/fields.ts';
import type { Draft } from './draft.ts';

export interface FieldsProps {
  readonly fields: readonly Field[];
  readonly draft: Draft;
  /** The path of these settings, as a problem gives it. */
  readonly at: string;
  /** Where a `project` field looks for projects. */
  readonly accounts?: readonly string[];
  /** What a `link` field offers: what the account would see with these settings. */
  readonly peek?: (draft: Draft) => Promise<Peek>;
  /** The commands came from someone else and are not accepted yet, so none can be tried. */
  readonly isUntrusted?: boolean;
  /** Takes a function, so that an answer that comes late builds on what was typed meanwhile. */
  update(next: (draft: Draft) => Draft): void;
}

export interface FieldProps extends FieldsProps {
  readonly field: Field;
}
