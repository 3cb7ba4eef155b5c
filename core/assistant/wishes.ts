import { z } from 'zod';
import { AgentName } from '../agents.ts';
import { Id, Settings } from '../basics.ts';
import { AccountIds, LongText, ShortText } from '../fields.ts';

const rehearse = z.boolean().default(false).describe('Do the work and write nothing.');

/** All that the assistant can propose. Each is a tool, and makes nothing but a card. */
export const WISHES = {
  run: z.strictObject({ loop: Id, rehearse }).describe('Proposes to run a loop now.'),
  pause: z
    .strictObject({ loop: Id, until: z.iso.datetime({ offset: true }).optional() })
    .describe('Proposes to pause a loop.'),
  resume: z.strictObject({ loop: Id }).describe('Proposes to resume a paused loop.'),
  issue: z
    .strictObject({ loop: Id, url: z.string().max(2000), rehearse })
    .describe('Proposes that an `issues` loop works the issue whose address the owner pasted.'),
  research: z
    .strictObject({ question: z.string().trim().min(1).max(2000) })
    .describe('Proposes to research a question on the web. Copy it word for word from the owner’s message.'),
  loop: z
    .strictObject({
      id: Id,
      kind: ShortText,
      name: ShortText.optional(),
      use: AccountIds.default([]).describe('The accounts that it works with.'),
      notify: AccountIds.default([]).describe('The channels that get its digest.'),
      schedule: ShortText.optional().describe('Five-field cron, in the owner’s time.'),
      tz: ShortText.optional().describe('An IANA zone, only if the owner names one.'),
      agent: AgentName.optional().describe('Only if the owner names one.'),
      settings: Settings.default({}),
      instructions: LongText.optional().describe('For a `custom` loop only: what to do with each item.'),
    })
    .describe('Proposes a new loop. Call list_loop_kinds and list_accounts first.'),
};

export const Wish = z.discriminatedUnion('type', [
  WISHES.run.extend({ type: z.literal('run') }),
  WISHES.pause.extend({ type: z.literal('pause') }),
  WISHES.resume.extend({ type: z.literal('resume') }),
  WISHES.issue.extend({ type: z.literal('issue') }),
  WISHES.research.extend({ type: z.literal('research') }),
  WISHES.loop.extend({ type: z.literal('loop') }),
]);
export type Wish = z.infer<typeof Wish>;
