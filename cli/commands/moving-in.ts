import type { Command } from 'commander';
import type { MoveItem, MoveResult, MoveSource } from '../../core/api/moving-in.ts';
import { absolutePath } from '../arguments.ts';
import { readSavedFile, saveNewFile } from '../saved-file.ts';
import type { Session } from '../session.ts';
import { indent, lines, paragraphs, section } from '../text/layout.ts';

interface Options {
  readonly yes?: boolean;
  readonly copySecrets?: boolean;
  readonly acceptCommands?: boolean;
}

export function addMovingInCommands(program: Command, { api, report, terminal }: Session): void {
  async function move(source: MoveSource, { yes, copySecrets, acceptCommands }: Options): Promise<void> {
    const preview = await api('move.preview', { source });
    if (!yes) {
      const flags = preview.needsAcceptance ? '--yes --accept-commands' : '--yes';
      return report(
        preview,
        paragraphs(moveText(preview), `Nothing was changed. To go ahead, add ${flags}.`),
      );
    }
    const result = await api('move.apply', { source, code: preview.code, copySecrets, acceptCommands });
    const ending = result.backup
      ? `Done, with a backup in ${result.backup}. New loops stay paused until “loopx resume LOOP”.`
      : 'There was nothing to add.';
    report(result, paragraphs(moveText(result), ending));
  }

  program
    .command('import [folder]')
    .description('preview an import of the Python edition’s loops and accounts')
    .option('--yes', 'import them')
    .option('--copy-secrets', 'also copy its plaintext secrets to the vault')
    .action((folder: string | undefined, options: Options) =>
      move({ from: 'python', folder: folder && absolutePath(folder) }, options),
    );

  program
    .command('export [file]')
    .description('save your configuration, without secrets, to a new file or to standard output')
    .action(async (file: string | undefined) => {
      const exported = await api('move.export', {});
      if (file === undefined) return report(JSON.parse(exported.text), exported.text.trimEnd());
      const path = absolutePath(file);
      await saveNewFile(path, exported.text);
      const { withheld } = exported;
      report(
        { path, withheld },
        paragraphs(`Saved ${path}.`, section('Left out, in case of a secret', lines(...withheld))),
      );
    });

  program
    .command('restore <file>')
    .description('preview a restore of an exported configuration; - reads standard input')
    .option('--yes', 'restore it')
    .option('--accept-commands', 'accept the commands that the preview shows')
    .action(async (file: string, options: Options) =>
      move({ from: 'export', text: await readSavedFile(file, terminal) }, options),
    );
}

function moveText({ items, signIns, secretsOnOffer, warnings }: MoveResult): string {
  const group = (heading: string, outcome: MoveItem['outcome']): string =>
    section(heading, lines(...items.filter((item) => item.outcome === outcome).map(itemText)));
  return paragraphs(
    group('Moves in', 'added'),
    group('Already here', 'present'),
    group('Cannot be carried over', 'left-out'),
    section('Needs signing in again', lines(...signIns.map(({ name, how }) => `${name}: ${how}`))),
    secretsOnOffer.length > 0 &&
      `--copy-secrets copies the secrets of ${secretsOnOffer.join(', ')} to the vault.`,
    ...warnings.map(({ message, fix, command }) => section(message, lines(fix, command))),
  );
}

function itemText({ name, becomes, notes, commands }: MoveItem): string {
  return lines(becomes ? `${name} → ${becomes}` : name, indent(lines(...notes, ...commands)));
}
