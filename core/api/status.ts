import { z } from 'zod';
import { Instant, Reference } from '../basics.ts';
import { Problem } from '../problem.ts';
import { Done, method, Nothing } from '../protocol/rpc.ts';
import { LoopView } from './loops.ts';

/** A standing problem. It is announced once, and clears by itself when its cause does. */
export const Alert = z.object({
  key: z.string(),
  since: Instant,
  loop: z.string().optional(),
  problem: Problem,
});
export type Alert = z.infer<typeof Alert>;

/** The key of the alert that stands while the ledger cannot be used. It cannot be dismissed. */
export const STORAGE_ALERT = 'storage';

export const Status = z.object({
  pid: z.number(),
  paused: z.boolean(),
  pausedUntil: Instant.optional(),
  loops: z.array(LoopView),
  reviewCount: z.number(),
  alerts: z.array(Alert),
  vault: z.enum(['ready', 'locked', 'unavailable']),
});
export type Status = z.infer<typeof Status>;

export function storageTrouble({ alerts }: Status): Problem | undefined {
  return alerts.find(({ key }) => key === STORAGE_ALERT)?.problem;
}

export const Finding = z.object({
  name: z.string(),
  status: z.enum(['ok', 'warning', 'failed']),
  detail: z.string(),
  fix: z.string().optional(),
});
export type Finding = z.infer<typeof Finding>;

/** Without `loop`, all of them. */
const Scope = z.object({ loop: Reference.optional() });

export const statusCalls = {
  status: method(Nothing, Status),
  doctor: method(Nothing, z.object({ ok: z.boolean(), checks: z.array(Finding) })),
  pause: method(Scope.extend({ until: Instant.optional() }), Status),
  resume: method(Scope, Status),
  'alert.dismiss': method(z.object({ key: Reference }), Done),
  /** Versions, settings and recent logs, with no secret and none of the owner's content. */
  diagnostics: method(Nothing, z.object({ fileName: z.string(), text: z.string() })),
  /** Makes the sample repository with its account and a rehearsing loop, unless they exist. */
  'sample.create': method(Nothing, LoopView),
};
