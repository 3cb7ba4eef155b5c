import { readFile, stat } from 'node:fs/promises';
import { t } from '../../core/i18n/index.ts';
import { fail } from '../../core/problem.ts';
import { optional } from '../workspace/folders.ts';
import type { Cli } from './driver.ts';

export const LARGEST_CONFIG_FILE = 2_000_000;

/**
 * One of a CLI's own files. Empty if it is missing, or is a pipe or a device, which may never end. A larger one
 * does not pass for missing, because the CLI would still go by it.
 */
export async function readConfigFile({ driver }: Cli, path: string): Promise<string> {
  const found = await optional(stat(path));
  if (!found?.isFile()) return '';
  if (found.size > LARGEST_CONFIG_FILE) {
    fail('unsupported', t('{{name}} is over 2 MB.', { name: path }), {
      fix: t('Check that it is the right file, or shorten it.'),
      agent: driver.name,
    });
  }
  return (await optional(readFile(path, 'utf8'))) ?? '';
}
