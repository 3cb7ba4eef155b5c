import { createHash } from 'node:crypto';
import type { EffectWriter } from '../../core/connector.ts';
import type { Issue, IssueRef } from '../../core/capabilities/issues.ts';
import type { EffectOf, EffectResult } from '../../core/effects.ts';
import { isTransient, ProblemError } from '../../core/problem.ts';
import { refuseEffect } from '../client.ts';
import type { Transport } from '../http/transport.ts';
import { MAX_IMAGE_BYTES } from '../images.ts';

// What trackers with no code of their own have in common.

/** Such as ENG-7. */
export const TICKET_KEY = /^[a-z\d]\w{0,99}-\d{1,12}$/i;

/** More than the time of the last update, which two changes in quick succession can share. */
export function versionOf(reply: unknown): string {
  return createHash('sha256').update(JSON.stringify(reply)).digest('hex').slice(0, 16);
}

/** Oldest first, and each once: a list that shifts while it is read can repeat an entry. */
export function inOrder(issues: readonly Issue[]): Issue[] {
  const distinct = new Map(issues.map((issue) => [issue.reference, issue]));
  return [...distinct.values()].toSorted((a, b) => a.createdAt.localeCompare(b.createdAt));
}

/** An issue is worth working on without a picture that is gone, but not while its tracker is away. */
export async function downloadImage(transport: Transport, url: string): Promise<Buffer | undefined> {
  try {
    return (await transport.send({ url, maxBytes: MAX_IMAGE_BYTES, download: true })).body;
  } catch (error) {
    if (error instanceof ProblemError && error.problem.account && !isTransient(error.problem))
      return undefined;
    throw error;
  }
}

export interface TicketWrites {
  issue(ref: IssueRef): Promise<Issue>;
  comment(effect: EffectOf<'issue.comment'>, key: string): Promise<EffectResult>;
  findComment(ref: IssueRef, key: string): Promise<EffectResult | undefined>;
  label(effect: EffectOf<'issue.label'>): Promise<EffectResult>;
}

export function ticketWriter(account: string, writes: TicketWrites): EffectWriter {
  return {
    async perform(effect, key) {
      if (effect.kind === 'issue.comment') return writes.comment(effect, key);
      if (effect.kind === 'issue.label') return writes.label(effect);
      return refuseEffect(effect, account);
    },
    async lookUp(effect, key) {
      if (effect.kind === 'issue.comment') return writes.findComment(effect, key);
      if (effect.kind !== 'issue.label') return refuseEffect(effect, account);
      const { labels, url, reference } = await writes.issue(effect);
      return labels.some((label) => label.toLowerCase() === effect.label) ? { url, reference } : undefined;
    },
  };
}
