import { z } from 'zod';
import type { customCalls } from '../../core/api/custom.ts';
import type { LoopView } from '../../core/api/loops.ts';
import { t } from '../../core/i18n/index.ts';
import {
  FILE_FORMAT,
  FILE_VERSION,
  LoopFile,
  PortableSettings,
  refuseUnseen,
} from '../../core/loops/custom/file.ts';
import { fail } from '../../core/problem.ts';
import type { Context } from '../context.ts';
import { addLoop } from '../loops/commands.ts';
import { parseJsonFile } from '../loops/parse.ts';
import { parseSettings } from '../parse-settings.ts';

type Request = z.output<(typeof customCalls)['custom.import']['input']>;

const Heading = z.object({ format: z.literal(FILE_FORMAT), version: z.unknown().optional() });

export function readLoopFile(text: string): LoopFile {
  return parseJsonFile(t('The loop’s file'), text.replace(/^\ufeff/, ''), (value) => {
    const heading = Heading.safeParse(value).data;
    if (!heading) {
      fail('invalid', t('This is not an exported loop.'), {
        fix: t('Choose a file that Loop X has exported.'),
      });
    }
    if (typeof heading.version === 'number' && heading.version > FILE_VERSION)
      fail('invalid', t('The file is for a newer Loop X.'), { fix: t('Update Loop X.'), path: 'version' });
    const file = parseSettings(LoopFile, value, '');
    parseSettings(PortableSettings, file.settings, 'settings');
    refuseUnseen(file);
    return file;
  });
}

export function importLoop(context: Context, { text, entry }: Request): LoopView {
  const file = readLoopFile(text);
  const added = addLoop(
    context,
    {
      ...entry,
      kind: 'custom',
      name: entry.name ?? file.name,
      schedule: entry.schedule ?? file.schedule,
      dailyItems: entry.dailyItems ?? file.dailyItems,
      dailyTokens: entry.dailyTokens ?? file.dailyTokens,
      settings: entry.settings ?? file.settings,
      // Saved with the entry, so that at no instant is the loop there without it.
      awaitsAcceptance: true,
    },
    file.instructions,
  );
  context.ledger.imports.put({ loop: added.id });
  return added;
}
