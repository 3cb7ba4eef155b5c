import type { z } from 'zod';
import type { ClientApi } from './api.ts';

export interface Means {
  readonly api: ClientApi;
  /** The name that the MCP client gave for itself. */
  readonly client: string;
}

export interface Tool<Input extends z.ZodObject = z.ZodObject> {
  readonly description: string;
  readonly input: Input;
  readonly readsOnly?: boolean;
  run(input: z.output<Input>, means: Means): Promise<string>;
  /** What to do when it takes long, if that is not to call it again. */
  meanwhile?(input: z.output<Input>): string;
}

export function tool<Input extends z.ZodObject>(definition: Tool<Input>): Tool {
  return definition;
}
