import { isDeepStrictEqual } from 'node:util';
import type { z } from 'zod';
import { instant } from '../../core/basics.ts';
import { addressOfRequest, type AskedChange, type RepositoryRef } from '../../core/bots/requests.ts';
import { series, t } from '../../core/i18n/index.ts';
import type { LoopConfig } from '../../core/loop-config.ts';
import { fail } from '../../core/problem.ts';
import { ProjectSettings } from '../../core/project-settings.ts';
import type { Handlers } from '../../core/protocol/rpc.ts';
import type { HostCalls } from '../../core/protocol/worker.ts';
import { hasEnded } from '../../core/runs.ts';
import { fold, oneLine, stripControls } from '../../core/text/plain.ts';
import { redact } from '../../core/text/secrets.ts';
import { IssuesSettings } from '../../workers/loops/issues/manifest.ts';
import type { Context } from '../context.ts';
import { keyOf } from '../effects/door.ts';
import type { ApprovedChange } from '../ledger/bots.ts';
import { requestRun } from '../runs/commands.ts';
import { itemResults } from '../runs/result.ts';
import { codeAccountOf, findBot, type Bot } from './bot.ts';
import { hasRoomForRequest, putRequest } from './cards.ts';
import { say } from './say.ts';
import { botOfTurn, threadOf, type BotTurn } from './turn.ts';

type Wish = z.output<HostCalls['chat.request']['input']>;

/** Whoever asks, the owner included, a change is only a card until the owner approves its exact words. */
export function askForChange(context: Context, turn: BotTurn, { repository, title, details }: Wish): string {
  const { ledger, vault } = context;
  const bot = botOfTurn(context, turn);
  const { wake, conversation, item } = turn;
  if (!conversation.repositories.some((listed) => isDeepStrictEqual(listed, repository)))
    fail('refused', 'That repository is not one of yours.');
  const id = keyOf(wake.id, 'change');
  if (ledger.cards.get(id) || ledger.approvedChanges.get(id)) return 'The owner has been asked already.';
  if (!hasRoomForRequest(context, bot)) fail('refused', 'Too many requests wait for the owner already.');

  // Anyone whose message this turn answers may have shaped the words.
  const others = threadOf(context, turn).filter((message) => !message.isRead && turn.pulled.has(message.id));
  const clean = (text: string): string => redact(stripControls(text), vault.known());
  const change: AskedChange = {
    repository,
    title: oneLine(clean(title)),
    details: clean(details),
    askedBy: oneLine(series([...new Set([wake.person.name, ...others.map(({ sender }) => sender.name)])])),
    place: conversation.place,
    url: item.url,
  };
  const values = { name: change.askedBy, project: repository.project || repository.account };
  putRequest(context, bot, {
    id,
    title: change.title,
    reason: `${t('{{name}} asked for this change to {{project}}.', values)}\n\n${change.details}`,
    bot: { type: 'change', ...change },
  });
  return 'The owner has been asked. Nothing changes unless they approve, and the thread will be told the result.';
}

/** Hands the change to the issue loop that works its project, with that loop's checks, reviewer and holds. */
export function startChange(context: Context, bot: Bot, id: string, change: AskedChange): string {
  const { ledger, loops, clock } = context;
  const loop = loops.all().find((one) => projectIn(context, one, change.repository));
  if (!loop) {
    const { project, account } = change.repository;
    fail('invalid', t('No issue loop works on {{project}}.', { project: project || account }), {
      fix: t('Add the project to one, with its test command, and approve again.'),
    });
  }
  const approvedAt = instant(clock.now());
  ledger.approvedChanges.put({ id, bot: bot.id, change, loop: loop.id, approvedAt, told: 'nothing' });
  requestRun(context, loop.id, { only: addressOfRequest(id) });
  say(context, bot, change.place, `approved/${id}`, t('Approved, and under way: {{title}}', { title: change.title }));
  return t('{{loop}} is working on it.', { loop: loop.name || loop.id });
}

export function declineChange(context: Context, bot: Bot, id: string, { place, title }: AskedChange): void {
  say(context, bot, place, `declined/${id}`, t('The owner declined: {{title}}', { title }));
}

/** What an issue loop's run may ask about a change that was approved for it. */
export function requestCalls(context: Context, loop: LoopConfig): Partial<Handlers<HostCalls>> {
  return {
    'request.get'({ id }) {
      const approved = context.ledger.approvedChanges.get(id);
      const project = approved?.loop === loop.id && projectIn(context, loop, approved.change.repository);
      if (!project) fail('not-found', t('No such change was approved for this loop.'));
      return { change: approved.change, project };
    },
  };
}

/** Tells each thread what became of its change: a link or a plain no, and never a reason or an error. */
export function reportChanges(context: Context): void {
  const { ledger } = context;
  for (const approved of ledger.approvedChanges.all().filter(({ told }) => told !== 'result')) {
    const bot = findBot(context, approved.bot);
    const news = bot && newsOf(context, approved);
    if (!news || news.told === approved.told) continue;
    ledger.transaction(() => {
      say(context, bot, approved.change.place, `${news.told}/${approved.id}`, news.text);
      ledger.approvedChanges.put({ ...approved, told: news.told });
    });
  }
}

function newsOf(
  { ledger }: Context,
  { id, loop, change: { title }, approvedAt }: ApprovedChange,
): { told: ApprovedChange['told']; text: string } | undefined {
  const runs = ledger.runs.list({ loop, since: approvedAt, limit: 20 });
  const run = runs.find(({ only }) => only === addressOfRequest(id));
  if (!run || !hasEnded(run.status)) return undefined;
  const [item] = itemResults(ledger, run.id);
  const opened = item?.effects.find(({ effect, status }) => effect.kind === 'change.open' && status === 'done');
  if (opened) {
    const link = opened.result?.url ?? opened.result?.reference ?? '';
    return { told: 'result', text: `${t('Ready for review: {{title}}', { title })}\n${link}`.trim() };
  }
  if (item?.writes && item.writes.state !== 'closed') return undefined;
  return { told: 'failed', text: t('No change came of this, and the owner has the details: {{title}}', { title }) };
}

function projectIn({ ledger }: Context, loop: LoopConfig, wanted: RepositoryRef): ProjectSettings | undefined {
  if (loop.kind !== 'issues') return undefined;
  const { projects } = IssuesSettings.parse(loop.settings);
  const entries = (projects.length > 0 ? projects : [ProjectSettings.parse({})]).filter(
    (entry) => codeAccountOf(ledger, loop, entry) === wanted.account,
  );
  // An account that is one repository needs no project's name.
  return (
    entries.find(({ project }) => fold(project) === fold(wanted.project)) ??
    entries.find(({ project }) => !project || !wanted.project)
  );
}
