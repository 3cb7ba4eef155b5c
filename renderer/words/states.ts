import type { LoopView } from '../../core/api/loops.ts';
import type { ReviewCard } from '../../core/api/review.ts';
import type { ItemView, RunSummary } from '../../core/api/runs.ts';
import type { Finding } from '../../core/api/status.ts';
import { standingWord, type BotStanding } from '../../core/bots/standing.ts';
import type { EffectStatus, WritesMode } from '../../core/effects.ts';
import type { CheckResult } from '../../core/evidence.ts';
import { phrase, t } from '../../core/i18n/index.ts';
import { COUNTED_OUTCOMES } from '../../core/outcome-words.ts';
import { isTransient } from '../../core/problem.ts';
import { Outcome, type RunStatus } from '../../core/runs.ts';
import { dotted, moment } from './format.ts';

export type Tone = 'idle' | 'waiting' | 'paused' | 'skipped' | 'running' | 'good' | 'attention' | 'failed';

/** Colour never stands alone: a tone has a shape of its own, and comes with a word, which is a `phrase`. */
export interface State {
  readonly tone: Tone;
  readonly word: string;
}

const RUNS: Record<RunStatus, State> = {
  queued: { tone: 'waiting', word: phrase('Queued') },
  waiting: { tone: 'waiting', word: phrase('Waiting') },
  running: { tone: 'running', word: phrase('Running') },
  interrupted: { tone: 'waiting', word: phrase('Interrupted') },
  done: { tone: 'good', word: phrase('Done') },
  failed: { tone: 'failed', word: phrase('Failed') },
  skipped: { tone: 'skipped', word: phrase('Skipped') },
  stopped: { tone: 'skipped', word: phrase('Stopped') },
};

export const OUTCOMES: Record<Outcome, State> = {
  fixed: { tone: 'good', word: phrase('Fixed') },
  answered: { tone: 'good', word: phrase('Answered') },
  asked: { tone: 'waiting', word: phrase('Asked') },
  escalated: { tone: 'attention', word: phrase('Escalated') },
  labelled: { tone: 'good', word: phrase('Labelled') },
  drafted: { tone: 'good', word: phrase('Drafted') },
  quiet: { tone: 'skipped', word: phrase('Nothing new') },
  briefed: { tone: 'good', word: phrase('Briefed') },
  diagnosed: { tone: 'good', word: phrase('Diagnosed') },
  planned: { tone: 'good', word: phrase('Planned') },
  verified: { tone: 'good', word: phrase('Verified') },
  unverified: { tone: 'attention', word: phrase('Not verified') },
  unanswered: { tone: 'attention', word: phrase('Not answered') },
  reviewed: { tone: 'good', word: phrase('Reviewed') },
  skipped: { tone: 'skipped', word: phrase('Skipped') },
  waiting: { tone: 'waiting', word: phrase('Waiting') },
  failed: { tone: 'failed', word: phrase('Failed') },
};

/** A held result has not happened yet, so it is not called "Fixed" or "Answered". */
export const PROPOSALS: Partial<Record<Outcome, string>> = {
  fixed: phrase('Proposed fix'),
  answered: phrase('Proposed answer'),
  asked: phrase('Proposed question'),
  escalated: phrase('Needs a person'),
  labelled: phrase('Proposed label'),
  drafted: phrase('Proposed draft'),
};

export const EFFECTS: Record<EffectStatus, State> = {
  proposed: { tone: 'waiting', word: phrase('Queued') },
  held: { tone: 'attention', word: phrase('Not sent yet') },
  started: { tone: 'running', word: phrase('Sending') },
  done: { tone: 'good', word: phrase('Sent') },
  failed: { tone: 'failed', word: phrase('Failed') },
  unknown: { tone: 'attention', word: phrase('Unconfirmed') },
  rejected: { tone: 'skipped', word: phrase('Rejected') },
  merged: { tone: 'skipped', word: phrase('Merged into one message') },
  stale: { tone: 'skipped', word: phrase('Out of date') },
};

export const CHECKS: Record<CheckResult['status'], State> = {
  passed: { tone: 'good', word: phrase('Passed') },
  flaky: { tone: 'attention', word: phrase('Passed on the second try') },
  failed: { tone: 'failed', word: phrase('Failed') },
  'timed-out': { tone: 'failed', word: phrase('Timed out') },
};

export const CARDS: Record<ReviewCard['kind'], State> = {
  held: { tone: 'attention', word: phrase('Needs approval') },
  undelivered: { tone: 'failed', word: phrase('Not delivered') },
  change: { tone: 'good', word: phrase('Branch ready') },
  question: { tone: 'attention', word: phrase('For you to read') },
  offer: { tone: 'attention', word: phrase('Needs your decision') },
  gate: { tone: 'attention', word: phrase('A goal asks') },
  result: { tone: 'attention', word: phrase('Ready for you') },
  request: { tone: 'attention', word: phrase('Asked in chat') },
};

export const FINDINGS: Record<Finding['status'], State> = {
  ok: { tone: 'good', word: phrase('Passed') },
  warning: { tone: 'attention', word: phrase('Warning') },
  failed: { tone: 'failed', word: phrase('Failed') },
};

export const WRITES: Record<WritesMode, { label: string; help: string }> = {
  rehearse: {
    label: phrase('Rehearse'),
    help: phrase('Does all the work and writes nothing. You can still approve the results in Review.'),
  },
  ask: { label: phrase('Ask first'), help: phrase('Everything it would write waits for you in Review.') },
  act: {
    label: phrase('Act'),
    help: phrase('Writes by itself once the work is verified. Anything risky still waits for you.'),
  },
};

const BOT_TONES: Record<BotStanding['state'], Tone> = {
  paused: 'paused',
  connecting: 'waiting',
  offline: 'failed',
  unpaired: 'attention',
  listening: 'good',
  hibernating: 'idle',
};

function botState(bot: BotStanding): State {
  const mendsItself = bot.state === 'offline' && bot.problem && isTransient(bot.problem);
  return { tone: mendsItself ? 'waiting' : BOT_TONES[bot.state], word: standingWord(bot) };
}

export function runState({ status, outcomes }: RunSummary): State {
  if (status === 'done' && outcomes.unverified && !outcomes.verified) return OUTCOMES.unverified;
  const isMixed = status === 'done' && (outcomes.failed || outcomes.escalated || outcomes.unanswered);
  return isMixed ? { tone: 'attention', word: phrase('Done, with some left for you') } : RUNS[status];
}

export function itemState(item: Pick<ItemView, 'active' | 'outcome' | 'effects'>): State {
  if (item.active) return { tone: 'running', word: phrase('Working') };
  const proposal = item.effects.some(({ status }) => status === 'held') && PROPOSALS[item.outcome];
  return proposal ? { tone: 'attention', word: proposal } : OUTCOMES[item.outcome];
}

export function loopState(loop: LoopView, allPaused: boolean): State {
  if (loop.bot?.state === 'offline' && !loop.problem) return botState(loop.bot);
  if (loop.current?.status === 'running') return RUNS.running;
  if (loop.problem) return { tone: 'failed', word: phrase('Cannot run') };
  if (loop.paused || allPaused) return { tone: 'paused', word: phrase('Paused') };
  if (loop.current) return RUNS[loop.current.status];
  if (loop.bot) return botState(loop.bot);
  return lastFailure(loop)
    ? { tone: 'failed', word: phrase('Last run failed') }
    : { tone: 'idle', word: phrase('Scheduled') };
}

/** The newest run that came to an end by itself, if it failed. */
export function lastFailure({ recent }: LoopView): RunSummary | undefined {
  const last = recent.find(({ status }) => status === 'done' || status === 'failed');
  return last?.status === 'failed' ? last : undefined;
}

/** When the loop runs next, or what it does instead. */
export function loopOutlook(loop: LoopView, allPaused: boolean): string {
  const isScheduled = !(loop.current || loop.problem || loop.paused || allPaused);
  return isScheduled && loop.nextAt ? moment(loop.nextAt) : t(loopState(loop, allPaused).word);
}

/** What came of a run, or else why nothing did. */
export function runResult({ outcomes, problem, reason, question }: RunSummary): string {
  if (question) return problem?.message ?? reason;
  const counts = Outcome.options.map((outcome) => {
    const count = outcomes[outcome] ?? 0;
    return count > 0 && t(COUNTED_OUTCOMES[outcome], { count });
  });
  return problem?.message ?? (dotted(...counts) || reason);
}
