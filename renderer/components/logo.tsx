import {
  AtSign,
  Bird,
  BotMessageSquare,
  Blocks,
  BugOff,
  FileUp,
  ListChecks,
  ShieldAlert,
  Calendar,
  CalendarClock,
  CalendarRange,
  Hourglass,
  Inbox,
  Mail,
  ScanSearch,
  Search,
  Stethoscope,
  Sunrise,
  Tag,
  Telescope,
  Users,
  Webhook,
  Zap,
  FlaskConical,
  Hash,
  Plug,
  Repeat,
  SquareTerminal,
  CircleDot,
  type LucideIcon,
} from 'lucide-react';
import type { ReactNode } from 'react';
import claude from 'simple-icons/icons/claude.svg?raw';
import cursor from 'simple-icons/icons/cursor.svg?raw';
import discord from 'simple-icons/icons/discord.svg?raw';
import git from 'simple-icons/icons/git.svg?raw';
import github from 'simple-icons/icons/github.svg?raw';
import gitlab from 'simple-icons/icons/gitlab.svg?raw';
import gmail from 'simple-icons/icons/gmail.svg?raw';
import googleCalendar from 'simple-icons/icons/googlecalendar.svg?raw';
import googleChat from 'simple-icons/icons/googlechat.svg?raw';
import jira from 'simple-icons/icons/jira.svg?raw';
import linear from 'simple-icons/icons/linear.svg?raw';
import notion from 'simple-icons/icons/notion.svg?raw';
import gemini from 'simple-icons/icons/googlegemini.svg?raw';
import npm from 'simple-icons/icons/npm.svg?raw';
import opencode from 'simple-icons/icons/opencode.svg?raw';
import pi from 'simple-icons/icons/pi.svg?raw';
import rss from 'simple-icons/icons/rss.svg?raw';
import searxng from 'simple-icons/icons/searxng.svg?raw';
import telegram from 'simple-icons/icons/telegram.svg?raw';
import wechat from 'simple-icons/icons/wechat.svg?raw';

const BRANDS: Record<string, { svg: string; color: string }> = {
  claude: { svg: claude, color: '#d97757' },
  cursor: { svg: cursor, color: 'currentColor' },
  gemini: { svg: gemini, color: '#8e75b2' },
  opencode: { svg: opencode, color: 'currentColor' },
  pi: { svg: pi, color: 'currentColor' },
  'discord-webhook': { svg: discord, color: '#5865f2' },
  'discord-bot': { svg: discord, color: '#5865f2' },
  gmail: { svg: gmail, color: '#ea4335' },
  'google-calendar': { svg: googleCalendar, color: '#4285f4' },
  'google-chat': { svg: googleChat, color: '#34a853' },
  rss: { svg: rss, color: '#f08c00' },
  searxng: { svg: searxng, color: '#3050ff' },
  telegram: { svg: telegram, color: '#26a5e4' },
  wecom: { svg: wechat, color: '#2f7bf6' },
  github: { svg: github, color: 'var(--text)' },
  gitlab: { svg: gitlab, color: '#fc6d26' },
  jira: { svg: jira, color: '#2684ff' },
  linear: { svg: linear, color: '#5e6ad2' },
  notion: { svg: notion, color: 'var(--text)' },
  local: { svg: git, color: '#f05032' },
  registry: { svg: npm, color: '#cb3837' },
};

// Simple Icons has no mark for these.
const SYMBOLS: Record<string, LucideIcon> = {
  'slack-webhook': Hash,
  'slack-bot': Hash,
  codex: SquareTerminal,
  grok: SquareTerminal,
  antigravity: SquareTerminal,
  outlook: Mail,
  imap: AtSign,
  'outlook-calendar': Calendar,
  ics: CalendarRange,
  tavily: Search,
  teams: Users,
  feishu: Bird,
  dingtalk: Zap,
  webhook: Webhook,
  bot: BotMessageSquare,
  inbox: Inbox,
  'meeting-prep': CalendarClock,
  topics: Telescope,
  'daily-digest': Sunrise,
  'stale-work': Hourglass,
  'release-notes': Tag,
  issues: CircleDot,
  'ci-doctor': Stethoscope,
  'mr-review': ScanSearch,
  custom: Blocks,
  'red-tests': BugOff,
  'triage-issues': ListChecks,
  advisories: ShieldAlert,
  import: FileUp,
  sample: FlaskConical,
};

/** The tile of a connector type, an agent or a kind of loop. One with no entry here gets a plain one. */
export function Logo({ name, isLoop }: { name: string; isLoop?: boolean }): ReactNode {
  const brand = BRANDS[name];
  const Icon = SYMBOLS[name] ?? (isLoop ? Repeat : Plug);
  return (
    <span className="logo" aria-hidden>
      {brand ? (
        <svg viewBox="0 0 24 24" fill={brand.color}>
          <path d={/ d="([^"]+)"/.exec(brand.svg)?.[1]} />
        </svg>
      ) : (
        <Icon />
      )}
    </span>
  );
}
