import { z } from 'zod';
import { Problem } from '../problem.ts';
import { method, Nothing } from '../protocol/rpc.ts';
import { LARGEST_SAVED_TEXT } from '../text/saved-text.ts';

/** The key of the alert that offers the import. Dismissing it declines. */
export const IMPORT_OFFER = 'conflict:moving-in';

export const MoveSource = z.discriminatedUnion('from', [
  /** The Python edition's files: in `folder`, or else in `LOOP_ENGINEERING_HOME` or the data folder. */
  z.object({ from: z.literal('python'), folder: z.string().min(1).max(2000).optional() }),
  z.object({ from: z.literal('export'), text: z.string().max(LARGEST_SAVED_TEXT) }),
]);
export type MoveSource = z.infer<typeof MoveSource>;

export const MoveItem = z.object({
  name: z.string(),
  /** `present` is something that is here already, which is never changed. */
  outcome: z.enum(['added', 'present', 'left-out']),
  becomes: z.string().optional(),
  notes: z.array(z.string()),
  /** What it would run, and what that could reach, word for word. */
  commands: z.array(z.string()),
});
export type MoveItem = z.infer<typeof MoveItem>;

export const MovePreview = z.object({
  items: z.array(MoveItem),
  /** What works only once the owner has signed in, or has entered a value again. */
  signIns: z.array(z.object({ name: z.string(), how: z.string(), account: z.string().optional() })),
  /** The names of those whose secret lies in a plain file, from where it can be copied to the vault. */
  secretsOnOffer: z.array(z.string()),
  warnings: z.array(Problem),
  /** Its commands come from a file that anyone could have written. */
  needsAcceptance: z.boolean(),
  /** Stands for all of the above, so that only what was shown is done. */
  code: z.string(),
});
export type MovePreview = z.infer<typeof MovePreview>;

export const MoveResult = MovePreview.extend({
  /** The backup's folder. Absent when there was nothing to do. */
  backup: z.string().optional(),
});
export type MoveResult = z.infer<typeof MoveResult>;

export const MoveRequest = z.object({
  source: MoveSource,
  code: z.string().max(100),
  copySecrets: z.boolean().default(false),
  acceptCommands: z.boolean().default(false),
});
export type MoveRequest = z.infer<typeof MoveRequest>;

export const movingInCalls = {
  /** Changes nothing. */
  'move.preview': method(z.object({ source: MoveSource }), MovePreview),
  /** Adds all that the preview showed, with its loops paused, or nothing. */
  'move.apply': method(MoveRequest, MoveResult),
  /** `withheld` names the places where something that may be a secret was taken out. */
  'move.export': method(
    Nothing,
    z.object({ fileName: z.string(), text: z.string(), withheld: z.array(z.string()) }),
  ),
};
