import { z } from 'zod';
import { Id, Reference, Settings } from '../basics.ts';
import { Capability } from '../capabilities/names.ts';
import { LoopConfig } from '../loop-config.ts';
import { LoopFile } from '../loops/custom/file.ts';
import { method } from '../protocol/rpc.ts';
import { LARGEST_SAVED_TEXT } from '../text/saved-text.ts';
import { LoopView, Permissions } from './loops.ts';

const Row = z.object({ name: z.string(), value: z.string() });

/** All that a custom loop would run, reach and be allowed. */
export const Terms = z.object({
  commands: z.array(Row),
  hosts: z.array(z.string()),
  permissions: Permissions,
  /** Its schedule and limits, and its other settings that are not at their default. */
  settings: z.array(Row),
  instructions: z.string(),
  /** Stands for exactly these terms. Any change to the loop gives another. */
  code: z.string(),
});
export type Terms = z.infer<typeof Terms>;

const ById = z.object({ id: Reference });
const FileText = z.object({ text: z.string().max(LARGEST_SAVED_TEXT) });

export const customCalls = {
  /** `leftOut` names the settings that stay on this computer. */
  'custom.export': method(
    ById,
    z.object({ fileName: z.string(), text: z.string(), leftOut: z.array(z.string()) }),
  ),
  /** Checks a file, and saves nothing. */
  'custom.read': method(FileText, LoopFile.extend({ needs: z.array(Capability) })),
  /** Adds the loop, unable to run until `custom.accept`. What is given beside the file replaces the file's own. */
  'custom.import': method(
    FileText.extend({
      entry: LoopConfig.omit({ kind: true })
        .partial({ schedule: true })
        .extend({
          id: Id,
          writes: LoopConfig.shape.writes.unwrap().default('rehearse'),
          settings: Settings.optional(),
        }),
    }),
    LoopView,
  ),
  'custom.terms': method(ById, Terms),
  'custom.accept': method(ById.extend({ code: z.string().max(100) }), LoopView),
};
