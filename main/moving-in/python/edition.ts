import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { stripComments } from 'jsonc-parser';
import type { Environment } from '../../../core/basics.ts';
import { t } from '../../../core/i18n/index.ts';
import type { Problem } from '../../../core/problem.ts';
import { LARGEST_SAVED_TEXT } from '../../../core/text/saved-text.ts';

const OWN_FILES = ['projects.json', 'topics.json', 'inboxes.json', 'connectors.json'];
const LAUNCH_AGENT = /^(com\.hermes\.loop-engineering[\w.-]*)\.plist$/;

/** The Python edition's `loops.json` is a list of entry points. A damaged one counts too. */
export function hasPythonLoops(folder: string): boolean {
  const path = join(folder, 'loops.json');
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile() || stats.size > LARGEST_SAVED_TEXT) return false;
  // Only ASCII is looked for, which this leaves of any encoding.
  const text = stripComments(readFileSync(path, 'latin1').replaceAll(/[^\n -~]/g, '')).trim();
  if (text.startsWith('{')) return false;
  return text.includes('entry_point') || (text.startsWith('[') && hasOwnFiles(folder));
}

export function holdsPythonEdition(folder: string): boolean {
  return hasOwnFiles(folder) || hasPythonLoops(folder);
}

/** That edition's own variable comes first, as it did there. */
export function usualFolder(dataFolder: string, { LOOP_ENGINEERING_HOME: named }: Environment): string {
  return named && holdsPythonEdition(named) ? named : dataFolder;
}

function hasOwnFiles(folder: string): boolean {
  return OWN_FILES.some((name) => existsSync(join(folder, name)));
}

/** Loop X never removes them itself. */
export function oldJobs(home: string | undefined): Problem[] {
  if (!home) return [];
  const folder = join(home, 'Library', 'LaunchAgents');
  const labels = existsSync(folder)
    ? readdirSync(folder).flatMap((name) => LAUNCH_AGENT.exec(name)?.[1] ?? [])
    : [];
  return labels.map((label) => ({
    kind: 'conflict',
    message: t('The Python edition’s launchd job {{label}} is still installed.', { label }),
    fix: t('Remove it before you resume a loop, or both editions will do the same work.'),
    command: `launchctl bootout gui/$(id -u)/${label}; rm ~/Library/LaunchAgents/${label}.plist`,
  }));
}
