import type { Change, CodeHost } from '../../core/capabilities/code.ts';
import type { Issue } from '../../core/capabilities/issues.ts';

/** The changes for an issue. With `repository`, the host does not keep that issue and can only search for it. */
export async function changesForIssue(
  codeHost: CodeHost,
  issue: Issue,
  repository?: string,
): Promise<Change[]> {
  if (repository === undefined) return codeHost.changesFor(issue);
  return (await codeHost.changesCiting?.(repository, issue.reference)) ?? [];
}

/** A change as Markdown, for a tracker that does not know its reference. */
export function changeLink({ reference, url }: Pick<Change, 'reference' | 'url'>): string {
  return url ? `[${reference}](${url})` : `\`${reference}\``;
}
