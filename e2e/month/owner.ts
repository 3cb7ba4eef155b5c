import { MINUTE } from '../../core/basics.ts';
import { slackSecret } from '../../main/bots/testing/team.ts';
import { ACCOUNTS, LOOPS } from './loops.ts';

/** What the owner does: sets it all up once, and then only what the app asks for. */
export function standInOwner({ api, ...laptop }, network, services) {
  let codeSecret = ACCOUNTS[0].secret;
  const signIn = async (request) => api('signIn.wait', await api('signIn.start', request));
  const unanswered = new Set();

  return {
    /** The chat messages that Review has listed as getting no answer. */
    unanswered,

    async setUp() {
      for (const account of ACCOUNTS) await api('account.add', account);
      await api('account.add', { id: 'team', type: 'slack-bot', settings: {}, secret: slackSecret('a') });
      const settings = { clientId: '1-a.apps.googleusercontent.com' };
      await api('signIn.setClient', { provider: 'google', settings, secret: 'made-up-client-value' });
      const add = [
        { id: 'mail', type: 'gmail', settings: {} },
        { id: 'diary', type: 'google-calendar', settings: {} },
      ];
      await signIn({ add });
      for (const { isDue: _, ...loop } of LOOPS)
        await api('loop.add', { id: loop.kind, notify: ['channel'], ...loop });
      await laptop.pass(MINUTE);
      services.chat.say((await api('bot.pair', { id: 'bot' })).code, true);
      await laptop.pass(MINUTE);
      await api('bot.admit', { id: 'bot', channel: '#dev' });
      const goal = { objective: 'Ship it', account: 'code', project: 'team/app', checks: ['accept'] };
      await api('goal.add', { id: 'ship', settings: { ...goal, maxTurns: 60, restMinutes: 20 * 60 } });
      await api('run.wait', await api('run.start', { loop: 'release-notes' }));
    },

    expire: (what) => network.revoked.add(what === 'token' ? codeSecret : network.refreshToken),

    async attend() {
      const { alerts } = await api('status');
      const isSignedOut = (account) =>
        alerts.some(({ problem }) => problem.kind === 'signed-out' && problem.account === account);
      if (isSignedOut('mail') && network.revoked.has(network.refreshToken))
        await signIn({ again: { id: 'mail' } });
      if (isSignedOut('code') && network.revoked.has(codeSecret)) {
        codeSecret += '0';
        await api('account.update', { ...ACCOUNTS[0], secret: codeSecret });
      }
      for (const { id, gate, effects, bot } of await api('review.list')) {
        for (const { text } of bot?.messages ?? []) unanswered.add(text);
        // For a message that may or may not have arrived, they look in the channel.
        const hasArrived = effects.some(({ key }) => services.writes.has(`message.send ${key}`));
        if (gate) await api('goal.answer', { id: 'ship', gate: gate.id, choice: gate.options[0].value });
        else await api(hasArrived ? 'review.reject' : 'review.approve', { id });
      }
    },
  };
}
