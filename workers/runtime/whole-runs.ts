import { t } from '../../core/i18n/index.ts';
import { fail } from '../../core/problem.ts';
import type { Turn } from './loop.ts';

/** For a loop whose items cannot be asked for by address. A whole run is not what the owner meant. */
export function requireWholeRun({ only }: Turn): void {
  if (only) fail('invalid', t('This loop cannot be run on one address.'), { fix: t('Run it without one.') });
}
