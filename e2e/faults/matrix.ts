import { POINTS, TURN_POINTS, VICTIMS, type Point, type PointName, type Victim } from './points.ts';
import { SCENARIOS } from './scenarios/index.ts';
import type { Scenario, Write } from './scenarios/scenario.ts';

/** One SIGKILL, and the recovery from it. */
export interface Case {
  readonly name: string;
  readonly victim: Victim;
  readonly point: PointName;
  /** Absent at a point of the turn. */
  readonly write?: Write;
}

/**
 * One item, which suffers these cases in order. The recovery from each must reach the point of the next, and
 * what one doubles or loses is still so at the end, so sharing the item hides nothing.
 */
export interface Trial {
  readonly scenario: Scenario;
  readonly cases: readonly Case[];
}

type Route = readonly PointName[];

// A run resumes three times and a write may be lost three times, so no route asks for more.
// A run ends, rather than wait for a second look-up.
const WITH_LOOK_UP: readonly Route[] = [
  ['job-given', 'start-committed', 'look-up-asked', 'result-committed'],
  ['start-asked', 'request-received', 'look-up-absent', 'second-look-up-absent', 'result-reported'],
  ['request-applied', 'look-up-found'],
];
/** Here the first doubt is the effect's end. */
const WITHOUT_LOOK_UP: readonly Route[] = [
  ['job-given', 'start-asked', 'result-committed'],
  ['start-committed', 'look-up-asked'],
  ['request-received', 'look-up-impossible'],
  ['request-applied'],
  ['result-reported'],
];
/** For the first of an effect's two requests, after which it is half written. */
const HALF_WRITTEN: Route = ['request-received', 'request-applied'];

/** Each scenario passes those that it has. */
const OF_THE_TURN: readonly Route[] = [
  ['item-begun', 'agent-running', 'item-committed', 'send-answered'],
  ['agent-answered', 'item-reported', 'item-closed', 'bot-concluding'],
  ['between-effects'],
  ['effects-reported', 'concluding'],
  ['turn-given', 'mark-asked', 'mark-answered'],
  ['send-asked'],
  ['process-started', 'command-running', 'relay-running'],
  ['lease-given', 'work-handed-in', 'work-committed'],
  ['step-reported', 'step-committed'],
];

export function allTrials(): Trial[] {
  return SCENARIOS.flatMap((scenario) =>
    VICTIMS.flatMap((victim) => {
      const routes = [...turnRoutes(scenario, victim), ...effectRoutes(scenario, victim)];
      const chains = victim === 'agent' ? routes.flatMap((route) => forAgent(scenario, route)) : routes;
      return chains.filter((cases) => cases.length > 0).map((cases) => ({ scenario, cases }));
    }),
  );
}

export function namesIn(trials: readonly Trial[]): string[] {
  return [...new Set(trials.flatMap(({ cases }) => cases.map(({ name }) => name)))];
}

/** The trials that hold a case with this in its name, each as far as its last such case. */
export function trialsNamed(part: string): Trial[] {
  const trials = allTrials().map(({ scenario, cases }) => ({
    scenario,
    cases: cases.slice(0, cases.findLastIndex(({ name }) => name.includes(part)) + 1),
  }));
  return trials.filter(({ cases }) => cases.length > 0);
}

function turnRoutes(scenario: Scenario, victim: Victim): Case[][] {
  if (scenario.isApproved) return [];
  const points: Partial<Record<PointName, Point>> = TURN_POINTS;
  return OF_THE_TURN.map((route) =>
    route
      .filter((point) => points[point]?.isIn?.(scenario) ?? true)
      .map((point) => ({ name: `${scenario.name}/${point}/${victim}`, victim, point })),
  );
}

function effectRoutes({ writes, isApproved }: Scenario, victim: Victim): Case[][] {
  return writes
    .filter(({ isBystander }) => !isBystander)
    .flatMap((write) => {
      // One job performs all of an item's effects, so only the first is given with it.
      const isGiven = (point: PointName) => point !== 'job-given' || !write.follows;
      const name = isApproved ? `${write.name}:approved` : write.name;
      return routesOf(write).map((route) =>
        route.filter(isGiven).map((point) => ({ name: `${name}/${point}/${victim}`, victim, point, write })),
      );
    });
}

function routesOf({ name, kind, hasNoLookUp }: Write): readonly Route[] {
  if (name !== kind) return [HALF_WRITTEN];
  return hasNoLookUp ? WITHOUT_LOOK_UP : WITH_LOOK_UP;
}

/** An item has one agent, so each case needs its own. A look-up needs the worker to have died first. */
function forAgent({ agent }: Scenario, route: readonly Case[]): Case[][] {
  const hasAgent = ({ agents }: Point) => agents === 'any' || (agents === 'staying' && agent === 'staying');
  return route.flatMap((one, at) => {
    if (!hasAgent(POINTS[one.point])) return [];
    const before = route[at - 1];
    if (!before || POINTS[one.point].job !== 'effect.lookUp') return [[one]];
    return [[{ ...before, victim: 'worker', name: before.name.replace(/agent$/, 'worker') }, one]];
  });
}
