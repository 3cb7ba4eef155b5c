import type { Settings } from '../../core/basics.ts';
import type { Field } from '../../core/fields.ts';
import type { LoopConfig } from '../../core/loop-config.ts';
import { fail } from '../../core/problem.ts';
import { Entries, fieldsOf } from '../loops/kinds.ts';

const PROJECT = ['projects', 'projects.project', 'projects.setup', 'projects.lint', 'projects.test'];

/**
 * The settings that the assistant may fill in, by kind. Any other is the owner's alone, so a new one is until it
 * is listed here. List none that opens the sandbox: hosts, local files, services, variables or MCP servers.
 */
export const PROPOSABLE: Readonly<Record<string, readonly string[]>> = {
  issues: [
    ...PROJECT,
    'projects.repository',
    'onlyLabel',
    'excludeLabels',
    'maxIssues',
    'secondAttempt',
    'followUp',
  ],
  'ci-doctor': ['projects', 'defaultBranches', 'ownChanges'],
  'mr-review': ['projects', 'includeDrafts', 'maxNotes'],
  inbox: ['vip', 'exclude', 'digestTime', 'drafts'],
  'meeting-prep': ['minutesBefore'],
  rss: ['interests'],
  topics: ['topics', 'topics.name', 'topics.notable'],
  'daily-digest': ['urgentMail', 'linesEach'],
  'stale-work': ['issueDays', 'changeDays', 'reviewDays'],
  'release-notes': ['projects', 'projects.project', 'projects.tags'],
  custom: [
    ...PROJECT,
    'source',
    'mode',
    'command',
    'query',
    'addresses',
    'whose',
    'inProjects',
    'withLabel',
    'senders',
    'hoursAhead',
    'withWords',
    'openChange',
    'comment',
    'issueLabels',
    'draftReview',
    'mailLabels',
    'draftReply',
  ],
};

export function proposableFields(kind: string, fields = fieldsOf(kind), at = ''): Field[] {
  return fields
    .filter(({ key }) => PROPOSABLE[kind]?.includes(at + key))
    .map((field) => ({
      ...field,
      fields: field.fields && proposableFields(kind, field.fields, `${at}${field.key}.`),
    }));
}

/** For a loop that has been checked, and so holds only what is not at its default. */
export function refuseOwnersSettings({ kind, settings }: LoopConfig): void {
  refuseAllBut(proposableFields(kind), settings);
}

function refuseAllBut(allowed: readonly Field[], settings: Settings): void {
  for (const [key, value] of Object.entries(settings)) {
    const { fields } =
      allowed.find((field) => field.key === key) ??
      fail('refused', `Only the owner can set “${key}”, in the form.`);
    if (fields) for (const entry of Entries.parse(value)) refuseAllBut(fields, entry);
  }
}
