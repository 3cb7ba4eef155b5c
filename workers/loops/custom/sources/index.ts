import type { Source } from '../../../../core/loops/custom/sources.ts';
import type { Reader } from '../subject.ts';
import { readChanges, readPipelines, readTags } from './code-host.ts';
import { readIssues } from './issues.ts';
import { readCalendar, readClock, readFeeds, readPages, readSearch, readTodos } from './lists.ts';
import { readMail } from './mail.ts';

export const READERS: Readonly<Record<Source, Reader>> = {
  clock: readClock,
  command: async (scene) => (await import('./command.ts')).readCommand(scene),
  tests: async (scene) => (await import('./tests.ts')).readTests(scene),
  issues: readIssues,
  changes: readChanges,
  ci: readPipelines,
  tags: readTags,
  todos: readTodos,
  mail: readMail,
  calendar: readCalendar,
  pages: readPages,
  feeds: readFeeds,
  search: readSearch,
};
