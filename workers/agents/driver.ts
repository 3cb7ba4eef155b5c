import type { AgentName, AgentNeeds, AgentSearch, AgentStep, Usage, UsageWindow } from '../../core/agents.ts';
import type { Environment } from '../../core/basics.ts';
import type { ProcessContext } from '../process/context.ts';
import type { AgentTask } from './task.ts';

/** An installed CLI, with all that is needed to start it. */
export interface Cli<Kind extends Driver = Driver> {
  readonly context: ProcessContext;
  readonly driver: Kind;
  readonly path: string;
  readonly version: string;
  readonly model: string | undefined;
  readonly needs: AgentNeeds;
  /** The CLI's own environment. Commands that the agent runs get their confinement's instead. */
  readonly env: Environment;
  /** The part of it that the owner set, which may hold a key. */
  readonly ownerEnv: Environment;
}

/** One start of a CLI. */
export interface Question extends Pick<AgentTask<unknown>, 'access' | 'instructions' | 'prompt' | 'images'> {
  /** The answer's JSON Schema. */
  readonly schema: object;
}

export interface Launch {
  readonly args: readonly string[];
  /** Added to the CLI's own environment. */
  readonly env: Environment;
  readonly input: string;
}

export type Failure =
  | { readonly kind: 'usage-limit'; readonly resetsAt: number | undefined }
  | { readonly kind: 'signed-out' | 'unwanted-key' | 'unreachable' | 'unavailable' | 'rate-limited' }
  /** The service will not take this request: an unknown model, say. */
  | { readonly kind: 'rejected' }
  /** The CLI cannot enforce the mode. */
  | { readonly kind: 'unsupported'; readonly why: string };

/** `answer` is not yet checked. It is whatever came, prose included. */
export type Ending = { readonly answer: unknown } | { readonly failure: Failure };

/** Where a driver puts what it reads in the CLI's events. */
export interface Listener {
  step(kind: AgentStep['kind'], text: string): void;
  searched(search: AgentSearch): void;
  model(name: string): void;
  usage(usage: Usage): void;
  windows(windows: UsageWindow[]): void;
  /** The first one counts. A failure stops the CLI at once. */
  end(ending: Ending): void;
}

/** How to find out whether a CLI can be used. */
export interface Driver {
  readonly name: AgentName;
  readonly signInCommand?: string;
  /** Setting a variable of such a name is the owner's choice to pay by use rather than by subscription. */
  readonly keyVariable: RegExp;
  /** Set for every start, over anything that the owner set. */
  readonly env: Environment;
  /** How the CLI would sign in with no key from the owner. Makes no model call. */
  login(cli: Cli): Promise<Login>;
  /** Missing for an agent that is confined, since nothing about it is taken on trust. */
  readonly selfCheck?: {
    /** Variables that send the CLI to `url` with a worthless key, and make `folder` its config folder. */
    env(url: string, folder: string): Environment;
    /** For a CLI of many vendors, where the owner's model would lead past the listener. */
    readonly model?: string;
    /** The tools that a request body offers, apart from those that only carry the answer. */
    tools(body: unknown): string[];
  };
}

export type Login = 'subscription' | 'key' | 'none' | 'unknown';

/** A CLI that takes a task in one start, with a schema and a sandbox of its own. Deadlines and retries are shared. */
export interface TaskDriver extends Driver {
  /** The name of its web search among the tools of a request. */
  readonly searchTool: string;
  /** May write files in `folder`, which is private and short-lived. Throws if the mode cannot be enforced. */
  prepare(cli: Cli, question: Question, folder: string): Promise<Launch>;
  /** Returns the function that takes each line of output, parsed as JSON. */
  reader(cli: Cli, question: Question, listener: Listener): (event: unknown) => void;
}

export function takesTasks(cli: Cli): cli is Cli<TaskDriver> {
  return 'prepare' in cli.driver;
}

/** Where the CLI runs: the worktree, or else the private folder of this call. */
export function workingFolder(access: Question['access'], folder: string): string {
  return access.mode === 'full' ? access.confinement.worktree : folder;
}

export function hasOwnKey({ driver, ownerEnv }: Cli): boolean {
  return Object.entries(ownerEnv).some(([name, value]) => value && driver.keyVariable.test(name));
}

/** What an HTTP status from the model's service means. */
export function failureOfStatus(status: number): Failure {
  if (status === 401) return { kind: 'signed-out' };
  if (status === 429) return { kind: 'rate-limited' };
  return { kind: status >= 500 || status === 408 ? 'unavailable' : 'rejected' };
}

/** For a CLI that passes on its vendor's error as a sentence. */
export function failureOfWords(words: string): Failure {
  if (/usage.limit|quota|out of credits|credit balance|insufficient (?:balance|funds)/i.test(words)) {
    const [, day, time] = /regain access on ([\d-]{10}) at (\d\d:\d\d) UTC/.exec(words) ?? [];
    return { kind: 'usage-limit', resetsAt: Date.parse(`${day}T${time}Z`) || undefined };
  }
  if (/authenticat|unauthori[sz]ed|api.key|(?:sign|log) ?in again/i.test(words))
    return { kind: 'signed-out' };
  const status = /(?:^|\bstatus:? |\()([45]\d\d)\b/.exec(words)?.[1];
  if (status) return failureOfStatus(Number(status));
  if (/rate.limit|too many requests/i.test(words)) return { kind: 'rate-limited' };
  if (/connect|fetch failed|ENOTFOUND|EAI_AGAIN|certificate/i.test(words)) return { kind: 'unreachable' };
  return {
    kind: /overloaded|terminated|timed out|server.error|stream/i.test(words) ? 'unavailable' : 'rejected',
  };
}

export function homeOf({ env }: Cli): string {
  return env.HOME ?? '/';
}
