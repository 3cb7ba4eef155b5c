import { z } from 'zod';
import { t } from '../i18n/index.ts';
import { CALL_ROOM, requireRoom, tooBigMessage } from '../limits.ts';
import { fail, Problem, ProblemError, toProblem } from '../problem.ts';
import { clip } from '../text/plain.ts';

export interface Method {
  readonly input: z.ZodType;
  readonly output: z.ZodType;
}

/** Method names with their schemas: the whole contract between two processes. */
export type Table = Readonly<Record<string, Method>>;

export function method<Input extends z.ZodType, Output extends z.ZodType>(
  input: Input,
  output: Output,
): { input: Input; output: Output } {
  return { input, output };
}

export const Nothing = z.object({});
export const Done = z.void();

export type Handlers<T extends Table> = {
  readonly [Name in keyof T]: (
    input: z.output<T[Name]['input']>,
  ) => z.input<T[Name]['output']> | Promise<z.input<T[Name]['output']>>;
};

export type Caller<T extends Table> = <Name extends keyof T & string>(
  name: Name,
  input: z.input<T[Name]['input']>,
) => Promise<z.output<T[Name]['output']>>;

/** A problem travels as data, because errors lose their fields between processes. */
export const Reply = z.union([z.object({ problem: Problem }), z.object({ value: z.unknown().optional() })]);
export type Reply = z.infer<typeof Reply>;

/** Carries one call to the other side. Every transport has this shape. */
export type Dispatch = (name: string, input: unknown) => Promise<Reply>;

/** Serves a table. Input is measured and parsed before a handler sees it, and a method with no handler is refused. */
export function serve<T extends Table>(table: T, handlers: Partial<Handlers<T>>, room = CALL_ROOM): Dispatch {
  return async (name, input) => {
    try {
      const schema = Object.hasOwn(table, name) ? table[name]?.input : undefined;
      const handler: unknown = handlers[name];
      if (!schema || typeof handler !== 'function') {
        fail('refused', t('There is no method named {{name}} here.', { name: clip(name, 100) }));
      }
      requireRoom(input, room);
      const value: unknown = await handler(parseInput(schema, input));
      return { value };
    } catch (error) {
      return { problem: toProblem(error) };
    }
  };
}

/** The typed side of a transport. It parses each answer, and throws a problem that was sent back. */
export function caller<T extends Table>(table: T, dispatch: Dispatch): Caller<T> {
  return async <Name extends keyof T & string>(name: Name, input: unknown) => {
    const reply = await dispatch(name, input);
    if ('problem' in reply) throw new ProblemError(reply.problem);
    const { output }: T[Name] = table[name];
    return z.parse<T[Name]['output']>(output, reply.value);
  };
}

/** Parses what a person supplied, or fails naming the first wrong place below `at`. */
export function parseInput<Schema extends z.ZodType>(
  schema: Schema,
  input: unknown,
  at = '',
): z.output<Schema> {
  const result = schema.safeParse(input, { error: tooBigMessage });
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  const path = [at, ...(issue?.path ?? []).map(String)].filter(Boolean).join('.');
  return fail('invalid', issue?.message ?? result.error.message, path ? { path } : {});
}
