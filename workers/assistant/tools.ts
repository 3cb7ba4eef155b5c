import { WISHES } from '../../core/assistant/wishes.ts';
import { Nothing } from '../../core/protocol/rpc.ts';
import type { Job } from '../runtime/job.ts';
import { ledgerTools } from '../runtime/ledger-tools.ts';
import type { Tool } from '../sessions/session.ts';

/** All that the assistant has. Each is a call to main, which decides. */
export function assistantTools(job: Job): Tool[] {
  const proposals = Object.entries(WISHES).map(([type, input]): Tool => ({
    name: `propose_${type}`,
    description: input.description ?? '',
    input,
    async run(wish) {
      await job.host('assistant.propose', { ...wish, type });
      return 'The owner now sees a card. Nothing happens unless they confirm it.';
    },
  }));
  const kinds: Tool = {
    name: 'list_loop_kinds',
    description:
      'The kinds of loop that you can propose, with the accounts that each needs and its settings.',
    input: Nothing,
    run: () => job.host('assistant.kinds', {}),
  };
  return [...ledgerTools(job), kinds, ...proposals];
}
