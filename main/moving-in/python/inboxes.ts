import { series, t } from '../../../core/i18n/index.ts';
import { URGENT } from '../../../core/loops/inbox-settings.ts';
import { oneLine } from '../../../core/text/plain.ts';
import { hasAccount, mailboxId, type Conversion } from './accounts.ts';
import type { Part } from './parts.ts';
import { isPlaceholder, type OldInbox } from './shapes.ts';

/** Senders and categories belong to a loop, so each mailbox gets one. */
export function inboxParts(conversion: Conversion): Part[] {
  const { inboxes, categories } = conversion.files;
  return inboxes
    .filter((inbox) => hasAccount(conversion, mailboxId(inbox)))
    .map((inbox) => partOf({ ...inbox, categories: inbox.categories ?? categories }));
}

function partOf(inbox: OldInbox): Part {
  const { name, categories, urgent_brief: brief } = inbox;
  const urgent = categories?.find(({ key }) => key === 'urgent');
  const drafted = (categories ?? []).filter((one) => one.draft && one !== urgent).map(({ key }) => key);
  const placeholders = [...inbox.vip_senders, ...inbox.exclude_senders].filter(isPlaceholder);
  const real = (senders: readonly string[]): string[] => senders.filter((one) => !placeholders.includes(one));
  const lines = categories?.map((one) =>
    oneLine(`${one === urgent ? URGENT : one.label || one.key}: ${one.description}`),
  );
  return {
    suffix: name,
    bundle: inbox.slack_bundle,
    use: [mailboxId(inbox)],
    settings: {
      vip: real(inbox.vip_senders),
      exclude: real(inbox.exclude_senders),
      drafts: urgent?.draft ?? true,
      categories: lines,
    },
    instructions: brief ? [`## ${URGENT}\n\n${brief}`] : [],
    notes: [
      !inbox.enabled && t('It was turned off.'),
      placeholders.length > 0 && t('Placeholders are left out: {{names}}.', { names: series(placeholders) }),
      drafted.length > 0 &&
        t('Only urgent mail gets a draft now, and no longer: {{names}}.', { names: series(drafted) }),
      Boolean(urgent?.label) &&
        urgent?.label !== `Loop/${URGENT}` &&
        t('Urgent mail is now labelled Loop/Urgent.'),
    ].filter((note) => note !== false),
  };
}
