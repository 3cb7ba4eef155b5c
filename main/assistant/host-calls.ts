import { z } from 'zod';
import type { AgentName } from '../../core/agents.ts';
import { ASSISTANT_FIGURES } from '../../core/api/assistant.ts';
import { MINUTE } from '../../core/basics.ts';
import { t } from '../../core/i18n/index.ts';
import { fail } from '../../core/problem.ts';
import type { Handlers } from '../../core/protocol/rpc.ts';
import type { HostCalls } from '../../core/protocol/worker.ts';
import { clip, stripControls } from '../../core/text/plain.ts';
import { redact } from '../../core/text/secrets.ts';
import { agentSetup } from '../agents/setup.ts';
import { recordCall } from '../agents/usage.ts';
import type { Context } from '../context.ts';
import { ledgerCalls } from '../ledger-views.ts';
import type { ExchangeRow } from '../ledger/conversations.ts';
import { turnOf } from './history.ts';
import { offerableKinds } from './new-loop.ts';
import { propose } from './propose.ts';
import { changeExchange, underWay } from './record.ts';

// The refusals here are for the agent, so they are in English whatever the owner's language.

const IDLE_LIMIT = 3 * MINUTE;
const MOST_TOOL_CALLS = 40;
const LONGEST_ANSWER = 20_000;

/** One worker's part in a conversation. */
export interface Talk {
  readonly conversation: string;
  readonly agent: AgentName;
  /** Aborts when the worker is told to stop, or is gone. */
  readonly signal: AbortSignal;
  /** The latest that it was given, with the messages that it has taken, oldest first. */
  turn?: { readonly exchanges: string[]; calls: number };
}

const WithId = z.object({ id: z.string() }).transform(({ id }) => [id]);
const WithRun = z.object({ run: z.string().optional() }).transform(({ run }) => (run ? [run] : []));

/** Where each view names runs. An id that merely appears in someone's text is not among them. */
const RUNS_IN: Readonly<Record<string, z.ZodType<string[][]>>> = {
  list_runs: z.array(WithId),
  show_run: WithId.transform((ids) => [ids]),
  list_review: z.array(WithRun),
};

/** This is the boundary. Whatever its agent obeys, a worker can read the views, speak and make cards. */
export function talkCalls(context: Context, talk: Talk): Partial<Handlers<HostCalls>> {
  const { ledger, vault, changes } = context;
  const read = ledgerCalls(context)['ledger.read'] ?? fail('internal', 'The ledger has no views.');
  const taken = (): ExchangeRow[] =>
    talk.turn?.exchanges.flatMap((id) => ledger.exchanges.get(id) ?? []) ?? [];
  const latest = (): ExchangeRow | undefined => taken().at(-1);
  const waiting = (): ExchangeRow | undefined =>
    underWay(context, talk.conversation).find(({ state }) => state === 'queued');

  function admitTool(): ExchangeRow {
    const exchange = latest();
    if (!talk.turn || exchange?.state !== 'answering') fail('refused', 'The turn is over.');
    if (++talk.turn.calls > MOST_TOOL_CALLS)
      fail('refused', 'You have looked enough for one turn. Answer with what you have.');
    return exchange;
  }

  return {
    'agent.setup': () => agentSetup(context, talk.agent),
    async 'assistant.next'() {
      const exchange = await nextExchange(context, talk);
      return exchange && turnOf(context, exchange);
    },
    async 'assistant.more'() {
      const { turn } = talk;
      while (talk.turn === turn && latest()?.state === 'answering' && isChosen(context, talk)) {
        const exchange = waiting();
        if (exchange) return turnOf(context, exchange);
        await changes.next();
      }
      return undefined;
    },
    'assistant.joined'({ id }) {
      const last = latest();
      if (last?.state !== 'answering' || waiting()?.id !== id) return;
      talk.turn?.exchanges.push(id);
      changeExchange(context, last.id, { isJoined: true });
      changeExchange(context, id, { state: 'answering', answer: last.answer, shown: last.shown });
    },
    async 'ledger.read'(query) {
      admitTool();
      const json = await read(query);
      const runs = RUNS_IN[query.view]?.parse(JSON.parse(json)).flat() ?? [];
      for (const { id, shown } of taken())
        changeExchange(context, id, { shown: [...new Set([...shown, ...runs])] });
      return json;
    },
    'assistant.kinds'() {
      admitTool();
      return JSON.stringify(offerableKinds());
    },
    'assistant.propose': (wish) => propose(context, admitTool(), wish),
    'assistant.say'({ text, isFinal }) {
      if (!talk.turn) return;
      const answer = clip(redact(stripControls(text), vault.known()), LONGEST_ANSWER).trim();
      const isSilent = isFinal && !answer && !hasCards(context, talk);
      if (isSilent) fail('bad-answer', t('The agent gave no answer.'));
      for (const id of talk.turn.exchanges)
        changeExchange(context, id, { answer, state: isFinal ? 'answered' : 'answering' });
    },
    'assistant.used'(call) {
      recordCall(context, ASSISTANT_FIGURES, call);
      // A turn that was stopped has cost something too.
      const exchange = latest();
      if (exchange) ledger.exchanges.put({ ...exchange, usage: call.usage ?? undefined });
      changes.announce('assistant', 'runs');
    },
  };
}

function hasCards({ ledger }: Context, { conversation, turn }: Talk): boolean {
  return ledger.offers.of(conversation).some(({ exchange }) => turn?.exchanges.includes(exchange));
}

/** Once the owner has chosen another agent, this one is given no further message. */
function isChosen({ ledger }: Context, { conversation, agent }: Talk): boolean {
  return (ledger.conversations.get(conversation)?.agent ?? agent) === agent;
}

/** The agent idles for a follow-up only while it is the one chosen and no other conversation is at work. */
async function nextExchange(context: Context, talk: Talk): Promise<ExchangeRow | undefined> {
  const { ledger, clock, changes, live } = context;
  const timeUp = Promise.withResolvers<'time up'>();
  const cancel = clock.after(IDLE_LIMIT, () => timeUp.resolve('time up'));
  talk.signal.addEventListener('abort', cancel);
  try {
    while (!live.quitting && !talk.signal.aborted && isChosen(context, talk)) {
      const open = ledger.exchanges.open();
      const exchange = open.find(({ conversation }) => conversation === talk.conversation);
      if (exchange) {
        talk.turn = { exchanges: [exchange.id], calls: 0 };
        changeExchange(context, exchange.id, { state: 'answering' });
        return exchange;
      }
      if (open.length > 0 || (await Promise.race([changes.next(), timeUp.promise])) === 'time up') break;
    }
    return undefined;
  } finally {
    cancel();
    talk.signal.removeEventListener('abort', cancel);
  }
}
