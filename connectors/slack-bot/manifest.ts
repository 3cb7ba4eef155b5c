import { z } from 'zod';
import { field } from '../../core/fields.ts';
import { phrase, t } from '../../core/i18n/index.ts';
import { JsonText } from '../../core/json-text.ts';
import type { ConnectorManifest, Route } from '../../core/manifests.ts';
import { ApiAddress } from '../../core/secret-fields.ts';

/** Each is used: to hear and list channels, to hear direct messages, to write, and to know who speaks. */
export const BOT_SCOPES = [
  'channels:history',
  'channels:read',
  'groups:history',
  'groups:read',
  'im:history',
  'chat:write',
  'files:write',
  'reactions:write',
  'users:read',
];

/** What Slack's "From a manifest" takes. It names no address, because nothing ever calls this Mac. */
const APP_MANIFEST = {
  display_information: { name: 'Loop X' },
  features: {
    bot_user: { display_name: 'loopx', always_online: false },
    app_home: { messages_tab_enabled: true, messages_tab_read_only_enabled: false },
  },
  oauth_config: { scopes: { bot: BOT_SCOPES } },
  settings: {
    socket_mode_enabled: true,
    token_rotation_enabled: false,
    event_subscriptions: {
      bot_events: [
        'message.channels',
        'message.groups',
        'message.im',
        'member_joined_channel',
        'tokens_revoked',
        'app_uninstalled',
      ],
    },
  },
};

export const SlackBotSettings = z.strictObject({
  url: field(ApiAddress.default('https://slack.com'), {
    kind: 'url',
    label: phrase('API address'),
    help: phrase('Change it only for GovSlack, or if you reach Slack through a gateway.'),
    advanced: true,
  }),
});

/** Both tokens, however they were pasted, as two lines with the bot's first. */
const Tokens = z
  .string()
  .max(2000, { error: () => t('That is too long to be a token. Copy only the token itself.') })
  .transform((text) => [/\bxoxb-[\w-]+/.exec(text)?.[0], /\bxapp-[\w-]+/.exec(text)?.[0]])
  .refine(([bot]) => bot, { error: () => t('Paste the bot token, which starts with xoxb-.'), abort: true })
  .refine(([, app]) => app, { error: () => t('Paste the app-level token too, which starts with xapp-.') })
  .transform((tokens) => tokens.join('\n'));

/** Slack pings only through `<!…>` and `<@…>`, so the one bracket allowed is that around a bare address. */
const Inert = z.string().refine((text) => !/<(?!https?:\/\/[^\s<>|]+>)/.test(text));
const Blocks = JsonText.pipe(
  z.tuple([
    z.strictObject({
      type: z.literal('section'),
      block_id: z.string(),
      text: z.strictObject({ type: z.literal('mrkdwn'), text: Inert, verbatim: z.literal(true) }),
    }),
  ]),
);

const text = z.string();
const paged = { limit: text, cursor: text.optional() };
const message = { channel: text, text: Inert, blocks: Blocks };
const reply = {
  ...message,
  thread_ts: text.optional(),
  unfurl_links: z.literal('false'),
  unfurl_media: z.literal('false'),
};

function method(name: string, access: Route['access'], fields: z.ZodRawShape = {}): Route {
  return { method: 'POST', path: `/api/${name}`, access, body: z.strictObject(fields) };
}

export const slackBot: ConnectorManifest<typeof SlackBotSettings> = {
  type: 'slack-bot',
  name: phrase('Slack bot'),
  summary: phrase('Gives a bot a seat in your Slack channels, with no server in between.'),
  capabilities: ['chat'],
  settings: SlackBotSettings,
  secret: {
    label: phrase('Bot token'),
    secondLabel: phrase('App-level token'),
    secondHelp: phrase('It starts with xapp-, and is stored and replaced together with the bot token.'),
    schema: Tokens,
  },
  guide: [
    phrase('Open api.slack.com/apps, create an app from a manifest, and paste the app manifest below.'),
    phrase('Under Basic Information, generate an app-level token with the connections:write scope.'),
    phrase('Under Install App, install it to your workspace and copy the bot token.'),
    phrase('Paste both tokens here, then /invite the bot to a channel. Each Mac needs an app of its own.'),
  ],
  template: { copyLabel: phrase('Copy the app manifest'), text: JSON.stringify(APP_MANIFEST, undefined, 2) },
  effects: ['chat.send', 'chat.mark'],
  routes: [
    method('auth.test', 'read'),
    method('apps.connections.open', 'read'),
    method('users.info', 'read', { user: text }),
    method('users.conversations', 'read', { types: text, exclude_archived: text, ...paged }),
    method('conversations.info', 'read', { channel: text }),
    method('conversations.history', 'read', { channel: text, ...paged }),
    method('conversations.replies', 'read', { channel: text, ts: text, ...paged }),
    method('chat.postMessage', 'chat.send', reply),
    method('files.getUploadURLExternal', 'chat.send', { filename: text, length: text }),
    {
      method: 'POST',
      path: '/upload/v1/:ticket',
      access: 'chat.send',
      body: z.strictObject({ file: z.file() }),
    },
    method('files.completeUploadExternal', 'chat.send', {
      files: text,
      channel_id: text,
      thread_ts: text.optional(),
      blocks: Blocks,
    }),
    method('reactions.add', 'chat.mark', { channel: text, timestamp: text, name: text }),
    method('chat.postMessage', 'chat.mark', reply),
    method('chat.update', 'chat.mark', { ...message, ts: text }),
  ],
};
