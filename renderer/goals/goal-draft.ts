import type { GoalView } from '../../core/api/goals.ts';
import type { Settings } from '../../core/basics.ts';
import { describeFields, type Field } from '../../core/fields.ts';
import { GoalSettings, type Way } from '../../core/goals/settings.ts';
import { settingsOf, type Draft } from '../forms/draft.ts';

type Key = keyof GoalSettings;

export interface GoalDraft {
  readonly place: 'folder' | 'host';
  readonly way: Way;
  readonly settings: Draft;
}

export const FIELDS = describeFields(GoalSettings);

const PLACES: Record<GoalDraft['place'], Key[]> = { folder: ['repo'], host: ['project'] };
export const WAYS: Record<Way, Key[]> = { wrapped: ['agent', 'model'], runner: ['runner'], native: [] };
export const BUDGET: Key[] = ['maxTurns', 'maxTokens', 'hoursADay'];

const COMMON: Key[] = ['objective', 'checks', 'scope', ...BUDGET];
const CHOSEN: Key[] = ['repo', 'account', 'project', 'agent', 'model', 'runner', 'native'];

/** All that the form gives no place of its own, so a new setting appears by itself. */
export const FOLDED = FIELDS.filter(({ key }) => ![...COMMON, ...CHOSEN].some((own) => own === key)).map(
  (field) => ({ ...field, advanced: true }),
);

export function fieldsNamed(keys: readonly Key[]): Field[] {
  return FIELDS.filter(({ key }) => keys.some((own) => own === key)).map((field) => ({
    ...field,
    advanced: false,
    required: field.required || ['repo', 'project', 'runner'].includes(field.key),
  }));
}

/** What was typed for a place or a way that is no longer chosen is left out. */
export function settingsFor({ place, way, settings }: GoalDraft, onlyHost = ''): Settings {
  const shown = [...fieldsNamed([...COMMON, ...PLACES[place], ...WAYS[way]]), ...FOLDED];
  return {
    ...settingsOf(shown, settings),
    ...(place === 'host' && { account: settings.texts.account || onlyHost }),
    ...(way === 'native' && { native: true }),
  };
}

/** Only what differs from the form as it opened. `null` puts a setting back to its default. */
export function changesTo(first: GoalDraft, draft: GoalDraft): Settings {
  const [before, after] = [settingsFor(first), settingsFor(draft)];
  const changed = FIELDS.filter(({ key }) => JSON.stringify(before[key]) !== JSON.stringify(after[key]));
  return Object.fromEntries(changed.map(({ key }) => [key, after[key] ?? null]));
}

export function placeOf(goal: GoalView | undefined): GoalDraft['place'] {
  return goal?.settings.account ? 'host' : 'folder';
}
