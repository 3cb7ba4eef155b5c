import type { Terms } from '../../core/api/custom.ts';
import { lines, paragraphs, permissionSections, section } from './layout.ts';

export function termsText(
  id: string,
  { commands, hosts, permissions, settings, instructions, code }: Terms,
): string {
  return paragraphs(
    section('Commands', lines(...commands.map(({ name, value }) => section(name, value))) || 'None'),
    section('Hosts that commands may reach', lines(...hosts) || 'None'),
    ...permissionSections(permissions),
    section('Settings', lines(...settings.map(({ name, value }) => `${name}: ${value}`))),
    section('Instructions', instructions),
    `To accept exactly this: loopx loop accept ${id} ${code}`,
  );
}
