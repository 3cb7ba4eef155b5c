import { z } from 'zod';
import type { AgentSearch } from '../../../core/agents.ts';
import { MINUTE } from '../../../core/basics.ts';
import { hasPassed } from '../../../core/evidence.ts';
import { phrase, t } from '../../../core/i18n/index.ts';
import type { ItemReport } from '../../../core/runs.ts';
import type { AgentAccess } from '../../agents/task.ts';
import type { Desk } from '../../runtime/loop.ts';
import { projectGuide } from '../../runtime/project-guide.ts';
import { fetchTarget } from '../../runtime/projects.ts';
import instructions from './instructions.md?raw';
import { readReply, replySchema, vetted, type Reply } from './reply.ts';
import { rejection, reportOf } from './report.ts';
import type { Scene, Subject } from './subject.ts';

const IN_A_CHECKOUT =
  'The current folder is a checkout of the project. You may read it and run commands. Edits are discarded.';
const ABOUT_MAIL = 'Never quote the mail. A line that repeats its words is dropped.';

interface Means {
  readonly access: AgentAccess;
  readonly guidance: readonly string[];
  readonly secrets: readonly string[];
}

/** One call, then the owner's check. This is all the work on an item, unless the loop opens changes. */
export async function answerFor(scene: Scene, subject: Subject, desk: Desk): Promise<ItemReport> {
  const { turn, settings } = scene;
  const reply = await withMeans(scene, desk, (means) => ask(scene, subject, desk, means));
  if (reply.matters && settings.check) {
    const { checkAnswer } = await import('./sandbox.ts');
    const check = await checkAnswer(turn.job, settings.check, { item: subject.item, ...reply });
    desk.record({ type: 'check', on: 'change', check });
    if (!hasPassed(check)) return rejection(scene, subject, check);
  }
  const report = reportOf(scene, subject, reply);
  if (settings.source !== 'clock' || !reply.matters) return report;
  return { ...report, memory: { [lastAnswerName(scene)]: `${reply.summary}\n${reply.details}` } };
}

async function withMeans(scene: Scene, desk: Desk, use: (means: Means) => Promise<Reply>): Promise<Reply> {
  const { turn, project } = scene;
  const { mode } = scene.settings;
  if (mode !== 'full' || !project)
    return use({ access: { mode: mode === 'research' ? mode : 'sealed' }, guidance: [], secrets: [] });
  const { inCheckout } = await import('./checkout.ts');
  const target = await fetchTarget(turn.job, project);
  const guide = await projectGuide(turn.agent, target);
  return inCheckout(
    { job: turn.job, project, target, log: desk, checks: false },
    ({ confinement, secrets }) =>
      use({
        access: { mode, confinement, mcpServers: project.settings.mcpServers },
        guidance: [IN_A_CHECKOUT, guide],
        secrets,
      }),
  );
}

async function ask(
  scene: Scene,
  subject: Subject,
  desk: Desk,
  { access, guidance, secrets }: Means,
): Promise<Reply> {
  const { turn, settings } = scene;
  const own = turn.ownInstructions ?? '';
  const last = settings.source === 'clock' ? await turn.recall(lastAnswerName(scene), z.string()) : undefined;
  const searches: AgentSearch[] = [];
  const sections = [
    instructions,
    ...guidance,
    subject.unquotable !== undefined && ABOUT_MAIL,
    // The desk gives a searching agent none of the owner's additions. This file was written for one.
    access.mode === 'research' && `## From the owner\n\n${own}`,
  ];
  const answer = await desk.ask({
    purpose: t('Follow your instructions'),
    access,
    isPrivate: subject.isPrivate,
    instructions: sections.filter(Boolean).join('\n\n'),
    parts: [
      { what: 'item', label: subject.item.reference, text: subject.text },
      ...(last ? [{ what: phrase('what you reported last time'), text: last }] : []),
    ],
    answer: replySchema(settings, subject),
    timeoutMs: settings.agentMinutes * MINUTE,
    onSearch(search) {
      searches.push(search);
      desk.record({ type: 'read', account: t('Web search'), what: search.query });
    },
  });
  const sawMore = access.mode === 'full' || searches.some(({ results }) => results === 'hidden');
  const found = searches.flatMap(({ results }) => (typeof results === 'string' ? [] : results));
  const offered = [subject.text, subject.item.url ?? '', own, ...found.map(({ url }) => url)];
  return vetted(readReply(answer), subject, { offered: sawMore ? undefined : offered, secrets });
}

/** By mode, so that what was learnt in a project never reaches a search once the mode has changed. */
function lastAnswerName({ settings }: Scene): string {
  return `last-answer/${settings.mode}`;
}
