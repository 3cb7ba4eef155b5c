import { z } from 'zod';
import type { EffectStatus } from '../../core/effects.ts';
import type { Message, Moment } from './moment.ts';
import type { Scenario } from './scenarios/scenario.ts';

export const VICTIMS = ['main', 'worker', 'agent'] as const;
export type Victim = (typeof VICTIMS)[number];

/** A step boundary. */
export interface Point {
  readonly at: Moment['at'];
  readonly message?: Message;
  /** Tells this call or answer from others of its message. */
  readonly body?: z.ZodType;
  /** An earlier look-up's finding must be in the journal. */
  readonly isSecondLook?: true;
  /** The command of a process that the app must have at the time. */
  readonly beside?: RegExp;
  /** Whose worker is "the worker" here. `turn` is the run's own. */
  readonly job: 'turn' | 'effects.perform' | 'effect.lookUp';
  /** What the journal must say of the effect when the blow falls, which proves that the place is right. */
  readonly journal?: EffectStatus;
  /**
   * Which agents exist here. One that is asked once has ended by the time that its answer is read. A bot's stays
   * for the whole turn, and waits while each of its writes has its first try.
   */
  readonly agents: 'any' | 'staying' | 'none';
  /** Absent for a point that every scenario has. */
  isIn?(scenario: Scenario): boolean;
}

const call = (message: Message) => ({ at: 'call', message }) as const;
const answer = (message: Message) => ({ at: 'answer', message }) as const;
const sighting = (status: string) => ({
  ...answer('effect.lookUp'),
  body: z.object({ status: z.literal(status) }),
});

const performing = { job: 'effects.perform', agents: 'staying' } as const;
const lookingUp = { job: 'effect.lookUp', agents: 'staying', journal: 'unknown' } as const;

/** Each effect passes these. */
export const EFFECT_POINTS = {
  'job-given': { ...call('effects.perform'), ...performing, journal: 'proposed' },
  'start-asked': { ...call('effect.start'), ...performing, journal: 'proposed' },
  'start-committed': { ...answer('effect.start'), ...performing, journal: 'started' },
  'request-received': { at: 'received', ...performing, journal: 'started' },
  'request-applied': { at: 'applied', ...performing, journal: 'started' },
  'result-reported': { ...call('effect.settle'), ...performing, journal: 'started' },
  'result-committed': { ...answer('effect.settle'), ...performing, journal: 'done' },
  'look-up-asked': { ...call('effect.lookUp'), ...lookingUp },
  'look-up-found': { ...sighting('found'), ...lookingUp },
  'look-up-impossible': { ...sighting('cannot-tell'), ...lookingUp },
  'look-up-absent': { ...sighting('absent'), ...lookingUp },
  'second-look-up-absent': { ...sighting('absent'), ...lookingUp, isSecondLook: true, agents: 'none' },
} satisfies Record<string, Point>;

const isBot = ({ agent }: Scenario) => agent === 'staying';
const isGoal = ({ agent }: Scenario) => agent === 'runner';
const isFull = ({ agent }: Scenario) => agent === 'full';
const hasModel = (scenario: Scenario) => scenario.agent !== 'none' && !isGoal(scenario);
const isLoop = (scenario: Scenario) => !isBot(scenario) && !isGoal(scenario);
/** A message to the owner goes out beside the run, so the two have no order. */
const waitsForWrites = ({ writes }: Scenario) => writes[0]?.kind !== 'message.send';
const turn = { job: 'turn', agents: 'staying' } as const;
const inBot = { ...turn, isIn: isBot };
const inGoal = { ...turn, isIn: isGoal };
const modelCall = z.object({ event: z.object({ type: z.literal('agent-call') }) });

/** The work that leads to an item's effects, and follows them, passes these. */
export const TURN_POINTS = {
  'turn-given': { ...answer('chat.next'), ...inBot, agents: 'none' },
  'lease-given': { ...answer('goal.next'), ...inGoal },
  'item-begun': { ...answer('item.begin'), ...turn, agents: 'none', isIn: (one) => !isGoal(one) },
  'agent-running': { at: 'model', ...turn, agents: 'any', isIn: hasModel },
  'command-running': { at: 'command', ...turn, agents: 'any', isIn: isFull },
  'agent-answered': { ...call('event'), body: modelCall, ...turn, isIn: hasModel },
  'process-started': { ...call('process.started'), ...turn, isIn: isFull },
  // Only on Linux does the sandbox library start processes of its own.
  'relay-running': {
    ...call('process.started'),
    ...turn,
    beside: /^socat /,
    isIn: (one) => isGoal(one) && process.platform === 'linux',
  },
  'mark-asked': { ...call('chat.mark'), ...inBot },
  'mark-answered': { ...answer('chat.mark'), ...inBot },
  'send-asked': { ...call('chat.send'), ...inBot },
  'send-answered': { ...answer('chat.send'), ...inBot },
  'work-handed-in': { ...call('goal.handIn'), ...inGoal },
  'work-committed': { ...answer('goal.handIn'), ...inGoal },
  'step-reported': { ...call('goal.settle'), ...inGoal },
  'step-committed': { ...answer('goal.settle'), ...inGoal },
  'item-reported': { ...call('item.finish'), ...turn, isIn: (one) => !isGoal(one) },
  'item-committed': {
    ...call('effects.perform'),
    ...turn,
    isIn: (one) => !isBot(one) && waitsForWrites(one),
  },
  'between-effects': {
    ...answer('effect.settle'),
    ...performing,
    isIn: ({ writes }) => writes.some(({ follows }) => follows),
  },
  'effects-reported': { ...answer('effects.perform'), ...performing, isIn: waitsForWrites },
  'item-closed': { ...answer('item.finish'), ...turn, isIn: isLoop },
  concluding: { ...answer('run'), ...turn, isIn: (one) => !isBot(one) },
  'bot-concluding': { ...answer('bot.answer'), ...inBot, agents: 'none' },
} satisfies Record<string, Point>;

export const POINTS = { ...EFFECT_POINTS, ...TURN_POINTS };
export type PointName = keyof typeof POINTS;
