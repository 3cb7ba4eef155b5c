import type { Terms } from '../../core/api/custom.ts';
import { lines, paragraphs, section } from './layout.ts';

export function termsText(
  id: string,
  { commands, hosts, permissions, settings, instructions, code }: Terms,
): string {
  return paragraphs(
    section('Commands', lines(...commands.map(({ name, value }) => section(name, value))) || 'None'),
    section('Hosts that commands may reach', lines(...hosts) || 'None'),
    section('Can', lines(...permissions.can)),
    section('Asks first', lines(...permissions.asksFirst)),
    section('Cannot', lines(...permissions.cannot)),
    section('Settings', lines(...settings.map(({ name, value }) => `${name}: ${value}`))),
    section('Instructions', instructions),
    `To accept exactly this: loopx loop accept ${id} ${code}`,
  );
}
