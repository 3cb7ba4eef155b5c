import type { ConnectorManifest } from '../core/manifests.ts';
import { dingtalk } from './dingtalk/manifest.ts';
import { discordBot } from './discord-bot/manifest.ts';
import { discordWebhook } from './discord-webhook/manifest.ts';
import { feishu } from './feishu/manifest.ts';
import { github } from './github/manifest.ts';
import { gitlab } from './gitlab/manifest.ts';
import { gmail } from './gmail/manifest.ts';
import { googleCalendar } from './google-calendar/manifest.ts';
import { googleChat } from './google-chat/manifest.ts';
import { ics } from './ics/manifest.ts';
import { imap } from './imap/manifest.ts';
import { jira } from './jira/manifest.ts';
import { linear } from './linear/manifest.ts';
import { local } from './local/manifest.ts';
import { notion } from './notion/manifest.ts';
import { outlookCalendar } from './outlook-calendar/manifest.ts';
import { outlook } from './outlook/manifest.ts';
import { registry } from './registry/manifest.ts';
import { rss } from './rss/manifest.ts';
import { searxng } from './searxng/manifest.ts';
import { slackBot } from './slack-bot/manifest.ts';
import { slackWebhook } from './slack-webhook/manifest.ts';
import { tavily } from './tavily/manifest.ts';
import { teams } from './teams/manifest.ts';
import { telegram } from './telegram/manifest.ts';
import { webhook } from './webhook/manifest.ts';
import { wecom } from './wecom/manifest.ts';

/** Every type of account. Its code is `<type>/client.ts`, which only a worker loads. */
export const CONNECTORS: readonly ConnectorManifest[] = [
  gitlab,
  github,
  jira,
  linear,
  local,
  notion,
  slackWebhook,
  registry,
  gmail,
  outlook,
  googleCalendar,
  outlookCalendar,
  imap,
  discordWebhook,
  telegram,
  teams,
  googleChat,
  feishu,
  dingtalk,
  wecom,
  webhook,
  ics,
  tavily,
  searxng,
  rss,
  slackBot,
  discordBot,
];
