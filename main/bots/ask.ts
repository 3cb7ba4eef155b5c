import { isDeepStrictEqual } from 'node:util';
import type { z } from 'zod';
import type { AskedChange } from '../../core/bots/requests.ts';
import { series, t } from '../../core/i18n/index.ts';
import { fail } from '../../core/problem.ts';
import type { HostCalls } from '../../core/protocol/worker.ts';
import { oneLine, stripControls } from '../../core/text/plain.ts';
import { redact } from '../../core/text/secrets.ts';
import type { Context } from '../context.ts';
import { keyOf } from '../effects/door.ts';
import { hasRoomForRequest, putRequest } from './cards.ts';
import { botOfTurn, threadOf, type BotTurn } from './turn.ts';

type Wish = z.output<HostCalls['chat.request']['input']>;

/** Whoever asks, the owner included, a change is only a card until the owner approves its exact words. */
export function askForChange(
  context: Context,
  turn: BotTurn,
  { repository, project, title, details }: Wish,
): string {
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
    project,
    title: oneLine(clean(title)),
    details: clean(details),
    askedBy: oneLine(series([...new Set([wake.person.name, ...others.map(({ sender }) => sender.name)])])),
    place: conversation.place,
    url: item.url,
  };
  const values = { name: change.askedBy, project: project.path };
  putRequest(context, bot, {
    id,
    title: change.title,
    reason: `${t('{{name}} asked for this change to {{project}}.', values)}\n\n${change.details}`,
    bot: { type: 'change', ...change },
  });
  return 'The owner has been asked. Nothing changes unless they approve, and the thread will be told the result.';
}
