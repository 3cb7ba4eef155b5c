import type { IssueTracker } from '../../core/capabilities/issues.ts';
import type { Peek } from '../../core/connector.ts';

export async function peekAssigned(issues: IssueTracker): Promise<Peek> {
  const items = (await issues.allAssigned()).map(({ title, url }) => ({ title, url }));
  return { items, errors: [] };
}
