import type { Command } from 'commander';
import { troubleSentence, type ChangeList, type Offer } from '../../core/loops/follow-up.ts';
import { oneLine } from '../../core/text/plain.ts';
import { noWaitOption, wholeNumber } from '../arguments.ts';
import type { Session } from '../session.ts';
import { paragraphs, table } from '../text/layout.ts';
import { followOrLeave } from './runs.ts';

const COMMANDS: Readonly<Record<Offer, string>> = { repair: 'repair', rounds: 'continue' };

export function addChangeCommands(program: Command, session: Session): void {
  const { api, report } = session;
  const changes = program.command('changes').description('follow the merge requests that a loop opened');

  changes
    .command('list <loop>')
    .description('show them, open ones first, and the merge rate')
    .option('--limit <count>', 'how many', wholeNumber(500), 30)
    .action(async (loop: string, { limit }: { limit: number }) => {
      const list = await api('change.list', { loop, limit });
      report(list, list.changes.length > 0 ? listText(list) : 'It has opened no merge request yet.');
    });

  changes
    .command('check <loop>')
    .description('look at the open ones now, and follow up if one needs it')
    .addOption(noWaitOption())
    .action(async (loop: string, { wait }: { wait: boolean }) => {
      const { run } = await api('change.check', { loop });
      if (run) await followOrLeave(run, wait, session);
      else report({ items: [] }, 'Nothing new.');
    });

  const allowing = (offer: Offer, description: string) =>
    changes
      .command(`${COMMANDS[offer]} <loop> <change>`)
      .description(description)
      .addOption(noWaitOption())
      .action(async (loop: string, change: string, { wait }: { wait: boolean }) =>
        followOrLeave(await api('change.allow', { loop, change, offer }), wait, session),
      );
  allowing('repair', 'allow one attempt to repair a red pipeline or a conflict');
  allowing('rounds', 'allow three more rounds of comments');
}

function listText({ changes, open, merged, closed, mergeRate }: ChangeList): string {
  const rows = changes.map((change) => [
    change.reference,
    change.state,
    `${change.rounds}`,
    oneLine(change.title),
    change.problem?.message ?? troubleSentence(change),
    change.offers.map((offer) => COMMANDS[offer]).join(', '),
  ]);
  const rate = mergeRate === null ? 'none yet' : `${Math.round(mergeRate * 100)}%`;
  return paragraphs(
    `Merge rate: ${rate} (${merged} merged, ${closed} closed, ${open} open)`,
    table(['change', 'state', 'rounds', 'title', 'trouble', 'you may'], rows),
  );
}
