import { CONNECTORS } from '../../connectors/catalog.ts';
import type { Capability } from '../../core/capabilities/names.ts';
import type { Offer } from '../../core/project-accounts.ts';
import type { Turn } from './loop.ts';

/** What each of the loop's accounts offers, found without opening any. */
export function offersOf({ job, loop }: Turn): Offer[] {
  return loop.use.map((id) => {
    const type = job.grant.accounts.find((account) => account.id === id)?.type;
    return { id, capabilities: CONNECTORS.find((each) => each.type === type)?.capabilities ?? [] };
  });
}

export function accountsWith(turn: Turn, capability: Capability): string[] {
  return offersOf(turn)
    .filter(({ capabilities }) => capabilities.includes(capability))
    .map(({ id }) => id);
}
