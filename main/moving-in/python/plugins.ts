import type { Settings } from '../../../core/basics.ts';
import { describeFields } from '../../../core/fields.ts';
import { t } from '../../../core/i18n/index.ts';
import type { LoopManifest } from '../../../core/manifests.ts';
import { offering, type Conversion } from './accounts.ts';
import type { Part } from './parts.ts';
import { homeOf } from './projects.ts';
import { idOf, isPlaceholder, type OldLoop } from './shapes.ts';

/** The settings of ours that each of theirs fills, where the kind has them. */
const COUNTERPARTS = new Map([
  ['interests', ['interests']],
  ['lead_minutes', ['minutesBefore']],
  ['mail_days', ['mailDays']],
  ['stale_days', ['issueDays', 'changeDays']],
  ['review_days', ['reviewDays']],
  ['projects', ['projects']],
]);

/** A loop with no file of its own: it used every account that suited it, and its settings are all strings. */
export function pluginParts(conversion: Conversion, old: OldLoop, manifest: LoopManifest): Part[] {
  const { needs, accepts = [], settings: schema } = manifest;
  const { calendar_account: calendar = '', ...given } = old.settings;
  const fields = describeFields(schema);
  const settings: Settings = {};
  const notes: string[] = [];
  for (const [name, text] of Object.entries(given).filter(([, value]) => value)) {
    const targets = fields.filter(({ key }) => COUNTERPARTS.get(name)?.includes(key));
    const values = Object.fromEntries(targets.map(({ key, kind }) => [key, valueOf(conversion, kind, text)]));
    if (targets.length === 0) notes.push(noCounterpart(name));
    else if (schema.safeParse(values).success && !isPlaceholder(text)) Object.assign(settings, values);
    else notes.push(t('“{{name}}” cannot be “{{value}}”, so it has its default.', { name, value: text }));
  }

  const all = offering(conversion, ...needs, ...accepts);
  if (!calendar) return [{ use: all, settings, notes }];
  const calendars = offering(conversion, 'calendar');
  // One that is missing stays in the list, so that the loop is refused rather than given another's calendar.
  return [{ use: [idOf(calendar), ...all.filter((id) => !calendars.includes(id))], settings, notes }];
}

export function noCounterpart(name: string): string {
  return t('“{{name}}” is left out, as this loop has no such setting.', { name });
}

function valueOf(conversion: Conversion, kind: string, text: string): unknown {
  if (kind === 'number') return Number(text);
  if (kind !== 'lines' && kind !== 'list') return text;
  const projects = text
    .split(/[\s,;]+/)
    .filter(Boolean)
    .map((name) => projectNamed(conversion, name));
  return kind === 'list' ? projects : projects.map(({ project }) => project);
}

/** By its alias in `projects.json` or by its path, which is then taken to be on the usual instance. */
function projectNamed(conversion: Conversion, name: string): { project: string; account: string } {
  const { projects, instance } = conversion.files;
  const known = projects.find(([alias, old]) => alias === name || old.project_id === name);
  const { project, account } = known
    ? homeOf(conversion, ...known)
    : { project: name, account: idOf(instance) };
  return { project, account: offering(conversion, 'code').includes(account) ? account : '' };
}
