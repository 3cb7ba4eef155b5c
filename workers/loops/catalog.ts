import type { LoopManifest } from '../../core/manifests.ts';
import { bot } from './bot/manifest.ts';
import { ciDoctor } from './ci-doctor/manifest.ts';
import { custom } from './custom/manifest.ts';
import { dailyDigest } from './daily-digest/manifest.ts';
import { inbox } from './inbox/manifest.ts';
import { issues } from './issues/manifest.ts';
import { meetingPrep } from './meeting-prep/manifest.ts';
import { mrReview } from './mr-review/manifest.ts';
import { releaseNotes } from './release-notes/manifest.ts';
import { rss } from './rss/manifest.ts';
import { staleWork } from './stale-work/manifest.ts';
import { topics } from './topics/manifest.ts';

/** Every kind of loop. Its code is `<kind>/loop.ts`, which only a worker loads. */
export const LOOP_KINDS: readonly LoopManifest[] = [
  issues,
  ciDoctor,
  mrReview,
  inbox,
  meetingPrep,
  rss,
  topics,
  dailyDigest,
  staleWork,
  releaseNotes,
  bot,
  custom,
];
