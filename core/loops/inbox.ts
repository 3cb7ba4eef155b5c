import { z } from 'zod';
import type { Api } from '../api/index.ts';
import type { ItemView } from '../api/runs.ts';
import { Reference } from '../basics.ts';
import { MailAddress } from '../capabilities/mail.ts';
import { t } from '../i18n/index.ts';
import { LoopConfig } from '../loop-config.ts';
import { fail } from '../problem.ts';
import { Done, method, Nothing, parseInput } from '../protocol/rpc.ts';
import { SenderRules } from './inbox-senders.ts';
import { InboxSettings } from './inbox-settings.ts';

export const LONGEST_DRAFT = 50_000;

const DraftRef = z.object({ id: z.string(), version: z.string() });

/** All that is kept of a triaged message. Nothing in it comes from the body, or from a model's words. */
export const MailDetail = z.object({
  kind: z.literal('inbox'),
  account: z.string(),
  message: z.string(),
  from: MailAddress,
  receivedAt: z.string(),
  category: z.string(),
  decidedBy: z.enum(['model', 'vip', 'owner']),
  /** Who its draft is to, if it got one. */
  replyTo: z.array(MailAddress).optional(),
  /** The draft as Loop X had last written it, before the item's newest writes. */
  draft: DraftRef.optional(),
});
export type MailDetail = z.infer<typeof MailDetail>;

export function mailOf({ detail }: Pick<ItemView, 'detail'>): MailDetail | undefined {
  return MailDetail.safeParse(detail).data;
}

export function senderName({ name, address }: MailAddress): string {
  return name || address || t('Unknown sender');
}

export const LiveDraft = z.object({
  text: z.string(),
  version: z.string(),
  url: z.string().optional(),
  /** The owner changed it in the mailbox, so Loop X writes to it no more. */
  isEditedElsewhere: z.boolean(),
});
export type LiveDraft = z.infer<typeof LiveDraft>;

export const Original = z.object({
  text: z.string(),
  attachments: z.array(z.object({ name: z.string(), bytes: z.number() })),
});
export type Original = z.infer<typeof Original>;

const DraftText = z.string().max(LONGEST_DRAFT, { abort: true, error: () => t('The draft is too long.') });

/** Each is an action on one triaged message. */
export const inboxActions = {
  /** Both as the mailbox has them now, and absent once gone. A draft that has gone leaves Review. */
  read: method(Nothing, z.object({ original: Original.optional(), draft: LiveDraft.optional() })),
  /** `version` is the one that the owner was editing. Any other is a `conflict`, and nothing is written. */
  save: method(
    z.object({
      text: DraftText.refine((text) => text.trim() !== '', { error: () => t('The draft is empty.') }),
      version: Reference,
    }),
    LiveDraft,
  ),
  /** New words for `text`. Nothing is saved. */
  rewrite: method(
    z.object({
      text: DraftText,
      instruction: z
        .string()
        .trim()
        .min(1, { error: () => t('Say what should change.') })
        .max(2000, { error: () => t('The instruction is too long.') }),
    }),
    z.object({ text: z.string() }),
  ),
  /** Teaches later runs, and adds the right label. */
  correct: method(z.object({ category: z.string().max(100) }), Done),
};

export type SenderList = 'vip' | 'exclude';

/** Puts a sender on one of the loop's lists, and takes the same rule off the other. */
export async function addSenderRule(api: Api, id: string, list: SenderList, sender: string): Promise<void> {
  const view = (await api('loop.list', {})).find((loop) => loop.id === id);
  if (!view) fail('not-found', t('There is no loop named “{{id}}”.', { id }));
  const loop = z.object(LoopConfig.shape).parse(view);
  const settings = InboxSettings.parse(loop.settings);
  const rules = parseInput(SenderRules, [sender]);
  const other = list === 'vip' ? 'exclude' : 'vip';
  await api('loop.update', {
    ...loop,
    settings: {
      ...settings,
      [list]: [...settings[list], ...rules],
      [other]: settings[other].filter((rule) => !rules.includes(rule)),
    },
  });
}

/** Ends the key of a notice that went ahead of a VIP’s mail, because no agent could be used. */
export const VIP_NOTICE = '/notice';
