import type { z } from 'zod';
import type { customCalls } from '../../core/api/custom.ts';
import { t } from '../../core/i18n/index.ts';
import type { LoopConfig } from '../../core/loop-config.ts';
import { FILE_FORMAT, FILE_VERSION, LoopFile, refuseSecrets } from '../../core/loops/custom/file.ts';
import { PortableProject } from '../../core/loops/custom/project.ts';
import { fail } from '../../core/problem.ts';
import type { Context } from '../context.ts';
import { readInstructions } from '../loops/instructions.ts';
import { Entries } from '../loops/kinds.ts';
import { parseSettings } from '../parse-settings.ts';

type Exported = z.output<(typeof customCalls)['custom.export']['output']>;

export function customLoopNamed({ loops }: Context, id: string): LoopConfig {
  const loop = loops.named(id);
  if (loop.kind !== 'custom') fail('invalid', t('“{{id}}” is not a custom loop.', { id }));
  return loop;
}

/** The file is built from a list of what may travel, so a setting that is added later stays behind. */
export async function exportLoop(context: Context, id: string): Promise<Exported> {
  const { name, schedule, dailyItems, dailyTokens, settings } = customLoopNamed(context, id);
  const travels = (key: string): boolean => key in PortableProject.shape;
  const own = Entries.parse(settings.projects);
  const projects = own.map((project) =>
    Object.fromEntries(Object.entries(project).filter(([key]) => travels(key))),
  );
  const instructions = readInstructions(context, id);
  if (!instructions)
    fail('invalid', t('This loop has no instructions.'), {
      fix: t('Write what it should do with each item.'),
    });
  const file = parseSettings(
    LoopFile,
    {
      format: FILE_FORMAT,
      version: FILE_VERSION,
      name,
      schedule,
      dailyItems,
      dailyTokens,
      settings: { ...settings, ...(projects.length > 0 && { projects }) },
      instructions,
    },
    '',
  );
  await context.vault.openAll();
  refuseSecrets(file, context.vault.known());
  return {
    fileName: `${id}.loop.json`,
    text: `${JSON.stringify(file, undefined, 2)}\n`,
    leftOut: own.flatMap((project) => Object.keys(project).filter((key) => !travels(key))),
  };
}
