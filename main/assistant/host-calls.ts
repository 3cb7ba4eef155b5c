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
import { changeExchange } from './record.ts';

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
  /** The latest that it was given. */
  turn?: { readonly exchange: string; calls: number };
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
  const latest = (): ExchangeRow | undefined => talk.turn && ledger.exchanges.get(talk.turn.exchange);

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
    async 'ledger.read'(query) {
      const { id } = admitTool();
      const json = await read(query);
      const runs = RUNS_IN[query.view]?.parse(JSON.parse(json)).flat() ?? [];
      changeExchange(context, id, { shown: [...new Set([...(latest()?.shown ?? []), ...runs])] });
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
      const isSilent = isFinal && !answer && !hasCards(context, talk.conversation, talk.turn.exchange);
      if (isSilent) fail('bad-answer', t('The agent gave no answer.'));
      changeExchange(context, talk.turn.exchange, { answer, state: isFinal ? 'answered' : 'answering' });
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

function hasCards({ ledger }: Context, conversation: string, id: string): boolean {
  return ledger.offers.of(conversation).some(({ exchange }) => exchange === id);
}

/** The agent idles for a follow-up only while it is the one chosen and no other conversation is at work. */
async function nextExchange(context: Context, talk: Talk): Promise<ExchangeRow | undefined> {
  const { ledger, clock, changes, live } = context;
  const timeUp = Promise.withResolvers<'time up'>();
  const cancel = clock.after(IDLE_LIMIT, () => timeUp.resolve('time up'));
  talk.signal.addEventListener('abort', cancel);
  try {
    while (!live.quitting && !talk.signal.aborted) {
      if ((ledger.conversations.get(talk.conversation)?.agent ?? talk.agent) !== talk.agent) break;
      const open = ledger.exchanges.open();
      const exchange = open.find(({ conversation }) => conversation === talk.conversation);
      if (exchange) {
        talk.turn = { exchange: exchange.id, calls: 0 };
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
