import { z } from 'zod';
import type { Capability } from '../../capabilities/names.ts';
import { phrase } from '../../i18n/index.ts';

export const Mode = z.enum(['sealed', 'research', 'full']);
export type Mode = z.infer<typeof Mode>;

export const MODES: Readonly<Record<Mode, string>> = {
  sealed: phrase('Sealed: no tools'),
  research: phrase('Research: searches the web'),
  full: phrase('Full: works in a copy of a project'),
};

export const Source = z.enum([
  'clock',
  'command',
  'tests',
  'issues',
  'changes',
  'ci',
  'tags',
  'todos',
  'mail',
  'calendar',
  'pages',
  'feeds',
  'search',
]);
export type Source = z.infer<typeof Source>;

interface SourceRule {
  readonly label: string;
  readonly capability?: Capability;
  /**
   * Research is only for what is public for certain, since any word may end up in a query. Full is never for
   * what is the owner's alone, since any word may end up in a commit.
   */
  readonly modes: readonly Mode[];
}

const PUBLIC: readonly Mode[] = ['sealed', 'research', 'full'];
const SHARED: readonly Mode[] = ['sealed', 'full'];
const PERSONAL: readonly Mode[] = ['sealed'];

export const SOURCES: Readonly<Record<Source, SourceRule>> = {
  clock: { label: phrase('Just the clock'), modes: PUBLIC },
  command: { label: phrase('A command that prints items'), modes: SHARED },
  tests: { label: phrase('A project’s failing tests'), modes: SHARED },
  issues: { label: phrase('Issues assigned to you'), capability: 'issues', modes: SHARED },
  changes: { label: phrase('Merge requests'), capability: 'changes', modes: SHARED },
  ci: { label: phrase('Failed pipelines'), capability: 'ci', modes: SHARED },
  tags: { label: phrase('New tags'), capability: 'tags', modes: SHARED },
  todos: { label: phrase('To-dos'), capability: 'todos', modes: PERSONAL },
  mail: { label: phrase('Unread mail'), capability: 'mail', modes: PERSONAL },
  calendar: { label: phrase('Coming events'), capability: 'calendar', modes: PERSONAL },
  pages: { label: phrase('Pages that change'), capability: 'pages', modes: PERSONAL },
  feeds: { label: phrase('Feed entries'), capability: 'feeds', modes: SHARED },
  search: { label: phrase('Search results'), capability: 'search', modes: PUBLIC },
};
