import { AgentName } from '../../../core/agents.ts';
import { t } from '../../../core/i18n/index.ts';
import { cronOf } from '../../../core/moving-in/schedule.ts';
import { listedKind } from '../../loops/kinds.ts';
import type { MovingLoop } from '../belongings.ts';
import { offering, slackId, type Conversion } from './accounts.ts';
import { inboxParts } from './inboxes.ts';
import type { Part } from './parts.ts';
import { noCounterpart, pluginParts } from './plugins.ts';
import { issuesParts } from './projects.ts';
import { idOf, OldLoop } from './shapes.ts';
import { topicsParts } from './topics.ts';

interface Counterpart {
  readonly entry: string;
  readonly kind: string;
  /** The names that it has had, newest first. Its instructions may be under any of them. */
  readonly names?: readonly string[];
  /** For a loop whose work is listed in a file of its own. */
  readonly own?: { readonly list: 'projects' | 'topics' | 'inboxes'; parts(conversion: Conversion): Part[] };
}

/** Names have drifted, so a loop is known by its entry point. */
const COUNTERPARTS: readonly Counterpart[] = [
  {
    entry: 'bin.gitlab_loop_runner',
    kind: 'issues',
    names: ['issue-loop', 'gitlab-loop', 'gitlab-issue-loop'],
    own: { list: 'projects', parts: issuesParts },
  },
  {
    entry: 'bin.topic_monitor_runner',
    kind: 'topics',
    names: ['topic-loop', 'topic-monitor'],
    own: { list: 'topics', parts: topicsParts },
  },
  { entry: 'bin.inbox_triage_runner', kind: 'inbox', own: { list: 'inboxes', parts: inboxParts } },
  {
    entry: 'bin.loop_plugins.calendar_prep',
    kind: 'meeting-prep',
    names: ['meeting-prep-loop', 'calendar-prep-loop'],
  },
  { entry: 'bin.loop_plugins.daily_digest', kind: 'daily-digest' },
  { entry: 'bin.loop_plugins.mr_review', kind: 'mr-review' },
  { entry: 'bin.loop_plugins.pipeline_doctor', kind: 'ci-doctor' },
  { entry: 'bin.loop_plugins.rss_watch', kind: 'rss' },
  { entry: 'bin.loop_plugins.release_notes', kind: 'release-notes' },
  { entry: 'bin.loop_plugins.stale_sweeper', kind: 'stale-work' },
];

export function convertLoops(conversion: Conversion): MovingLoop[] {
  const { files } = conversion;
  // The first versions had no loops.json.
  const implied = COUNTERPARTS.filter(
    ({ entry, own }) =>
      own && files[own.list].length > 0 && files.loops.every((old) => old.entry_point !== entry),
  ).map(({ entry, kind, names }) => OldLoop.parse({ name: names?.[0] ?? kind, entry_point: entry }));

  const unclaimed = new Set(files.pages.keys());
  const loops = [...files.loops, ...implied].flatMap((old) => {
    const counterpart = COUNTERPARTS.find(({ entry }) => entry === old.entry_point);
    const name = `loops.json: ${old.name}`;
    if (!counterpart) {
      conversion.leaveOut(
        name,
        t('Loop X has no kind of loop like “{{entry}}”.', { entry: old.entry_point }),
      );
      return [];
    }
    const { kind, own, names = [] } = counterpart;
    const parts = own?.parts(conversion) ?? pluginParts(conversion, old, listedKind(kind));
    if (parts.length === 0) {
      conversion.leaveOut(name, t('Nothing in {{file}} can be carried over.', { file: `${own?.list}.json` }));
      return [];
    }
    const page = [old.name, ...names].find((one) => files.pages.has(one)) ?? '';
    unclaimed.delete(page);
    const unused = own ? Object.keys(old.settings).map(noCounterpart) : [];
    return parts.map((part) =>
      loopOf(conversion, old, kind, {
        ...part,
        suffix: parts.length > 1 ? part.suffix : '',
        instructions: [files.pages.get(page) ?? '', ...(part.instructions ?? [])],
        notes: [...part.notes, ...unused],
      }),
    );
  });
  for (const page of unclaimed)
    conversion.leaveOut(`instructions/${page}.md`, t('No imported loop goes by this name.'));
  return loops;
}

function loopOf(conversion: Conversion, old: OldLoop, kind: string, part: Part): MovingLoop {
  const { defaultSchedule, effects, mode } = listedKind(kind);
  const { suffix, bundle, use, settings, instructions = [] } = part;
  const schedule = cronOf(old.schedule);
  const channels = offering(conversion, 'notify');
  const wanted = bundle ? [slackId(bundle)] : old.notify.map(idOf);
  const lost = wanted.filter((id) => !channels.includes(id));
  const writes = effects.length > 0;
  return {
    name: `loops.json: ${old.name}${suffix ? ` (${suffix})` : ''}`,
    entry: {
      id: idOf(suffix ? `${old.name}-${suffix}` : old.name),
      kind,
      name: (suffix ? `${old.label || old.name} (${suffix})` : old.label) || undefined,
      use,
      notify: (wanted.length > 0 ? wanted : [slackId('')]).filter((id) => channels.includes(id)),
      schedule: schedule?.cron ?? defaultSchedule,
      agent: mode && AgentName.safeParse(conversion.files.cli.toLowerCase()).data,
      // It has no record of what the Python edition did, so the owner sees each write before it repeats one.
      writes: writes ? 'ask' : 'act',
      settings,
    },
    instructions: instructions
      .map((text) => text.trim())
      .filter(Boolean)
      .join('\n\n'),
    notes: [
      ...part.notes,
      !old.enabled && t('It was turned off.'),
      schedule ? schedule.note : t('It has no schedule that can be read, so it gets the usual one.'),
      ...lost.map((id) => t('It no longer reports to “{{id}}”, which is missing or was turned off.', { id })),
      writes && t('It asks before it writes, so that you can reject what was done before.'),
    ].filter((note) => typeof note === 'string'),
  };
}
