import { z } from 'zod';
import { CommitId } from './effects.ts';
import { ShortText } from './fields.ts';
import { ProjectSettings } from './project-settings.ts';
import { fold } from './text/plain.ts';

/** Work for an `issues` loop that is no issue in any tracker, such as a diagnosis or a wish from chat. */
export const WorkRequest = z.object({
  /** The same whenever the same thing is asked, so that it never gets two open changes. */
  key: ShortText.min(1),
  project: z.object({
    /** Such as `group/app`. Empty for the only project of the loop that is named. */
    path: ShortText,
    id: ShortText.optional(),
    /** Tells it from a project of the same path on another host. */
    url: z.string().max(2000).optional(),
  }),
  title: ShortText.min(1),
  /** Untrusted, as an issue's text is. */
  text: z.string().max(150_000),
  /** The branch that the change is proposed to, if not the project's own. Nothing is ever pushed to it. */
  target: ShortText.min(1).optional(),
  /** The commit on which CI failed. The target must hold it, and is then expected to be red. */
  failedCommit: CommitId.optional(),
  /** Where it was asked. `reference` goes into the commit's message. */
  origin: z.object({ reference: ShortText.min(1), url: z.string().max(2000).optional() }),
  /** None of its words may reach a branch's name, a change's text or a digest. */
  confidential: z.boolean().optional(),
});
export type WorkRequest = z.infer<typeof WorkRequest>;

/** Those of a loop's projects that may be the request's. Only the service can say for sure. */
export function entriesFor(
  projects: readonly ProjectSettings[],
  { project }: WorkRequest,
): ProjectSettings[] {
  const entries = projects.length > 0 ? [...projects] : [ProjectSettings.parse({})];
  if (!project.path) return entries.length === 1 ? entries : [];
  return entries.filter((entry) => namesProject(entry.repository || entry.project, project));
}

/** Whether a project as the owner wrote it in settings, by path, id or address, is the one that is meant. */
function namesProject(written: string, { path, id, url }: WorkRequest['project']): boolean {
  const plain = (name: string): string => fold(name).replace(/(?:\.git)?\/*$/, '');
  const address = URL.parse(plain(written));
  if (address && !url) return address.pathname.endsWith(`/${plain(path)}`);
  return [path, id, url].some((name) => name !== undefined && plain(name) === plain(written));
}
