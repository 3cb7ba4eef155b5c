import { z } from 'zod';
import type { AgentName } from '../../core/agents.ts';
import type { AccountView } from '../../core/api/accounts.ts';
import type { LoopKind, LoopView } from '../../core/api/loops.ts';
import type { Settings } from '../../core/basics.ts';
import type { Capability } from '../../core/capabilities/names.ts';
import type { Field } from '../../core/fields.ts';
import { t } from '../../core/i18n/index.ts';
import { LoopConfig } from '../../core/loop-config.ts';
import { reachOf } from '../../core/loops/custom/reach.ts';
import { fail } from '../../core/problem.ts';
import { cronOf, rhythmOf, type Rhythm } from '../../core/schedule-words.ts';
import { api } from '../bridge/api.ts';
import { draftOf, numberOf, settingsOf, textOf, type Draft } from '../forms/draft.ts';
import { isSecondProject } from '../forms/second-project.ts';
import { newId } from '../forms/new-id.ts';

/** A loop's form as typed. */
export interface LoopDraft {
  readonly name: string;
  readonly use: string[];
  readonly notify: string[];
  readonly rhythm: Rhythm;
  readonly tz: string;
  readonly agent: AgentName;
  readonly model: string;
  readonly fallbackAgent: AgentName | '';
  readonly dailyItems: string;
  readonly dailyTokens: string;
  readonly settings: Draft;
  /** For a new loop whose whole task they are. */
  readonly instructions?: string;
}

export interface LoopDraftProps {
  readonly draft: LoopDraft;
  change(part: Partial<LoopDraft>): void;
}

/** Without one it is a bot, which runs when it is spoken to. */
export function hasSchedule({ defaultSchedule }: LoopKind): boolean {
  return defaultSchedule !== '';
}

/** The kind as it is for one loop. A custom loop's settings decide what it needs and what it may do. */
export function kindWith(kind: LoopKind, settings: Settings): LoopKind {
  if (kind.kind !== 'custom') return kind;
  const { needs, mode, effects } = reachOf(settings);
  return { ...kind, needs: [...needs], mode, effects: [...effects] };
}

/** The same for a form that may be half filled in, so it reads nothing that can be mistyped. */
export function kindAsTyped(kind: LoopKind, draft: Draft): LoopKind {
  const choices = kind.fields
    .filter((field) => !['number', 'variables'].includes(field.kind))
    .map((field) => ({ ...field, required: false, fields: [] }));
  return kindWith(kind, settingsOf(choices, draft));
}

export function draftOfLoop(kind: LoopKind, loop: Partial<LoopConfig>): LoopDraft {
  return {
    name: loop.name ?? '',
    use: loop.use ?? [],
    notify: loop.notify ?? [],
    rhythm: rhythmOf(loop.schedule ?? kind.defaultSchedule),
    tz: loop.tz ?? '',
    agent: loop.agent ?? 'claude',
    model: loop.model ?? '',
    fallbackAgent: loop.fallbackAgent ?? '',
    dailyItems: textOf(loop.dailyItems),
    dailyTokens: textOf(loop.dailyTokens),
    settings: draftOf(kind.fields, loop.settings),
  };
}

export function firstAccountsFor(needs: readonly Capability[], accounts: readonly AccountView[]): string[] {
  const suited = needs.flatMap(
    (need) => accounts.find(({ capabilities }) => capabilities.includes(need))?.id ?? [],
  );
  return [...new Set(suited)];
}

/** What a new loop begins with: the first account that suits it, and one blank entry in each list. */
export function startingPoint(kind: LoopKind, accounts: readonly AccountView[]): Partial<LoopConfig> {
  // An entry would choose its only repository, which nobody has yet said that a bot may repeat.
  const lists = kind.fields.filter((field) => field.kind === 'list' && !field.when && hasSchedule(kind));
  return {
    use: firstAccountsFor(kind.needs, accounts),
    settings: Object.fromEntries(lists.map(({ key }) => [key, [{}]])),
  };
}

function configOf(kind: LoopKind, draft: LoopDraft): Omit<LoopConfig, 'id' | 'writes'> {
  const { rhythm } = draft;
  if ('time' in rhythm && !rhythm.time) fail('invalid', t('Choose a time.'), { path: 'schedule' });
  if ('days' in rhythm && rhythm.days.length === 0)
    fail('invalid', t('Choose at least one day.'), { path: 'schedule' });
  return {
    kind: kind.kind,
    name: draft.name.trim() || undefined,
    use: kind.needs.length + kind.accepts.length > 0 ? draft.use : [],
    notify: draft.notify,
    schedule: hasSchedule(kind) ? cronOf(rhythm) : '',
    tz: draft.tz || undefined,
    agent: draft.agent,
    model: draft.model.trim() || undefined,
    fallbackAgent: draft.fallbackAgent || undefined,
    dailyItems: numberOf(draft.dailyItems, 'dailyItems'),
    dailyTokens: numberOf(draft.dailyTokens, 'dailyTokens'),
    settings: settingsOf(kind.fields, draft.settings),
  };
}

/** A loop that can write begins in rehearsal. Only its owner's promotion changes that. A bot waits to be paired instead. */
export async function newLoop(kind: LoopKind, draft: LoopDraft): Promise<LoopConfig> {
  const config = configOf({ ...kind, fields: kind.fields.map(requiringProjects) }, draft);
  const id = newId([draft.name, kind.kind], await api('loop.list', {}));
  return { ...config, id, writes: kind.effects.length > 0 && hasSchedule(kind) ? 'rehearse' : 'act' };
}

export async function addLoop(kind: LoopKind, draft: LoopDraft): Promise<LoopView> {
  const { instructions } = draft;
  if (instructions?.trim() === '') fail('invalid', t('Fill this in.'), { path: 'instructions' });
  return api('loop.add', { ...(await newLoop(kind, draft)), instructions });
}

/** The command line may leave a project unnamed. In the window a blank one is an oversight. */
function requiringProjects(field: Field, _: number, siblings: readonly Field[]): Field {
  return {
    ...field,
    required: field.required || (field.kind === 'project' && !isSecondProject(field, siblings)),
    fields: field.fields?.map(requiringProjects),
  };
}

export function saveLoop(id: string, kind: LoopKind, draft: LoopDraft): Promise<LoopView> {
  return changeLoop(id, configOf(kind, draft));
}

/** An update replaces the whole entry, so it builds on the entry as it is now. */
export async function changeLoop(id: string, part: Partial<LoopConfig>): Promise<LoopView> {
  const loop = (await api('loop.list', {})).find((other) => other.id === id);
  if (!loop) fail('not-found', t('This loop has been removed.'));
  return api('loop.update', { ...z.object(LoopConfig.shape).parse(loop), ...part });
}
