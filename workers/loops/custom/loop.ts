import { plural, t } from '../../../core/i18n/index.ts';
import { CustomSettings } from '../../../core/loops/custom/settings.ts';
import { SOURCES } from '../../../core/loops/custom/sources.ts';
import { fail, toProblem, type Problem } from '../../../core/problem.ts';
import { accountHolding } from '../../../core/project-accounts.ts';
import { ProjectSettings } from '../../../core/project-settings.ts';
import { clippedLine } from '../../../core/text/plain.ts';
import { accountsWith, offersOf } from '../../runtime/accounts.ts';
import type { Lead, Loop, Turn } from '../../runtime/loop.ts';
import { openProject, type OpenProject } from '../../runtime/projects.ts';
import { answerFor } from './answer.ts';
import { READERS } from './sources/index.ts';
import { hasWantedTitle, type Scene, type Sighting } from './subject.ts';

const LONGEST_TITLE = 200;

export const loop: Loop = {
  async discover(turn) {
    const settings = CustomSettings.parse(turn.loop.settings);
    if (!turn.ownInstructions)
      fail('invalid', t('This loop has no instructions.'), {
        fix: t('Write what it should do with each item.'),
      });
    const scene = { turn, settings, project: await projectOf(turn, settings) };
    const { capability, label } = SOURCES[settings.source];
    const accounts = capability ? accountsWith(turn, capability) : [''];

    const leads = new Map<string, Lead>();
    const problems: Problem[] = [];
    for (const account of accounts) {
      try {
        const found = await READERS[settings.source](scene, account);
        const what = plural(found.length, '{{count}} item', '{{count}} items');
        turn.record({ type: 'read', account: account || t(label), what });
        for (const sighting of found) {
          const { key, title, url } = sighting.item;
          const isWanted = turn.only ? url === turn.only : hasWantedTitle(settings, title);
          if (isWanted && !leads.has(key)) leads.set(key, leadOf(scene, account, sighting));
        }
      } catch (error) {
        problems.push(toProblem(error));
      }
    }
    if (turn.only && leads.size === 0 && problems.length === 0) {
      fail('invalid', t('{{url}} is not among this loop’s items.', { url: turn.only }), {
        fix: t('Check the address, and the loop’s source.'),
      });
    }
    return { leads: [...leads.values()], problems, sources: accounts.length, limit: settings.maxItems };
  },
};

async function projectOf(
  turn: Turn,
  { projects: [entry] }: CustomSettings,
): Promise<OpenProject | undefined> {
  if (!entry) return undefined;
  const account = accountHolding(entry.account, 'code', offersOf(turn));
  return openProject(
    turn.job,
    account,
    ProjectSettings.parse({ ...entry, account, repositoryAccount: account }),
  );
}

function leadOf(scene: Scene, source: string, sighting: Sighting): Lead {
  const { settings, project } = scene;
  return {
    ...sighting.item,
    source,
    async open() {
      const found = await sighting.open();
      if ('skip' in found) return found;
      const item = {
        ...found.item,
        title: clippedLine(found.item.title, LONGEST_TITLE) || found.item.reference,
      };
      const subject = { ...found, item };
      if (project && settings.openChange)
        return (await import('./change.ts')).changeTask(scene, project, subject);
      return { item, work: (desk) => answerFor(scene, subject, desk) };
    },
  };
}
