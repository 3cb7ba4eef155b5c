import { z } from 'zod';
import { describeFields, field, ShortText } from '../fields.ts';
import { phrase } from '../i18n/index.ts';

export const BOT_KIND = 'bot';
/** Each costs an agent's process. */
export const THREADS_AT_ONCE = 3;

const ListedRepository = z.strictObject({
  project: field(ShortText.default(''), {
    kind: 'project',
    capability: 'code',
    accountKey: 'account',
    label: phrase('Repository'),
    example: 'group/app',
  }),
  account: field(ShortText.default(''), {
    kind: 'text',
    label: phrase('Account'),
    help: phrase('Needed only when the loop uses several code hosts.'),
    advanced: true,
  }),
});

export const BotSettings = z.strictObject({
  repositories: field(z.array(ListedRepository).max(20).default([]), {
    kind: 'list',
    label: phrase('Repositories that it may read'),
    help: phrase('Anyone who may use the bot can read all of their default branch.'),
    fields: describeFields(ListedRepository),
  }),
  teammates: field(z.boolean().default(false), {
    kind: 'switch',
    label: phrase('Let teammates use it'),
    help: phrase(
      'They get read-only answers in the channels that you admit. The terms of a personal subscription may not allow other people to use it.',
    ),
  }),
  perHour: field(z.int().min(1).max(1000).default(5), {
    kind: 'number',
    label: phrase('Questions an hour for each teammate'),
  }),
  perDay: field(z.int().min(1).max(10_000).default(20), {
    kind: 'number',
    label: phrase('Questions a day for each teammate'),
  }),
  sendsReview: field(z.boolean().default(true), {
    kind: 'switch',
    label: phrase('Send me what waits for approval'),
    help: phrase('It comes as a direct message, which you can answer.'),
  }),
  recentMinutes: field(z.int().min(5).max(1440).default(60), {
    kind: 'number',
    label: phrase('Minutes for which a missed mention is still answered'),
    help: phrase('Older ones are listed for you in Review.'),
    advanced: true,
  }),
  idleMinutes: field(z.number().min(0).max(15).default(2), {
    kind: 'number',
    label: phrase('Minutes that the agent waits for a follow-up'),
    help: phrase('Then its process ends. The thread goes on all the same.'),
    advanced: true,
  }),
});
export type BotSettings = z.infer<typeof BotSettings>;
