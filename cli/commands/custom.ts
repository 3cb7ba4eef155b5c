import type { Command } from 'commander';
import type { LoopKind, LoopTemplate } from '../../core/api/loops.ts';
import { absolutePath, pick } from '../arguments.ts';
import { saveNewFile } from '../saved-file.ts';
import type { Session } from '../session.ts';
import { termsText } from '../text/custom.ts';
import { lines, paragraphs, table } from '../text/layout.ts';

export function addSharingCommands(loop: Command, { api, report }: Session): void {
  loop
    .command('templates')
    .description('list the loops that you can start from')
    .action(async () => {
      const kinds = await api('loop.kinds', {});
      const all = kinds.flatMap(({ kind, templates }) =>
        templates.map((template) => ({ kind, ...template })),
      );
      const rows = all.map(({ id, kind, summary }) => [id, kind, summary]);
      report(
        all,
        paragraphs(
          table(['template', 'kind', 'about'], rows),
          'To use one: loopx loop add KIND ID --template NAME',
        ),
      );
    });

  loop
    .command('export <id> [file]')
    .description('save a custom loop as a new file, with no account and no secret; - prints it')
    .action(async (id: string, file: string | undefined) => {
      const exported = await api('custom.export', { id });
      if (file === '-') return report(exported, exported.text.trimEnd());
      const path = absolutePath(file ?? exported.fileName);
      await saveNewFile(path, exported.text);
      const { leftOut } = exported;
      report(
        { ...exported, path },
        lines(`Saved ${path}.`, leftOut.length > 0 && `Left out: ${leftOut.join(', ')}.`),
      );
    });

  loop
    .command('accept <id> [code]')
    .description('show an imported loop’s commands and permissions, or accept them by their code')
    .action(async (id: string, code: string | undefined) => {
      if (code)
        return report(
          await api('custom.accept', { id, code }),
          `Accepted. To try it: loopx run ${id} --rehearse`,
        );
      const terms = await api('custom.terms', { id });
      report(terms, termsText(id, terms));
    });
}

export function templateNamed({ templates }: LoopKind, name: string): LoopTemplate {
  return pick(templates, ({ id }) => id, { name, what: 'template', otherwise: 'invalid' });
}
