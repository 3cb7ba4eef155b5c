import { chat } from './chat.ts';
import { fix, followUp, goal } from './code.ts';
import { mail } from './mail.ts';
import type { Scenario } from './scenario.ts';
import { approved, digest, review, triage } from './tracker.ts';

/** The slowest first, so that a full run does not end waiting for one. */
export const SCENARIOS: readonly Scenario[] = [
  fix,
  followUp,
  chat,
  goal,
  mail,
  triage,
  review,
  approved,
  digest,
];
