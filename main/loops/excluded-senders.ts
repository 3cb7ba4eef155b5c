import { InboxSettings } from '../../core/loops/inbox-settings.ts';
import type { Context } from '../context.ts';

/** The sender rules that any inbox loop excludes. They hold for every agent. */
export function excludedSenders({ loops }: Context): string[] {
  return loops
    .all()
    .filter(({ kind }) => kind === 'inbox')
    .flatMap(({ settings }) => InboxSettings.parse(settings).exclude);
}
