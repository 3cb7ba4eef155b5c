import { z } from 'zod';
import { Environment, Instant } from './basics.ts';
import { t } from './i18n/index.ts';
import { Problem } from './problem.ts';
import { Host } from './project-settings.ts';

export const AgentName = z.enum([
  'claude',
  'codex',
  'pi',
  'opencode',
  'gemini',
  'cursor',
  'grok',
  'antigravity',
  /** Any command that speaks the Agent Client Protocol. */
  'acp',
]);
export type AgentName = z.infer<typeof AgentName>;

/** The two that are offered even before they are installed. Each can enforce every mode of a loop. */
export const MAIN_AGENTS = ['claude', 'codex'] as const satisfies readonly AgentName[];

export function isMainAgent(name: AgentName): boolean {
  return MAIN_AGENTS.some((main) => main === name);
}

export const AgentMode = z.enum([
  'sealed',
  'research',
  /** A conversation in which the agent has Loop X's own tools and no others. */
  'tools',
  /** A conversation with an agent that keeps tools of its own. They reach an empty folder, and its login. */
  'confined',
  'full',
]);
export type AgentMode = z.infer<typeof AgentMode>;

/** What happens to a message that arrives during a turn: it gets the next turn, or it joins this one. */
export const MidTurn = z.enum(['queues', 'steers']);
export type MidTurn = z.infer<typeof MidTurn>;

interface AgentFacts {
  readonly title: string;
  /** The name of its program, to look for on the PATH. */
  readonly program?: string;
  readonly installCommand?: string;
  /** The modes that its driver can enforce. No work is given to an agent that lacks its mode. */
  readonly modes: readonly AgentMode[];
  readonly midTurn: MidTurn;
}

export const AGENTS: Readonly<Record<AgentName, AgentFacts>> = {
  claude: {
    title: 'Claude Code',
    program: 'claude',
    installCommand: 'npm install -g @anthropic-ai/claude-code',
    modes: ['sealed', 'research', 'tools', 'full'],
    midTurn: 'queues',
  },
  codex: {
    title: 'Codex',
    program: 'codex',
    installCommand: 'npm install -g @openai/codex',
    modes: ['sealed', 'research', 'tools', 'full'],
    midTurn: 'queues',
  },
  pi: {
    title: 'Pi',
    program: 'pi',
    installCommand: 'npm install -g @earendil-works/pi-coding-agent',
    modes: ['sealed', 'tools', 'full'],
    midTurn: 'steers',
  },
  opencode: {
    title: 'OpenCode',
    program: 'opencode',
    installCommand: 'npm install -g opencode-ai',
    modes: ['sealed', 'tools', 'full'],
    midTurn: 'queues',
  },
  gemini: {
    title: 'Gemini CLI',
    program: 'gemini',
    installCommand: 'npm install -g @google/gemini-cli',
    modes: ['tools'],
    midTurn: 'queues',
  },
  cursor: { title: 'Cursor', program: 'cursor-agent', modes: ['confined'], midTurn: 'queues' },
  grok: { title: 'Grok', program: 'grok', modes: ['confined'], midTurn: 'queues' },
  antigravity: {
    title: 'Antigravity',
    program: 'agy_acp_server.par',
    modes: ['confined'],
    midTurn: 'queues',
  },
  acp: { title: 'ACP agent', modes: ['confined'], midTurn: 'queues' },
};

export function agentsWith(mode: AgentMode): AgentName[] {
  return AgentName.options.filter((name) => AGENTS[name].modes.includes(mode));
}

export function isConfined(name: AgentName): boolean {
  return AGENTS[name].modes.includes('confined');
}

export function notInstalled(name: AgentName): Problem {
  const { title: agent, installCommand: command } = AGENTS[name];
  return {
    kind: 'unsupported',
    message: t('{{agent}} is not installed.', { agent }),
    fix: command
      ? t('Run {{command}} in Terminal, or give its path in Settings.', { command })
      : t('Install it, or give its path in Settings.'),
    command,
    agent: name,
  };
}

const Word = z
  .string()
  .min(1)
  .max(1000, { abort: true })
  .regex(/^\P{Cc}*$/u, { error: () => t('Keep it to one line of plain text.') });
const HomeFile = Word.refine((path) => /^~(?:\/(?!\.\.?(?:\/|$))[^/]+)+$/.test(path), {
  error: () => t('Name a file in your home folder, such as ~/.agent/auth.json.'),
});

/** What a confined agent needs, beyond what Loop X knows of it. */
export const AgentNeeds = z.object({
  /** What makes its program speak ACP. */
  args: z.array(Word).max(50).optional(),
  /** Where its model is. It can reach nothing else. */
  hosts: z.array(Host).max(50).optional(),
  /** The files that hold its login. It can read and change them. */
  loginFiles: z.array(HomeFile).max(50).optional(),
});
export type AgentNeeds = z.infer<typeof AgentNeeds>;

/** What the owner set for a CLI. `env` comes from the vault and may hold a key. */
export const AgentSetup = AgentNeeds.extend({
  name: AgentName,
  path: z.string().optional(),
  model: z.string().optional(),
  env: Environment,
});
export type AgentSetup = z.infer<typeof AgentSetup>;

export const AgentProbe = z.object({
  installed: z.boolean(),
  signedIn: z.boolean(),
  /** `key` only when the owner set one. */
  login: z.enum(['subscription', 'key']).optional(),
  foundAt: z.string().optional(),
  version: z.string().optional(),
  problem: Problem.optional(),
});
export type AgentProbe = z.infer<typeof AgentProbe>;

export const Usage = z.object({
  /** Cached ones included. */
  inputTokens: z.number(),
  outputTokens: z.number(),
  /** At list price. Null when the CLI does not say: unknown is not zero. */
  costUsd: z.number().nullable(),
});
export type Usage = z.infer<typeof Usage>;

export const NO_USAGE: Usage = { inputTokens: 0, outputTokens: 0, costUsd: 0 };

/** One unknown cost makes the sum unknown. */
export function addUsage(sum: Usage, more: Usage | null): Usage {
  const cost = more?.costUsd ?? null;
  return {
    inputTokens: sum.inputTokens + (more?.inputTokens ?? 0),
    outputTokens: sum.outputTokens + (more?.outputTokens ?? 0),
    costUsd: sum.costUsd === null || cost === null ? null : sum.costUsd + cost,
  };
}

/** How much of a subscription's allowance is spent, from 0 to 1. */
export const UsageWindow = z.object({
  window: z.enum(['five-hour', 'weekly']),
  used: z.number(),
  resetsAt: Instant,
});
export type UsageWindow = z.infer<typeof UsageWindow>;

export const AgentStep = z.object({
  kind: z.enum(['says', 'searches', 'reads', 'edits', 'runs', 'output', 'denied', 'retries']),
  text: z.string(),
});
export type AgentStep = z.infer<typeof AgentStep>;

/** One web search that an agent made in research mode. */
export interface AgentSearch {
  readonly query: string;
  /** `hidden` when the CLI shows neither the results nor whether there were any. */
  readonly results: readonly { readonly title: string; readonly url: string }[] | 'hidden' | 'failed';
}

/** One start of a CLI, whether or not it succeeded. */
export const AgentCall = z.object({
  agent: AgentName,
  model: z.string().optional(),
  mode: AgentMode,
  /** Set when a weaker form than the mode's own ran, such as Codex's `flags-only`. */
  form: z.string().optional(),
  promptBytes: z.number(),
  /** Null when the CLI ended without reporting any. */
  usage: Usage.nullable(),
  windows: z.array(UsageWindow),
});
export type AgentCall = z.infer<typeof AgentCall>;
