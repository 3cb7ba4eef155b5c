import { z } from 'zod';
import { field } from '../../core/fields.ts';
import { phrase } from '../../core/i18n/index.ts';
import { JsonText } from '../../core/json-text.ts';
import type { ConnectorManifest, Route } from '../../core/manifests.ts';
import { ApiAddress, PastedToken, Token, unquote } from '../../core/secret-fields.ts';

export const DiscordBotSettings = z.strictObject({
  url: field(ApiAddress.default('https://discord.com'), {
    kind: 'url',
    label: phrase('API address'),
    help: phrase('Change it only if you reach Discord through a gateway.'),
    advanced: true,
  }),
});

const BotToken = PastedToken.transform((text) => unquote(text).replace(/^Bot\s+/, '')).pipe(Token);

const Edit = z.strictObject({
  content: z.string().max(2000),
  allowed_mentions: z.strictObject({ parse: z.tuple([]) }),
  /** No link previews. */
  flags: z.literal(4),
});
const Message = Edit.extend({ nonce: z.string().max(25), enforce_nonce: z.literal(true) });
const WithFiles = z.strictObject({
  payload_json: JsonText.pipe(Message),
  'files[0]': z.file(),
  'files[1]': z.file().optional(),
});
const Thread = z.strictObject({ name: z.string().max(100) });

function route(method: Route['method'], path: string, access: Route['access'], body?: z.ZodType): Route {
  return { method, path: `/api/v10${path}`, access, body };
}
const read = (path: string): Route => route('GET', path, 'read');
const MESSAGES = '/channels/:channel/messages';

export const discordBot: ConnectorManifest<typeof DiscordBotSettings> = {
  type: 'discord-bot',
  name: phrase('Discord bot'),
  summary: phrase('Gives a bot a seat in your Discord server, with no server of yours in between.'),
  capabilities: ['chat'],
  settings: DiscordBotSettings,
  secret: { label: phrase('Bot token'), schema: BotToken },
  guide: [
    phrase('Open discord.com/developers/applications and create an application.'),
    phrase('Under Bot, turn on Message Content Intent, then reset the token and paste it here.'),
    phrase('Test gives you the address that adds the bot to your server, with the permissions it needs.'),
  ],
  effects: ['chat.send', 'chat.mark'],
  routes: [
    read('/gateway/bot'),
    read('/applications/@me'),
    read('/users/@me'),
    read('/users/@me/guilds'),
    read('/guilds/:guild/channels'),
    read('/guilds/:guild/roles'),
    read('/guilds/:guild/members/:user'),
    read('/guilds/:guild/threads/active'),
    read('/channels/:channel'),
    read('/channels/:channel/threads/archived/public'),
    read(MESSAGES),
    read(`${MESSAGES}/:message`),
    route('POST', MESSAGES, 'chat.send', z.union([Message, WithFiles])),
    route('POST', `${MESSAGES}/:message/threads`, 'chat.send', Thread),
    route('POST', MESSAGES, 'chat.mark', Message),
    route('POST', `${MESSAGES}/:message/threads`, 'chat.mark', Thread),
    route('PATCH', `${MESSAGES}/:message`, 'chat.mark', Edit),
    ...['👀', '✅', '⛔'].map((sign) =>
      route('PUT', `${MESSAGES}/:message/reactions/${encodeURIComponent(sign)}/@me`, 'chat.mark'),
    ),
  ],
};
