import { phrase } from './i18n/index.ts';
import type { Outcome } from './runs.ts';

export const COUNTED_OUTCOMES: Readonly<Record<Outcome, string>> = {
  fixed: phrase('{{count}} fixed'),
  answered: phrase('{{count}} answered'),
  asked: phrase('{{count}} asked'),
  escalated: phrase('{{count}} escalated'),
  labelled: phrase('{{count}} labelled'),
  drafted: phrase('{{count}} drafted'),
  quiet: phrase('{{count}} with nothing new'),
  briefed: phrase('{{count}} briefed'),
  diagnosed: phrase('{{count}} diagnosed'),
  reviewed: phrase('{{count}} reviewed'),
  planned: phrase('{{count}} planned'),
  verified: phrase('{{count}} verified'),
  unverified: phrase('{{count}} not verified'),
  unanswered: phrase('{{count}} not answered'),
  skipped: phrase('{{count}} skipped'),
  waiting: phrase('{{count}} waiting'),
  failed: phrase('{{count}} failed'),
};
