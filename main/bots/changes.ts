import { instant } from '../../core/basics.ts';
import type { AskedChange } from '../../core/bots/requests.ts';
import { t } from '../../core/i18n/index.ts';
import type { LoopConfig } from '../../core/loop-config.ts';
import { hasEnded } from '../../core/runs.ts';
import { IssuesSettings } from '../../workers/loops/issues/manifest.ts';
import type { Context } from '../context.ts';
import type { ApprovedChange } from '../ledger/bots.ts';
import { titleOf } from '../loops/kinds.ts';
import { itemResults } from '../runs/result.ts';
import { requestWork } from '../runs/work-request.ts';
import { findBot, onlyCodeAccount, type Bot } from './bot.ts';
import { say } from './say.ts';

/** Hands the change to the issue loop that works its project, with that loop's checks, reviewer and holds. */
export function startChange(context: Context, bot: Bot, id: string, change: AskedChange): string {
  const { repository, project, title, details, askedBy, url } = change;
  const { account } = repository;
  // An account that is one repository needs no name for it. Where either side gives none, the account decides.
  const loop = context.loops
    .all()
    .find((one) => fixesOnly(context, one, account) && (!repository.project || namesNoProject(one)));
  const request = {
    key: keyOfChange(id),
    project: loop ? { path: '' } : project,
    title,
    text: `${details}\n\n(${askedBy})`,
    origin: { reference: t('a request in chat'), url },
  };
  const run = requestWork(context, request, { account, loop: loop?.id });
  const approvedAt = instant(context.clock.now());
  context.ledger.approvedChanges.put({
    id,
    bot: bot.id,
    change,
    loop: run.loop,
    approvedAt,
    told: 'nothing',
  });
  say(context, bot, change.place, `approved/${id}`, t('Approved, and under way: {{title}}', { title }));
  return t('{{loop}} is working on it.', { loop: titleOf(context.loops.named(run.loop)) });
}

export function declineChange(context: Context, bot: Bot, id: string, { place, title }: AskedChange): void {
  say(context, bot, place, `declined/${id}`, t('The owner declined: {{title}}', { title }));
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
  const run = runs.find(({ only }) => only === keyOfChange(id));
  if (!run || !hasEnded(run.status)) return undefined;
  const [item] = itemResults(ledger, run.id);
  const opened = item?.effects.find(
    ({ effect, status }) => effect.kind === 'change.open' && status === 'done',
  );
  if (opened) {
    const link = opened.result?.url ?? opened.result?.reference ?? '';
    return { told: 'result', text: `${t('Ready for review: {{title}}', { title })}\n${link}`.trim() };
  }
  if (item?.writes && item.writes.state !== 'closed') return undefined;
  return {
    told: 'failed',
    text: t('No change came of this, and the owner has the details: {{title}}', { title }),
  };
}

function keyOfChange(id: string): string {
  return `chat/${id}`;
}

function namesNoProject({ settings }: LoopConfig): boolean {
  return IssuesSettings.parse(settings).projects.every(({ project, repository }) => !project && !repository);
}

function fixesOnly({ ledger }: Context, loop: LoopConfig, account: string): boolean {
  return loop.kind === 'issues' && onlyCodeAccount(ledger, loop) === account;
}
