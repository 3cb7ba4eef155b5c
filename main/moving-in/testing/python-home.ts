import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

export const OLD_TOKEN = ['old', 'canary', 'value', '0123456789'].join('-');
export const OLD_WEBHOOK = [
  'https://hooks.slack.com/services',
  'T0001',
  'B0001',
  'c4n4ryc4n4ryc4n4ryc4n4ry',
].join('/');

const plugin = (name, entry, settings = {}) => ({
  name,
  entry_point: `bin.loop_plugins.${entry}`,
  schedule: { frequency: 'hourly', interval_hours: 2 },
  settings,
});
const formats = ['feishu', 'dingtalk', 'wecom', 'teams', 'discord', 'googlechat', 'generic'];

/** One of everything that the Python edition can hold. */
export const OLD_FILES = {
  'loops.json': [
    {
      name: 'gitlab-loop',
      entry_point: 'bin.gitlab_loop_runner',
      schedule: { weekdays: [1, 2, 3, 4, 5], hour: 10, minute: 0 },
    },
    {
      name: 'topic-monitor',
      entry_point: 'bin.topic_monitor_runner',
      schedule: { frequency: 'daily', hour: 7, minute: 5 },
    },
    {
      name: 'inbox',
      entry_point: 'bin.inbox_triage_runner',
      schedule: { frequency: 'hourly', interval_minutes: 15 },
    },
    plugin('meetings', 'calendar_prep', {
      lead_minutes: '30',
      mail_days: 'many',
      include_solo: 'yes',
      calendar_account: 'cal',
    }),
    plugin('digest', 'daily_digest'),
    plugin('reviews', 'mr_review', { min_severity: 'high' }),
    plugin('doctor', 'pipeline_doctor'),
    plugin('feeds', 'rss_watch', { interests: 'compilers' }),
    plugin('releases', 'release_notes', { projects: 'web' }),
    plugin('stale', 'stale_sweeper', { stale_days: '21', review_days: '5' }),
    plugin('linkedin', 'linkedin_autopilot'),
  ],
  'projects.json': {
    gitlab_instance: 'work',
    projects: {
      web: { project_id: 'team/web', target_branch: '', test_cmd: 'CI=1 npm test || true' },
      api: {
        project_id: 42,
        tracker: { account: 'jira', project: 'API' },
        code_host: { account: 'hub', repo: 'team/api' },
      },
      sample: { project_id: 'group/sample', local_path: '/absolute/path/to/your/checkout' },
    },
  },
  'topics.json': [{ name: 'rust', label: 'Rust', brief: 'New releases', slack_bundle: null }],
  'inboxes.json': {
    default_categories: [
      { key: 'urgent', label: 'Loop/Urgent', description: 'Today', draft: true },
      { key: 'fyi', label: 'Loop/FYI', description: 'The rest', draft: false },
    ],
    inboxes: [
      {
        name: 'work',
        provider: 'gmail',
        account: 'me@corp.test',
        exclude_senders: ['@bank.test'],
        categories: null,
      },
      { name: 'template', provider: 'outlook', account: 'you@example.com' },
    ],
  },
  'connectors.json': [
    { id: 'hub', type: 'github', settings: { api_url: 'https://api.github.com' } },
    { id: 'jira', type: 'jira', settings: { site_url: 'https://corp.atlassian.net', email: 'me@corp.test' } },
    { id: 'news', type: 'rss', settings: { feeds: 'https://a.test/feed\nhttps://b.test/feed' } },
    { id: 'cal', type: 'google_calendar', settings: { calendar_id: 'primary' } },
    { id: 'phone', type: 'telegram', settings: { chat_id: '12345' } },
    ...['slack', 'linear', 'notion', 'linkedin'].map((type) => ({ id: type, type })),
    ...formats.map((format) => ({ id: format, type: 'webhook', settings: { format } })),
  ],
  'ai_cli.json': { cli: 'codex' },
  'instructions.md': `Be brief. ${OLD_TOKEN}`,
  'instructions/issue-loop.md': 'Mind the changelog.',
};

export function writePythonEdition(folder, home) {
  const inHome = {
    '.gitlab/config.json': { instances: { work: { url: 'https://git.corp.test', token: OLD_TOKEN } } },
    '.slack/config.json': { webhook_url: OLD_WEBHOOK },
    'Library/LaunchAgents/com.hermes.loop-engineering.plist': '<plist/>',
  };
  for (const [root, files] of [
    [folder, OLD_FILES],
    [home, inHome],
  ]) {
    for (const [name, value] of Object.entries(files)) {
      mkdirSync(dirname(join(root, name)), { recursive: true });
      writeFileSync(join(root, name), typeof value === 'string' ? value : JSON.stringify(value, null, 2));
    }
  }
}
