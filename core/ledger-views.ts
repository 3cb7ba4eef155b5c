import { z } from 'zod';
import { method } from './protocol/rpc.ts';
import { RunStatus } from './runs.ts';

function view<Shape extends z.ZodRawShape>(description: string, shape: Shape) {
  return { description, ...method(z.object(shape), z.unknown()) };
}

/** All that an agent can ask of the ledger. Each is a tool of its name, and none can write or reach a secret. */
export const ledgerViews = {
  list_accounts: view('The connected accounts, and how the last test of each went.', {}),
  list_loops: view('The loops, with their schedules and states, and the time now.', {}),
  list_runs: view('Runs, newest first.', {
    loop: z.string().max(200).optional(),
    status: z.array(RunStatus).max(10).optional(),
    since: z.iso.datetime({ offset: true }).optional(),
    limit: z.int().min(1).max(50).default(20),
  }),
  show_run: view('What one run did with each item, and what went wrong.', { id: z.string().max(200) }),
  list_review: view('What waits for the owner in Review.', {}),
};
