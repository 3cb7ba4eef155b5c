import { z } from 'zod';
import { languageName, t } from '../../../core/i18n/index.ts';
import type { CustomSettings } from '../../../core/loops/custom/settings.ts';
import { linksIn, WEB_ADDRESS, withoutPunctuation } from '../../../core/text/links.ts';
import { clip, stripControls } from '../../../core/text/plain.ts';
import { redact } from '../../../core/text/secrets.ts';
import { repeatsAny } from '../issues/quotes.ts';
import type { Subject } from './subject.ts';

const LONGEST_TEXT = 12_000;
const NO_LABEL = 'none';

/** The model's answer: words and a choice of label. It has no place for a target. */
const Reply = z.object({
  matters: z.boolean(),
  summary: z.string(),
  details: z.string(),
  message: z.string().default(''),
  label: z
    .string()
    .default(NO_LABEL)
    .transform((label) => (label === NO_LABEL ? '' : label)),
});
export type Reply = z.output<typeof Reply>;

export function readReply(answer: unknown): Reply {
  return Reply.parse(answer);
}

/** It has fields for the writes that the owner allowed, and for no others. */
export function replySchema(settings: CustomSettings, subject: Subject): z.ZodType {
  const labels = [...settings.issueLabels, ...settings.mailLabels];
  const message = messageWanted(settings, subject);
  return z.object({
    matters: z
      .boolean()
      .describe('False if, by the owner’s instructions, there is nothing to tell or to write.'),
    summary: z.string().describe(`One sentence for the owner, in ${languageName()}.`),
    details: z
      .string()
      .describe(`What else they should know, in ${languageName()}: plain text, a point a line.`),
    ...(message && { message: z.string().describe(`${message} Empty for none.`) }),
    ...(labels.length > 0 && { label: z.enum([NO_LABEL, ...labels]) }),
  });
}

function messageWanted(
  { comment, draftReview }: CustomSettings,
  { destination }: Subject,
): string | undefined {
  if (comment) return 'A comment for the issue, in Markdown.';
  if (draftReview) return 'A draft review of the change as a whole, in Markdown.';
  if (destination?.kind === 'mail' && destination.reply)
    return 'A reply for the owner to send, in plain text.';
  return undefined;
}

export interface Limits {
  /** The texts whose links may be passed on. Undefined where Loop X cannot know what the agent saw. */
  readonly offered: readonly string[] | undefined;
  readonly secrets: readonly string[];
}

/** The reply as it may be kept: with no secret, no link that nothing offered, and no passage of a mail. */
export function vetted(reply: Reply, { item, unquotable }: Subject, { offered, secrets }: Limits): Reply {
  const links = offered && new Set(offered.flatMap(linksIn));
  const withoutStrangeLink = (found: string): string => {
    const link = withoutPunctuation(found);
    return !links || links.has(link) ? found : `${t('(link removed)')}${found.slice(link.length)}`;
  };
  const isCopy = (text: string): boolean =>
    unquotable !== undefined && repeatsAny(text, [unquotable], item.title);

  function vet(text: string): string {
    const masked = clip(redact(stripControls(text), secrets), LONGEST_TEXT);
    const own = masked
      .split('\n')
      .filter((line) => !isCopy(line))
      .join('\n');
    // A copy may be spread over lines that are each too short to tell.
    return isCopy(own) ? '' : own.replace(WEB_ADDRESS, withoutStrangeLink).trim();
  }
  return { ...reply, summary: vet(reply.summary), details: vet(reply.details), message: vet(reply.message) };
}
