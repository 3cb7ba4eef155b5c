import { startChannel } from '../../e2e/stand-ins/channels/index.ts';
import { startSlack } from '../../e2e/stand-ins/slack.ts';
import { describeNotify } from '../testing/contracts/notify.ts';
import { openAccount, stopAfterTest } from '../testing/open.ts';

const worldOf = (type) => async () => {
  const channel = await stopAfterTest(startChannel(type));
  const { settings, secret } = channel.account;
  // A plain webhook has no links but the addresses in its text.
  const linksIn = ({ text, links }) =>
    type === 'webhook' ? text.match(/https:\S+/g) : links.map(({ target }) => target);
  return {
    ...channel,
    open: (effects) => openAccount(type, settings, secret, { effects }),
    loseAnswer: () => channel.fault({ kind: 'drop-after-storing' }),
    received: () =>
      channel.messages.map((seen) => ({ text: seen.text, links: linksIn(seen), active: seen.active })),
  };
};

describeNotify('discord-webhook', worldOf('discord-webhook'));
describeNotify('telegram', worldOf('telegram'));
describeNotify('teams', worldOf('teams'));
describeNotify('google-chat', worldOf('google-chat'));
describeNotify('feishu', worldOf('feishu'));
describeNotify('dingtalk', worldOf('dingtalk'));
describeNotify('wecom', worldOf('wecom'));
describeNotify('webhook', worldOf('webhook'));

describeNotify('slack-webhook', async () => {
  const slack = await stopAfterTest(startSlack());
  return {
    ...slack,
    open: (effects) => openAccount('slack-webhook', {}, slack.url, { effects }),
    loseAnswer: () => slack.fault({ kind: 'drop-after-storing' }),
    limitNextMessage: () => slack.fault({ kind: 'rate-limit', retryAfter: 60 }),
    received: () => slack.messages.map(({ text, links, pings }) => ({ text, links, active: pings })),
  };
});
