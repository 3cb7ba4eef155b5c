import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { createInterface } from 'node:readline';
import { CONNECTORS } from '../../connectors/catalog.ts';
import type { Scratch } from '../harness/index.ts';
import { startDovecot } from '../servers/dovecot.ts';
import { HOOK, SERVICES } from '../stand-ins/channels/services.ts';
import { startDiscordBot, startSlackBot } from '../stand-ins/chat/index.ts';
import { startFeedSite } from '../stand-ins/feeds.ts';
import { startGitHub } from '../stand-ins/github/index.ts';
import { startGitLab } from '../stand-ins/gitlab/index.ts';
import { startGoogle } from '../stand-ins/google/index.ts';
import { startGraph } from '../stand-ins/graph/index.ts';
import { startJira } from '../stand-ins/jira/index.ts';
import { startLinear } from '../stand-ins/linear.ts';
import { serveOnLoopback } from '../stand-ins/loopback.ts';
import { startNotion } from '../stand-ins/notion.ts';
import { startNpmRegistry } from '../stand-ins/npm-registry.ts';
import { scopesOf, startGoogleSignIn, startMicrosoftSignIn } from '../stand-ins/sign-in/index.ts';
import { startTavily } from '../stand-ins/tavily.ts';

/** It has the shape of no service's token, so only knowing it can mask it. */
export function newCanary(): string {
  return `k7${randomBytes(11).toString('hex')}`;
}

/** `parts` are the canaries in the secret: of an address, only what makes it secret. */
const account = (server, settings, secret: string, parts = secret.split('\n')) => ({
  server,
  settings,
  secret,
  parts,
});
const asGiven = (server) => account(server, server.account.settings, server.account.secret);
const byToken = (server) =>
  account(server, { url: server.origin }, server.token ?? server.key ?? server.secret);

const CHANNELS = {
  ...SERVICES,
  'slack-webhook': { path: `/services/T0/B0/${HOOK}`, sent: { status: 200, body: 'ok' } },
};

async function channel({ type, secret }) {
  const server = await serveOnLoopback(() => CHANNELS[type].sent);
  const [hook, key] = [newCanary(), newCanary()];
  if (type === 'telegram')
    return account(server, { url: server.origin, chatId: '-1001' }, `1:${hook}`, [hook]);
  const url = server.origin + CHANNELS[type].path.replace(HOOK, hook);
  return secret.secondLabel
    ? account(server, {}, `${url}\n${key}`, [hook, key])
    : account(server, {}, url, [hook]);
}

const STARTERS = {
  gitlab: () => startGitLab().then(byToken),
  github: () => startGitHub().then(byToken),
  jira: () => startJira().then(asGiven),
  linear: () => startLinear().then(asGiven),
  notion: () => startNotion().then(asGiven),
  registry: () => startNpmRegistry().then(byToken),
  tavily: () => startTavily(() => []).then(byToken),
  'slack-bot': () => startSlackBot().then(byToken),
  'discord-bot': () => startDiscordBot().then(byToken),
  async ics() {
    const [server, key] = [await startFeedSite(), newCanary()];
    return account(server, {}, `${server.origin}/calendar/${key}/basic.ics`, [key]);
  },
  async imap() {
    const server = await startDovecot();
    const owner = server.addUser();
    const settings = { address: owner.address, host: '127.0.0.1', port: server.port, security: 'none' };
    return { ...account(server, settings, owner.password), owner };
  },
  ...Object.fromEntries(Object.keys(CHANNELS).map((type) => [type, channel])),
};

const OFFICES = {
  google: () => [startGoogleSignIn(), startGoogle({ scopesOf })],
  microsoft: () => [startMicrosoftSignIn(), startGraph({ scopesOf })],
};

/** A server for every type in the catalog that has a secret. A new type fails here until it has one. */
export async function startServices(scratch: Scratch) {
  const accounts = {};
  const offices = {};
  for (const manifest of CONNECTORS) {
    const { type, secret, oauth } = manifest;
    if (secret) {
      if (!STARTERS[type]) throw new Error(`The account type ${type} has no canary.`);
      accounts[type] = await STARTERS[type](manifest);
      scratch.defer(() => accounts[type].server.stop());
    }
    if (!oauth) continue;
    if (!offices[oauth.provider]) {
      const [front, server] = await Promise.all(OFFICES[oauth.provider]());
      scratch.defer(() => Promise.all([front.stop(), server.stop()]));
      offices[oauth.provider] = { front, server, types: [] };
    }
    offices[oauth.provider].types.push(type);
  }
  return { accounts, offices };
}

/** An IMAP server that refuses every login, and quotes it. */
export async function startQuotingImap(scratch: Scratch): Promise<number> {
  const server = createServer((socket) => {
    socket.on('error', () => socket.destroy()).write('* OK [CAPABILITY IMAP4rev1] Ready\r\n');
    createInterface(socket)
      .on('error', () => socket.destroy())
      .on('line', (line) => {
        const [tag, command] = line.split(' ');
        socket.write(command === 'LOGIN' ? `${tag} NO Refused: ${line}\r\n` : `${tag} OK Done\r\n`);
      });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  scratch.defer(() => server.close());
  return server.address().port;
}
