import { z } from 'zod';
import { SECOND } from '../../core/basics.ts';
import { channelManifest } from '../../core/channel-manifest.ts';
import { field, ShortText } from '../../core/fields.ts';
import { phrase, t } from '../../core/i18n/index.ts';
import { ApiAddress, Token } from '../../core/secret-fields.ts';

const ChatId = ShortText.regex(/^(?:-?\d+|@\w+)$/, {
  error: () => t('Enter the chat’s number, such as -1001234567890, or a public channel’s @name.'),
});

export const TelegramSettings = z.strictObject({
  chatId: field(ChatId, { kind: 'text', label: phrase('Chat ID'), example: '-1001234567890' }),
  url: field(ApiAddress.default('https://api.telegram.org'), {
    kind: 'url',
    label: phrase('Bot API address'),
    help: phrase('Change it only if you run your own Bot API server.'),
    advanced: true,
  }),
});

const BotToken = Token.transform((token) => token.replace(/^bot(?=\d)/, '')).refine(
  (token) => /^\d+:[\w-]+$/.test(token),
  {
    error: () => t('A bot token is a number, a colon and a run of letters. Copy it again from BotFather.'),
  },
);

export const telegram = channelManifest(
  z.strictObject({
    chat_id: z.string(),
    text: z.string(),
    parse_mode: z.literal('HTML'),
    link_preview_options: z.strictObject({ is_disabled: z.literal(true) }),
  }),
  {
    type: 'telegram',
    name: phrase('Telegram'),
    summary: phrase('Sends digests and alerts to one Telegram chat.'),
    settings: TelegramSettings,
    secret: { label: phrase('Bot token'), schema: BotToken },
    // A group takes twenty messages a minute.
    messageGapMs: 3 * SECOND,
    guide: [
      phrase('Send /newbot to @BotFather in Telegram, and copy the token that it gives you.'),
      phrase('Send your new bot a message, or add it to a group.'),
      phrase(
        'Open that chat at web.telegram.org/a. Its ID is the number after # in the address; for a chat with the bot, use the ID of your Saved Messages.',
      ),
    ],
  },
);
