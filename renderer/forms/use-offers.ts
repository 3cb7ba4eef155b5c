import type { Offer } from '../../core/project-accounts.ts';
import { useAccounts } from '../data/queries.ts';

/** What each of these accounts offers. */
export function useOffers(ids: readonly string[]): Offer[] {
  return (useAccounts().data ?? []).filter(({ id }) => ids.includes(id));
}
