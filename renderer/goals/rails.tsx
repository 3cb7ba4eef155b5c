import type { ReactNode } from 'react';
import type { GraphRow, Rail } from './layout.ts';

const ROW = 36;
const MIDDLE = ROW / 2;
const MARGIN = 22;
const WIDEST_LANE = 18;
const MOST_WIDTH = 126;

/** Where a lane runs. Many lanes move closer together, so that the titles keep their room. */
export function laneX(lane: number, lanes: number): number {
  return MARGIN + lane * Math.min(WIDEST_LANE, MOST_WIDTH / lanes);
}

interface Props {
  readonly row: GraphRow<{ id: string }>;
  readonly lanes: number;
  /** The todo whose rails stand out. */
  readonly lit: string | undefined;
  readonly isAboveLit: boolean;
}

/** One row's part of the graph. Its lines run on to the foot of the row, however far that is opened. */
export function Rails({ row, lanes, lit = '', isAboveLit }: Props): ReactNode {
  const { todo, arriving, leaving, above, below } = row;
  const node = laneX(row.lane, lanes);
  const x = (rail: Rail): number => laneX(rail.lane, lanes);
  const bend = (rail: Rail, edge: number): string => {
    const radius = Math.min(10, Math.abs(node - x(rail)));
    const [turn, level] = [
      MIDDLE + Math.sign(edge - MIDDLE) * radius,
      x(rail) + Math.sign(node - x(rail)) * radius,
    ];
    return `M${x(rail)} ${edge}V${turn}Q${x(rail)} ${MIDDLE} ${level} ${MIDDLE}H${node}`;
  };
  const touches = ({ from, to }: Rail): boolean => (isAboveLit ? to : from).includes(lit);

  return (
    <svg className="rails" width={laneX(lanes, lanes)} aria-hidden>
      {below.map((rail) => (
        <line
          key={rail.lane}
          data-lit={touches(rail) || undefined}
          x1={x(rail)}
          x2={x(rail)}
          y1={above.includes(rail) ? 0 : ROW}
          y2="100%"
        />
      ))}
      {arriving.map((rail) => (
        <path
          key={rail.lane}
          data-lit={todo.id === lit || rail.from.includes(lit) || undefined}
          d={bend(rail, 0)}
        />
      ))}
      {leaving.map((rail) => (
        <path
          key={rail.lane}
          data-lit={todo.id === lit || rail.to.includes(lit) || undefined}
          d={bend(rail, ROW)}
        />
      ))}
    </svg>
  );
}
