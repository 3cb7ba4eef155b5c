import picomatch from 'picomatch';
import { z } from 'zod';
import type { Project } from '../../../core/capabilities/issues.ts';
import type { Tag } from '../../../core/capabilities/tags.ts';
import { plural, t } from '../../../core/i18n/index.ts';
import { fail, toProblem, type Problem } from '../../../core/problem.ts';
import { accountHolding } from '../../../core/project-accounts.ts';
import type { ItemReport } from '../../../core/runs.ts';
import { offersOf } from '../../runtime/accounts.ts';
import type { Desk, Lead, Loop, Turn } from '../../runtime/loop.ts';
import { ReleaseNotesSettings, type TaggedProject } from './manifest.ts';
import { compareTags, highestElsewhere, tagBefore } from './versions.ts';

const MOST_TAGS = 10;

/** The names of the tags that need no notes: those of the first sight, and those that have had theirs. */
const Known = z.array(z.string());

interface Shelf {
  readonly account: string;
  readonly project: Project;
  /** Those that fit the owner's pattern. */
  readonly tags: readonly Tag[];
  readonly memory: string;
}

export const loop: Loop = {
  async discover(turn) {
    const { projects } = ReleaseNotesSettings.parse(turn.loop.settings);
    if (projects.length === 0)
      fail('invalid', t('This loop has no project.'), { fix: t('Add one in the loop’s settings.') });
    const leads: Lead[] = [];
    const problems: Problem[] = [];
    for (const entry of projects) {
      try {
        leads.push(...(await leadsOf(turn, entry)));
      } catch (error) {
        problems.push(toProblem(error));
      }
    }
    if (turn.only && leads.length + problems.length === 0) {
      fail('invalid', t('None of this loop’s projects has a tag named {{name}}.', { name: turn.only }), {
        fix: t('Give the tag’s name or its address.'),
      });
    }
    return { leads, problems, sources: projects.length, limit: MOST_TAGS };
  },
};

async function leadsOf(turn: Turn, entry: TaggedProject): Promise<Lead[]> {
  const account = accountHolding(entry.account, 'tags', offersOf(turn));
  const project = await (await turn.job.capability(account, 'issues')).project(entry.project);
  const all = await (await turn.job.capability(account, 'tags')).list(project.id);
  const values = { project: project.path };
  const what = plural(all.length, '{{count}} tag in {{project}}', '{{count}} tags in {{project}}', values);
  turn.record({ type: 'read', account, what });

  const fits = picomatch(entry.tags || '*', { bash: true, dot: true });
  const memory = `known/${account}/${project.id}`;
  const shelf = { account, project, memory, tags: all.filter(({ name }) => fits(name)) };
  const known = await turn.recall(memory, Known);
  if (!known) {
    // Every tag, so that a wider pattern later brings no old release back.
    await turn.remember(
      memory,
      all.map(({ name }) => name),
    );
    turn.record({
      type: 'note',
      text: t('First look at {{project}}. Notes begin with its next tag.', values),
    });
  }
  const seen = new Set(known);
  const wanted = turn.only
    ? shelf.tags.filter(({ name, url }) => [name, url].includes(turn.only))
    : shelf.tags.filter(({ name }) => known && !seen.has(name));
  return wanted.toSorted(compareTags).map((tag) => leadOf(turn, shelf, tag));
}

function leadOf(turn: Turn, shelf: Shelf, tag: Tag): Lead {
  const source = `${shelf.account}/${shelf.project.id}`;
  const item = {
    key: `${source}@${tag.name}`,
    revision: tag.commit,
    reference: tag.name,
    title: `${shelf.project.path} ${tag.name}`,
    url: tag.url,
    confidential: false,
  };
  async function work(desk: Desk): Promise<ItemReport> {
    const report = await reportOn(turn, desk, shelf, tag, item.title);
    const known = new Set(await turn.recall(shelf.memory, Known)).add(tag.name);
    return { ...report, memory: { [shelf.memory]: [...known] } };
  }
  return { ...item, source, open: async () => ({ item, work }) };
}

async function reportOn(turn: Turn, desk: Desk, shelf: Shelf, tag: Tag, title: string): Promise<ItemReport> {
  const { account, project, tags } = shelf;
  const before = tagBefore(tag, tags) ?? highestElsewhere(tag, tags);
  const range = await (
    await turn.job.capability(account, 'tags')
  ).between(project.id, before?.commit, tag.commit);
  const count = range.commits.length;
  if (before && count === 0)
    return { outcome: 'skipped', summary: t('Nothing has changed since {{tag}}.', { tag: before.name }) };

  const what = before
    ? plural(count, '{{count}} commit since {{tag}}', '{{count}} commits since {{tag}}', { tag: before.name })
    : plural(count, '{{count}} commit in the first release', '{{count}} commits in the first release');
  desk.record({ type: 'read', account, what });
  const { writeNotes } = await import('./notes.ts');
  const briefing = await writeNotes(desk, title, range);
  return { outcome: 'briefed', summary: what, briefing };
}
