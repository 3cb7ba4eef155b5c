import { z } from 'zod';
import type { Settings } from '../../core/basics.ts';
import type { Capability } from '../../core/capabilities/names.ts';
import { describeFields, type Field } from '../../core/fields.ts';
import { GOAL_MANIFEST } from '../../core/goals/manifest.ts';
import { t } from '../../core/i18n/index.ts';
import type { LoopConfig } from '../../core/loop-config.ts';
import type { LoopManifest } from '../../core/manifests.ts';
import { fail } from '../../core/problem.ts';
import { LOOP_KINDS } from '../../workers/loops/catalog.ts';

/** One place where a loop names an account. */
export interface AccountUse {
  readonly id: string;
  readonly path: string;
  /** The account must have one of these. Empty when any will do. */
  readonly needs: readonly Capability[];
}

export const Entries = z.array(z.record(z.string(), z.unknown())).catch([]);
const Ids = z.array(z.string()).catch([]);

const describedFields = new Map<string, Field[]>();

export function kindNamed(kind: string): LoopManifest {
  return kind === GOAL_MANIFEST.kind ? GOAL_MANIFEST : listedKind(kind);
}

/** What this one loop may read and do, which its settings may decide. */
export function manifestOf({ kind, settings }: Pick<LoopConfig, 'kind' | 'settings'>): LoopManifest {
  const manifest = kindNamed(kind);
  return { ...manifest, ...manifest.reachOf?.(settings) };
}

/** One that an entry of loops.json may have. */
export function listedKind(kind: string): LoopManifest {
  return (
    LOOP_KINDS.find((manifest) => manifest.kind === kind) ??
    fail('invalid', t('There is no kind of loop named “{{kind}}”.', { kind }), {
      fix: t('Use one of: {{names}}.', { names: LOOP_KINDS.map((manifest) => manifest.kind).join(', ') }),
      path: 'kind',
    })
  );
}

export function fieldsOf(kind: string): Field[] {
  const fields = describedFields.get(kind) ?? describeFields(kindNamed(kind).settings);
  describedFields.set(kind, fields);
  return fields;
}

export function titleOf(loop: LoopConfig): string {
  return loop.name || t(kindNamed(loop.kind).name);
}

/** The accounts that a run of the loop may read: its own, and those that its settings name. */
export function readAccounts(loop: LoopConfig): AccountUse[] {
  const { needs, accepts = [] } = manifestOf(loop);
  return [
    ...loop.use.map((id, index) => ({ id, path: `use.${index}`, needs: [...needs, ...accepts] })),
    ...accountsInSettings(fieldsOf(loop.kind), loop.settings, 'settings'),
  ];
}

export function everyAccount(loop: LoopConfig): AccountUse[] {
  const channels = loop.notify.map((id, index): AccountUse => ({
    id,
    path: `notify.${index}`,
    needs: ['notify'],
  }));
  return [...readAccounts(loop), ...channels];
}

export function accountsInSettings(fields: readonly Field[], settings: Settings, at: string): AccountUse[] {
  return fields.flatMap(({ key, kind, capability, fields: inner = [] }) => {
    const path = (index: number): string => `${at}.${key}.${index}`;
    if (kind === 'list') {
      return Entries.parse(settings[key]).flatMap((entry, index) =>
        accountsInSettings(inner, entry, path(index)),
      );
    }
    if (kind !== 'accounts') return [];
    return Ids.parse(settings[key]).map((id, index) => ({
      id,
      path: path(index),
      needs: capability ? [capability] : [],
    }));
  });
}
