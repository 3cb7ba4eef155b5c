import type { Issue, IssueTracker } from '../../core/capabilities/issues.ts';
import type { Peek } from '../../core/connector.ts';
import { shortHash } from '../short-hash.ts';

// What every tracker on a server has in common.

/** More than the time of the last update, which two changes in quick succession can share. */
export function versionOf(reply: unknown): string {
  return shortHash(JSON.stringify(reply));
}

/** Oldest first, and each once: a list that shifts while it is read can repeat an entry. */
export function inOrder(issues: readonly Issue[]): Issue[] {
  const distinct = new Map(issues.map((issue) => [issue.reference, issue]));
  return [...distinct.values()].toSorted((a, b) => a.createdAt.localeCompare(b.createdAt));
}

/** Trackers match a label in any letter case, and Loop X's own are in lower case. */
export function hasLabel(labels: readonly string[], wanted: string): boolean {
  return labels.some((label) => label.toLowerCase() === wanted);
}

export async function peekAssigned(issues: IssueTracker): Promise<Peek> {
  const items = (await issues.allAssigned()).map(({ title, url }) => ({ title, url }));
  return { items, errors: [] };
}
