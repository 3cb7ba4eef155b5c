import { MINUTE } from '../basics.ts';
import type { ChatMessage } from '../capabilities/chat.ts';
import { t } from '../i18n/index.ts';
import { isFromOwner, isHibernating, reachIn, type Seat } from './seat.ts';
import type { BotSettings } from './settings.ts';

/** How often one person has woken the bot in the last hour and the last 24. */
export interface Spent {
  readonly hour: number;
  readonly day: number;
}

/** Everything that decides whether a message wakes a bot. Its text is not part of it. */
export interface Hearing {
  readonly now: number;
  readonly seat: Seat;
  readonly settings: BotSettings;
  readonly message: Pick<ChatMessage, 'workspace' | 'channel' | 'isDirect' | 'sender' | 'mentionsBot' | 'at'>;
  /** The bot has said in this thread that it waits for a reply. */
  readonly isAwaited: boolean;
  readonly spent: Spent;
}

export interface WakeVerdict {
  /** `wake`, or else the first check that said no. */
  readonly answer: 'wake' | 'binding' | 'channel' | 'sender' | 'level' | 'late' | 'budget';
  readonly reason: string;
}

export function decideWake(hearing: Hearing): WakeVerdict {
  for (const [answer, check] of CHECKS) {
    const reason = check(hearing);
    if (reason) return { answer, reason };
  }
  const reason = isAddressed(hearing) ? t('It was spoken to.') : t('It hears everything in this channel.');
  return { answer: 'wake', reason };
}

export function isAddressed({ message, isAwaited }: Pick<Hearing, 'message' | 'isAwaited'>): boolean {
  return message.isDirect || message.mentionsBot || isAwaited;
}

export function isLate(at: string, now: number, { recentMinutes }: BotSettings): boolean {
  return now - Date.parse(at) > recentMinutes * MINUTE;
}

export function whyOverBudget({ hour, day }: Spent, { perHour, perDay }: BotSettings): string | undefined {
  if (day >= perDay) return t('That is all of this person’s questions for the day.');
  return hour >= perHour ? t('That is all of this person’s questions for the hour.') : undefined;
}

function binding({ seat, message }: Hearing): string | undefined {
  if (!seat.owner) return t('The bot is not paired with its owner yet.');
  const admitted = seat.channels.find(({ id }) => id === message.channel);
  return admitted && admitted.workspace !== message.workspace
    ? t('It came from another workspace.')
    : undefined;
}

function channel({ seat, message }: Hearing): string | undefined {
  const reach = reachIn(seat, message.channel);
  if (message.isDirect)
    return reach === 'private' ? undefined : t('Only the owner’s direct messages are answered.');
  return reach === 'shared' ? undefined : t('The channel is not admitted.');
}

function sender({ seat, settings, message }: Hearing): string | undefined {
  const { kind } = message.sender;
  if (kind === 'self') return t('The bot said it itself.');
  if (kind === 'bot') return t('A bot never wakes another.');
  if (kind === 'guest') return t('It came from outside the organisation.');
  const mayUse = isFromOwner(seat, message) || (settings.teammates && !message.isDirect);
  return mayUse ? undefined : t('Only the owner may use this bot.');
}

function level(hearing: Hearing): string | undefined {
  const { seat, message, now } = hearing;
  const admitted = seat.channels.find(({ id }) => id === message.channel);
  if (admitted?.level === 'nothing') return t('The bot is muted in this channel.');
  if (isAddressed(hearing)) return undefined;
  if (admitted?.level !== 'all') return t('It does not mention the bot.');
  return isHibernating(seat, now) ? t('The bot hibernates until it is mentioned.') : undefined;
}

function late({ message, now, settings }: Hearing): string | undefined {
  return isLate(message.at, now, settings) ? t('It came while Loop X was away.') : undefined;
}

function budget({ seat, message, spent, settings }: Hearing): string | undefined {
  return isFromOwner(seat, message) ? undefined : whyOverBudget(spent, settings);
}

const CHECKS = [
  ['binding', binding],
  ['channel', channel],
  ['sender', sender],
  ['level', level],
  ['late', late],
  ['budget', budget],
] as const;
