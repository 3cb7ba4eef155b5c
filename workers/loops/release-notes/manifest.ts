import { z } from 'zod';
import { describeFields, field, ShortText } from '../../../core/fields.ts';
import { phrase } from '../../../core/i18n/index.ts';
import type { LoopManifest } from '../../../core/manifests.ts';
import { ProjectAccount } from '../../../core/project-settings.ts';

export const TaggedProject = z.strictObject({
  project: field(ShortText.default(''), {
    kind: 'project',
    capability: 'tags',
    accountKey: 'account',
    label: phrase('Project'),
    example: 'group/app',
  }),
  account: ProjectAccount,
  tags: field(ShortText.default(''), {
    kind: 'text',
    label: phrase('Only tags like this'),
    help: phrase('A star stands for any text. Leave it empty for every tag.'),
    example: 'v*',
  }),
});
export type TaggedProject = z.infer<typeof TaggedProject>;

export const ReleaseNotesSettings = z.strictObject({
  projects: field(z.array(TaggedProject).max(100).default([]), {
    kind: 'list',
    label: phrase('Projects'),
    fields: describeFields(TaggedProject),
  }),
});

export const releaseNotes: LoopManifest<typeof ReleaseNotesSettings> = {
  kind: 'release-notes',
  name: phrase('Release notes'),
  summary: phrase('Writes notes for each new tag from its commits and merge requests. It publishes nothing.'),
  needs: ['tags'],
  mode: 'sealed',
  effects: [],
  polls: true,
  // It keeps its own list of the tags that have had their notes.
  passingKeys: [''],
  defaultSchedule: '0 * * * *',
  settings: ReleaseNotesSettings,
};
