import { z } from 'zod';
import { Reference } from '../basics.ts';
import { ChangeList, Offer } from '../loops/follow-up.ts';
import { method } from '../protocol/rpc.ts';
import { RunSummary } from './runs.ts';

const OfLoop = z.object({ loop: Reference });

export const followUpCalls = {
  'change.list': method(OfLoop.extend({ limit: z.int().min(1).max(500).default(100) }), ChangeList),
  /** Looks at the loop's open changes now. Only if one of them needs work is there a run. */
  'change.check': method(OfLoop, z.object({ run: RunSummary.optional() })),
  /** `change` is its id or its reference. Answers at once, with the run that does what was allowed. */
  'change.allow': method(OfLoop.extend({ change: z.string().max(500), offer: Offer }), RunSummary),
};
