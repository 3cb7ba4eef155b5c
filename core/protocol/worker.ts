import { z } from 'zod';
import { AgentMode, AgentName, AgentProbe, AgentSetup } from '../agents.ts';
import { ItemView } from '../api/runs.ts';
import { Environment, Instant } from '../basics.ts';
import { ChatChannel } from '../capabilities/chat.ts';
import { Project } from '../capabilities/issues.ts';
import { AccountTest, Grant, PartHealth, Peek } from '../connector.ts';
import { Effect, EffectResult, Precondition, Proposal } from '../effects.ts';
import { CheckResult } from '../evidence.ts';
import { goalHostCalls, goalWorkerCalls } from '../goals/steps.ts';
import { Language } from '../i18n/index.ts';
import { LoopConfig } from '../loop-config.ts';
import { followUpHostCalls } from '../loops/follow-up.ts';
import { OAuthClient, SignedInPerson, Tokens } from '../oauth.ts';
import { Problem } from '../problem.ts';
import { ProjectSettings, SuggestedCommands, WorktreeInfo } from '../project-settings.ts';
import { Recap } from '../recap.ts';
import { Errand, Item, ItemDetail, ItemReport, Outcome, RunEvent } from '../runs.ts';
import { WorkRequest } from '../work-request.ts';
import { assistantHostCalls } from './assistant.ts';
import { Conversation, conversationCalls, listenerCalls, Listening } from './chat.ts';
import { Done, method, Nothing } from './rpc.ts';

/** What a worker is told before its one job. */
export const Briefing = z.object({
  /** The data folder, with symlinks resolved. */
  dataFolder: z.string(),
  socketPath: z.string(),
  /** The allow-listed part of the owner's login shell: PATH, HOME, USER, locale, proxy and CAs. */
  environment: Environment,
  language: Language,
  grant: Grant,
});
export type Briefing = z.infer<typeof Briefing>;

export const RunJob = z.object({
  loop: LoopConfig,
  /** The CLI that admission chose, which may be the loop's fallback. */
  agent: AgentName,
  /** The owner's additions, global and then the loop's own. */
  instructions: z.string(),
  /** The loop's own alone, for a kind whose whole task they are. */
  ownInstructions: z.string().optional(),
  /** The loop's own zone, or else the Mac's. */
  timeZone: z.string(),
  /** Work this one address, even if it was handled before. */
  only: z.string().optional(),
  /** For an `issues` loop: work this in place of any issue. `only` is then its key. */
  request: WorkRequest.optional(),
  errand: Errand.optional(),
  /** A one-off question to research, in place of the loop's own work. */
  question: z.string().optional(),
  /** Items that the run finished before it resumed. They count against its limit. */
  finished: z.number().optional(),
});
export type RunJob = z.infer<typeof RunJob>;

export const RunResult = z.object({
  /** Sources that could not be looked at, while others could. */
  problems: z.array(Problem),
  /** New items that were left for a later run. */
  deferred: z.number(),
});
export type RunResult = z.infer<typeof RunResult>;

const Deed = z.object({ key: z.string(), account: z.string(), effect: Effect });
const OnAccount = z.object({ account: z.string() });
const OnProject = OnAccount.extend({ project: ProjectSettings });
const AsClient = z.object({
  client: OAuthClient,
  clientSecret: z.string().optional(),
  scopes: z.array(z.string()),
});

/** What main asks of a worker: `brief`, then one job, and perhaps `stop` meanwhile. */
export const workerCalls = {
  brief: method(Briefing, Done),
  /** Aborts the job, which then answers with a `stopped` problem once its processes are gone. */
  stop: method(Nothing, Done),

  /** Throws when nothing could be looked at, or with a problem that would meet every item. */
  run: method(RunJob, RunResult),
  act: method(
    RunJob.extend({ action: z.string(), input: z.unknown(), item: ItemView.optional() }),
    z.unknown(),
  ),
  /** A bot's run: the turns of one thread. */
  'bot.answer': method(RunJob.extend({ conversation: Conversation }), RunResult),
  /** The turns of one conversation with the assistant. */
  'assistant.talk': method(z.object({ agent: AgentName }), Done),
  /** The one job that lasts. It ends only when it is stopped. */
  'chat.listen': method(z.object({ bots: z.array(Listening) }), Done),
  'chat.channels': method(OnAccount, z.array(ChatChannel)),
  /** In order, each between `effect.start` and `effect.settle`, until one is not done. */
  'effects.perform': method(
    z.object({ effects: z.array(Deed), precondition: Precondition.optional() }),
    z.object({ stale: z.string().optional() }),
  ),
  'effect.lookUp': method(
    Deed,
    z.discriminatedUnion('status', [
      z.object({ status: z.literal('found'), result: EffectResult }),
      z.object({ status: z.enum(['absent', 'cannot-tell']) }),
    ]),
  ),
  'account.test': method(OnAccount, AccountTest),
  'account.peek': method(OnAccount.extend({ from: z.string().optional(), to: z.string().optional() }), Peek),
  'account.projects': method(OnAccount.extend({ search: z.string().optional() }), z.array(Project)),
  /** Calls `signIn.ready`, and waits for the browser until it is stopped. */
  'signIn.browser': method(
    AsClient.extend({ hint: z.string().optional() }),
    z.object({ tokens: Tokens, person: SignedInPerson }),
  ),
  'signIn.refresh': method(AsClient.extend({ refreshToken: z.string() }), Tokens),
  'agent.probe': method(z.object({ name: AgentName }), AgentProbe),
  'project.suggest': method(OnProject, SuggestedCommands),
  'project.test': method(OnProject, z.array(CheckResult)),
  /** Lists what is left, after removing the finished ones and the one at `discard`. */
  'worktrees.tidy': method(z.object({ discard: z.string().optional() }), z.array(WorktreeInfo)),
  ...goalWorkerCalls,
};
export type WorkerCalls = typeof workerCalls;

/** What a worker asks of main. Main serves only the calls that the job needs, within its grant. */
export const hostCalls = {
  /** For an account that signs in through the browser, an access token that is good for the next request. */
  secret: method(OnAccount, z.string()),
  'signIn.ready': method(z.object({ url: z.url({ protocol: /^https?$/ }) }), Done),
  /** In a run, `mode` must be sealed or the loop's own. */
  'agent.setup': method(z.object({ name: AgentName, mode: AgentMode.optional() }), AgentSetup),
  /** For text on its way to a model. A worker knows only its grant's secrets, and main masks them all. */
  mask: method(z.object({ text: z.string() }), z.string()),
  /** The system's proxy for this address, if any. */
  proxy: method(z.object({ url: z.string() }), z.string().optional()),
  /** Main records each process group, to sweep it up after a crash. */
  'process.started': method(z.object({ pid: z.number() }), Done),
  'process.ended': method(z.object({ pid: z.number() }), Done),

  event: method(z.object({ item: z.string().optional(), event: RunEvent }), Done),
  /** The keys among these that still need work at their revision. */
  'items.pending': method(z.array(Item.pick({ key: true, revision: true })), z.array(z.string())),
  /** What this loop did with the item before, oldest first. */
  'item.history': method(
    z.object({ key: z.string() }),
    z.array(z.object({ outcome: Outcome, summary: z.string() })),
  ),
  /**
   * `settled`: main needs no work for it, having released a rehearsed result, say.
   * `stop`: a pause, the reserve or a cap ends the run here, and main knows what follows.
   */
  'item.begin': method(Item, z.enum(['work', 'settled', 'stop'])),
  /** Answers once the report is committed and its effects have had their first try. */
  'item.finish': method(z.object({ item: Item, report: ItemReport }), Done),
  /** For an action: changes its item's detail, and makes these writes. Answers after their first try. */
  'item.amend': method(
    z.object({
      detail: ItemDetail.optional(),
      summary: z.string().max(4000).optional(),
      proposals: z.array(Proposal).default([]),
    }),
    ItemView,
  ),
  /** The loop's items that have a card because their report asked for attention. */
  'attention.list': method(Nothing, z.array(ItemView)),
  'attention.clear': method(z.object({ key: z.string() }), Done),
  /** The sender rules that any inbox loop excludes. They hold for every other loop that reads mail. */
  'mail.excluded': method(Nothing, z.array(z.string())),
  recap: method(z.object({ since: Instant }), Recap),
  /** The loop wants a run at this time too, in place of any that it asked for before. */
  'wake.set': method(z.object({ at: Instant.optional() }), Done),
  'account.health': method(OnAccount.extend({ parts: z.array(PartHealth).max(2000) }), Done),
  /** The newest lessons of a project. */
  lessons: method(z.object({ scope: z.string() }), z.array(z.string())),
  /** The loop's own notes between runs. */
  'memory.get': method(z.object({ name: z.string() }), z.json().optional()),
  'memory.set': method(z.object({ name: z.string(), value: z.json() }), Done),
  /** One of `ledgerViews`, as JSON. */
  'ledger.read': method(z.object({ view: z.string(), input: z.unknown() }), z.string()),

  ...followUpHostCalls,
  ...listenerCalls,
  ...conversationCalls,
  ...assistantHostCalls,

  /** Answers once `started` is committed; refuses when the effect may not go out after all. */
  'effect.start': method(z.object({ key: z.string() }), Done),
  'effect.settle': method(
    z.object({
      key: z.string(),
      outcome: z.union([z.object({ problem: Problem }), z.object({ result: EffectResult })]),
    }),
    Done,
  ),
  ...goalHostCalls,
};
export type HostCalls = typeof hostCalls;
