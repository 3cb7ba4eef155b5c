import type { EffectWriter } from '../../core/connector.ts';
import type { Issue, IssueRef } from '../../core/capabilities/issues.ts';
import type { EffectOf, EffectResult } from '../../core/effects.ts';
import { refuseEffect } from '../client.ts';
import { hasLabel } from './issues.ts';

// What trackers with no code of their own have in common.

/** Such as ENG-7. */
export const TICKET_KEY = /^[a-z\d]\w{0,99}-\d{1,12}$/i;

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
      return hasLabel(labels, effect.label) ? { url, reference } : undefined;
    },
  };
}
