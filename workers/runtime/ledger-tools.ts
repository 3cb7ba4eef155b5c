import { ledgerViews } from '../../core/ledger-views.ts';
import type { Tool } from '../sessions/session.ts';
import type { Job } from './job.ts';
import { writePrompt } from './prompt.ts';

/** The ledger's read-only views. They work only in a job to which main serves `ledger.read`. */
export function ledgerTools({ host }: Job): Tool[] {
  return Object.entries(ledgerViews).map(([name, { description, input }]) => ({
    name,
    description,
    input,
    run: async (query) =>
      writePrompt([{ what: name, text: await host('ledger.read', { view: name, input: query }) }]),
  }));
}
