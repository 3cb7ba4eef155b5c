import { z } from 'zod';
import type { Settings } from '../../basics.ts';
import type { EffectKind } from '../../effects.ts';
import { series, t } from '../../i18n/index.ts';
import type { Reach } from '../../manifests.ts';
import { Mode, Source, SOURCES } from './sources.ts';

const Switch = z.boolean().catch(false);
const Text = z.string().catch('');
const Texts = z.array(z.string()).catch([]);

/** A form asks while it is half filled in, so what cannot be read counts as the choice that allows least. */
const Choices = z.object({
  source: Source.catch('clock'),
  mode: Mode.catch('sealed'),
  command: Text,
  check: Text,
  commandHosts: Texts,
  projects: z.array(z.object({ hosts: Texts, services: Texts })).catch([]),
  openChange: Switch,
  comment: Switch,
  issueLabels: Texts,
  draftReview: Switch,
  mailLabels: Texts,
  draftReply: Switch,
});

/** What one custom loop may read and do. Main holds it to this, whatever its worker proposes. */
export function reachOf(settings: Settings): Reach {
  const choices = Choices.parse(settings);
  const { source, mode, projects } = choices;
  const { capability } = SOURCES[source];
  const hasProject = projects.length > 0 || source === 'tests' || mode === 'full';
  const wanted: [EffectKind, boolean][] = [
    ['issue.comment', choices.comment],
    ['issue.label', choices.issueLabels.length > 0],
    ['branch.push', choices.openChange],
    ['change.open', choices.openChange],
    ['review.draft', choices.draftReview],
    ['mail.label', choices.mailLabels.length > 0],
    ['mail.draft', choices.draftReply],
  ];
  const hosts = [...choices.commandHosts, ...projects.flatMap((one) => [...one.hosts, ...one.services])];
  return {
    needs: [...(capability ? [capability] : []), ...(hasProject ? (['code'] as const) : [])],
    accepts: [],
    mode,
    effects: wanted.filter(([, isOn]) => isOn).map(([kind]) => kind),
    isLong: hasProject,
    abilities: [
      ...(hasProject || choices.command || choices.check ? [t('Run its own commands in a sandbox')] : []),
      ...(hosts.length > 0 ? [t('Let commands reach {{hosts}}', { hosts: series(hosts) })] : []),
    ],
  };
}
