import { SECOND } from '../../core/basics.ts';
import { t } from '../../core/i18n/index.ts';
import { type Problem, toProblem } from '../../core/problem.ts';
import type { Session, SessionEvent, Settlement } from './session.ts';

/** A running agent, as the bookkeeping sees it. It may fail or fall silent at any point. */
export interface Partner {
  /** One turn at a time. It rejects with the problem of a turn that failed. */
  turn(text: string, say: (text: string) => void): Promise<void>;
  /** Whether the turn under way took the text. If not, the agent has not seen it. */
  readonly steer?: ((text: string) => Promise<boolean>) | undefined;
  /** Asks for the turn under way to end. */
  interrupt(): void;
  /** Resolves once the processes are gone. */
  close(): Promise<void>;
  /** Resolves if the agent goes away, or can no longer be trusted. */
  readonly lost: Promise<Problem>;
}

interface Terms {
  readonly turnTimeoutMs: number;
  readonly timeout: Problem;
  /** Starts a timer, and returns the function that cancels it. */
  after(milliseconds: number, action: () => void): () => void;
  onEvent(event: SessionEvent): void;
}

interface Message {
  readonly text: string;
  readonly onJoin: (() => void) | undefined;
  readonly settled: Promise<Settlement>;
  readonly resolve: (settlement: Settlement) => void;
}

interface Turn {
  /** The ids of the messages that it took. */
  readonly took: string[];
  text: string;
  /** An offer of a further message that the agent has not yet answered. */
  offer?: Promise<void> | undefined;
  isClosed: boolean;
  /** Set once Loop X has asked for it to end. It counts, however the turn then ends. */
  verdict?: Settlement;
  readonly timers: (() => void)[];
  readonly over: PromiseWithResolvers<void>;
}

export const LONGEST_MESSAGE = 1_000_000;
const LONGEST_ANSWER = 1_000_000;
/** An agent that takes longer to end an interrupted turn is stopped. */
const TIME_TO_YIELD = 10 * SECOND;
const INTERRUPTED: Settlement = { status: 'interrupted' };

/** The one place where messages settle. A message leaves `unsettled` as it does, so it cannot do so twice. */
export function converse(partner: Partner, terms: Terms): Session {
  const unsettled = new Map<string, Message>();
  let queue: string[] = [];
  let turn: Turn | undefined;
  let ending: { readonly settlement: Settlement; readonly done: Promise<void> } | undefined;

  function emit(event: SessionEvent): void {
    try {
      terms.onEvent(event);
    } catch (error) {
      void end(toProblem(error));
    }
  }

  function settle(ids: readonly string[], settlement: Settlement): void {
    for (const id of ids) {
      const message = unsettled.get(id);
      if (!message) continue;
      unsettled.delete(id);
      emit({ type: 'settled', message: id, settlement });
      message.resolve(settlement);
    }
  }

  function advance(): void {
    const [id] = queue;
    const message = id === undefined ? undefined : unsettled.get(id);
    if (id === undefined || !message || ending) return;
    if (!turn) {
      queue = queue.slice(1);
      if (message.onJoin) settle([id], INTERRUPTED);
      else {
        turn = { took: [id], text: '', isClosed: false, timers: [], over: Promise.withResolvers() };
        void run(turn, message.text);
      }
      return advance();
    }
    if (partner.steer && !turn.isClosed && !turn.offer)
      turn.offer = offer(turn, id, partner.steer(message.text));
  }

  /** The message stays at the head of the queue until the agent has taken it. */
  async function offer(current: Turn, id: string, answer: Promise<boolean>): Promise<void> {
    const isTaken = await answer.catch(() => false);
    current.offer = undefined;
    // An interruption may have dropped it meanwhile.
    if (!isTaken || queue[0] !== id) return void (current.isClosed = true);
    queue = queue.slice(1);
    current.took.push(id);
    unsettled.get(id)?.onJoin?.();
    advance();
  }

  async function run(current: Turn, text: string): Promise<void> {
    const timedOut = () => cutShort(current, { status: 'failed', problem: terms.timeout });
    current.timers.push(terms.after(terms.turnTimeoutMs, timedOut));
    const problem = await partner.turn(text, (more) => say(current, more)).then(() => undefined, toProblem);
    current.isClosed = true;
    await current.offer;
    if (ending) return;
    release(current);
    settle(
      current.took,
      current.verdict ??
        (problem ? { status: 'failed', problem } : { status: 'answered', text: current.text }),
    );
    advance();
  }

  function say(current: Turn, text: string): void {
    if (turn !== current || current.verdict || ending || !text) return;
    if (current.text.length + text.length > LONGEST_ANSWER) {
      return cutShort(current, failure('bad-answer', t('The agent’s answer is too long.')));
    }
    current.text += text;
    emit({ type: 'text', text });
  }

  function cutShort(current: Turn, verdict: Settlement): void {
    if (current.verdict || ending) return;
    current.verdict = verdict;
    current.isClosed = true;
    current.timers.push(terms.after(TIME_TO_YIELD, () => void end(terms.timeout)));
    partner.interrupt();
  }

  function release(current: Turn): void {
    for (const cancel of current.timers) cancel();
    turn = undefined;
    current.over.resolve();
  }

  function end(problem?: Problem): Promise<void> {
    const settlement: Settlement = problem ? { status: 'failed', problem } : INTERRUPTED;
    // The turn's cost is reported as the agent closes, so nothing settles before that.
    const finish = (): void => {
      const last = turn;
      if (last) release(last);
      if (last?.verdict) settle(last.took, last.verdict);
      settle([...unsettled.keys()], settlement);
      emit({ type: 'ended', ...(problem && { problem }) });
    };
    ending ??= { settlement, done: partner.close().then(finish, finish) };
    return ending.done;
  }

  void partner.lost.then(end);
  return {
    send({ id, text, onJoin }) {
      const known = unsettled.get(id);
      if (known) return known.settled;
      if (ending) {
        const { settlement } = ending;
        return Promise.resolve(
          settlement.status === 'failed' ? settlement : failure('stopped', t('The conversation has ended.')),
        );
      }
      const { promise: settled, resolve } = Promise.withResolvers<Settlement>();
      unsettled.set(id, { text: text.toWellFormed(), onJoin, settled, resolve });
      if (!text.trim()) settle([id], failure('invalid', t('The message is empty.')));
      else if (text.length > LONGEST_MESSAGE) settle([id], failure('invalid', t('The message is too long.')));
      else queue = [...queue, id];
      advance();
      return settled;
    },
    async interrupt() {
      const [current, dropped] = [turn, queue];
      queue = [];
      if (current) cutShort(current, INTERRUPTED);
      if (!ending) settle(dropped, INTERRUPTED);
      await current?.over.promise;
    },
    stop: () => end(),
    snapshot() {
      const activity = turn ? 'working' : 'idle';
      return { state: ending ? 'ended' : activity, unsettled: [...unsettled.keys()], text: turn?.text ?? '' };
    },
  };
}

function failure(kind: Problem['kind'], message: string): Settlement {
  return { status: 'failed', problem: { kind, message } };
}
