import type { z } from 'zod';
import type { Problem } from '../../core/problem.ts';
import { unconfirmed, unexpectedAnswer } from './problems.ts';
import type { Transport } from './transport.ts';

/** Gives what a call answers, if it has the shape that is expected. */
export interface Answers {
  read<Shape extends z.ZodType>(shape: Shape, call: Promise<unknown>): Promise<z.output<Shape>>;
  /** An answer of the wrong shape leaves a write unconfirmed, not failed. */
  write<Shape extends z.ZodType>(shape: Shape, call: Promise<unknown>): Promise<z.output<Shape>>;
}

export function answersFrom(transport: Transport, host: string): Answers {
  const parseOr =
    (problemAt: (host: string) => Problem): Answers['read'] =>
    async (shape, call) => {
      const parsed = shape.safeParse(await call);
      if (parsed.success) return parsed.data;
      throw transport.error(problemAt(host));
    };
  return { read: parseOr(unexpectedAnswer), write: parseOr(unconfirmed) };
}
