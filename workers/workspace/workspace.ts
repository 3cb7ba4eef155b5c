import { mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import { type CheckResult, hasPassed } from '../../core/evidence.ts';
import { t } from '../../core/i18n/index.ts';
import { fail, ProblemError } from '../../core/problem.ts';
import type { ProcessContext } from '../process/context.ts';
import { describeCandidate, leftOutHolds } from './candidate.ts';
import { checkRunner } from './checks.ts';
import { cleanRoom } from './clean-room.ts';
import { collectWork, differsFrom, findLeftovers, type Leftovers } from './collect.ts';
import { copyOwnersFiles } from './copy-files.ts';
import { copyFolder, dataSubfolder, namesIn, removeFolder, worktreePrefix } from './folders.ts';
import { isLocal } from './git/access.ts';
import { checkCommit, checkLoopBranch, openBareClone } from './git/bare-clone.ts';
import { checkOut } from './git/checkout.ts';
import { authorOf, keepCommit, trySigning } from './git/commit.ts';
import { trustedCommit } from './git/trusted-commit.ts';
import {
  agentPlace,
  isInUse,
  readRecord,
  removeScratch,
  thisJob,
  type WorktreeRecord,
  writeRecord,
} from './record.ts';
import { openToRegistries, registryDestinations, withTokens } from './registries.ts';
import { confine, makeScratch, placeAt } from './sandbox/confinement.ts';
import { resetTo } from './sandbox/git.ts';
import { answering, destinationsOf, withDestinations } from './sandbox/network.ts';
import { proveSandbox } from './sandbox/probe.ts';
import { markGitFiles, tamperingHolds } from './tampering.ts';
import { homeOf } from './toolchain/owner-tools.ts';
import { resolveToolchain } from './toolchain/resolve.ts';
import type { Repository, Workspace, WorkspaceRequest } from './types.ts';

/** Checks out the base for one item. It throws, leaving nothing behind, unless the sandbox holds. */
export async function openWorkspace(
  context: ProcessContext,
  repository: Repository,
  request: WorkspaceRequest,
): Promise<Workspace> {
  const record = {
    ...repository.id,
    branch: checkLoopBranch(request.branch),
    base: checkCommit(request.base),
    job: await thisJob(),
  };
  const folder = await claimFolder(context, record);
  try {
    return await furnish(context, repository, request, { folder, record });
  } catch (error) {
    await removeFolder(folder);
    throw error;
  }
}

/** Always a new path, so that no earlier sandbox's rules cover it. It replaces one that a crash left. */
async function claimFolder(context: ProcessContext, record: WorktreeRecord): Promise<string> {
  const worktrees = await dataSubfolder(context, 'worktrees');
  const prefix = worktreePrefix(record.account, record.project, record.branch);
  for (const name of (await namesIn(worktrees)).filter((other) => other.startsWith(prefix))) {
    const earlier = await readRecord(join(worktrees, name));
    if (earlier?.job && !(await isInUse(earlier))) await removeFolder(join(worktrees, name));
  }
  const folder = await mkdtemp(join(worktrees, prefix));
  await writeRecord(folder, record);
  return folder;
}

async function furnish(
  context: ProcessContext,
  repository: Repository,
  request: WorkspaceRequest,
  { folder, record }: { folder: string; record: WorktreeRecord },
): Promise<Workspace> {
  const { branch, base, merge, settings, registries } = request;
  const { remote } = repository;
  const [agent, room, snapshot] = [
    agentPlace(folder),
    placeAt(join(folder, 'checks')),
    join(folder, 'snapshot'),
  ];
  const clone = await openBareClone(context, repository.id);
  const toolchain = await resolveToolchain(context, repository, base);
  const confinement = await confine(context, agent, request, toolchain);

  const trusted = await trustedCommit(clone, base);
  await clone.keep(base);
  await makeScratch(agent);
  await checkOut(context, clone, agent.tree, { remote, commit: base, branch });
  const checkout = settings.checkout.replace(/^~(?=\/|$)/, await homeOf(context));
  const copied = await copyOwnersFiles(
    checkout || (isLocal(remote) ? remote.url : ''),
    settings.copyFiles,
    agent.tree,
  );
  await proveSandbox(context, confinement, folder);
  await copyFolder(context, agent.root, room.root);

  const secrets = [...registries.map(({ token }) => token), ...copied.secrets];
  const needed = destinationsOf(withDestinations(confinement, registryDestinations(registries)));
  const runner = checkRunner(context, { settings, secrets, reachable: await answering(needed) });
  const walls = await confine(context, room, request, toolchain);
  const checks = cleanRoom(context, { clone, request, runner, trusted, place: room, walls, snapshot });
  const worktree = { clone, base, folder, tree: agent.tree };

  const leftovers: Leftovers = { untracked: copied.paths, rewritten: [] };
  const save = (more: Partial<WorktreeRecord>) => writeRecord(folder, Object.assign(record, more));
  await save({ leftovers });
  let gitMarks = await markGitFiles(agent.tree);
  let isHandedOut = false;
  let baseChecks: Promise<CheckResult[]> | undefined;

  async function noteLeftovers(tree: string): Promise<void> {
    const { untracked, rewritten } = await findLeftovers(context, { ...worktree, tree });
    leftovers.untracked = [...new Set([...leftovers.untracked, ...untracked])];
    leftovers.rewritten = [...new Set([...leftovers.rewritten, ...rewritten])];
    await save({ leftovers });
  }

  /** The agent gets packages of its own, from a copy of the warm cache, to do with as it likes. */
  async function setUpForAgent(): Promise<CheckResult> {
    await copyFolder(context, placeAt(snapshot).cache, agent.cache);
    const setupWalls = openToRegistries(confinement, registries);
    if (isHandedOut) return runner.withRerun('setup', setupWalls);
    // If the job dies here the checkout may hold a token, so it must count as unfinished and be removed.
    await save({ leftovers: undefined });
    if (trusted !== base) await resetTo(context, clone, agent.tree, trusted);
    const setup = await withTokens(agent, setupWalls, registries, (lent) => runner.withRerun('setup', lent));
    if (trusted !== base) {
      await resetTo(context, clone, agent.tree, base);
      // The clean room has judged this set-up already. Here it only builds, if it can without a token.
      await runner.once('setup', setupWalls);
    }
    await noteLeftovers(agent.tree);
    gitMarks = await markGitFiles(agent.tree);
    return setup;
  }

  async function checkBase(): Promise<CheckResult[]> {
    let setup = await checks.prepare();
    if (setup && hasPassed(setup)) {
      const second = await setUpForAgent();
      if (!hasPassed(second)) setup = second;
    }
    if (setup) request.onCheck('base', setup);
    const results = setup ? [setup] : [];
    if (results.every(hasPassed)) results.push(...(await checks.check('base')));
    await noteLeftovers(room.tree);
    return results;
  }

  return {
    get confinement() {
      isHandedOut = true;
      return confinement;
    },

    secrets,

    checkBase: () => (baseChecks ??= checkBase()),

    async proveSigning(signedIn) {
      if (!settings.signCommits) return;
      const plan = {
        tree: `${base}^{tree}`,
        base,
        message: 'A trial',
        author: authorOf(settings) ?? signedIn,
      };
      const signed = await trySigning(context, clone, plan, settings);
      if (typeof signed !== 'string') throw new ProblemError({ ...signed, kind: 'project' });
    },

    async commit(message, signedIn, lent = agent.tree) {
      const tampering = tamperingHolds(gitMarks, await markGitFiles(agent.tree));
      const { tree, tooLarge } = await collectWork(context, { ...worktree, tree: lent }, leftovers);
      const holds = [...tampering, ...leftOutHolds(tooLarge)];
      const isUnchanged = tree === (await clone.run(['rev-parse', `${base}^{tree}`]));
      if (isUnchanged && holds.length === 0 && !merge) return undefined;

      const parents = merge ? { base: merge.ours, merged: merge.theirs } : { base };
      const plan = { tree, ...parents, message, author: authorOf(settings) ?? signedIn };
      const commit = await keepCommit(context, clone, plan, settings);
      await save({ commit });
      return describeCandidate(clone, base, commit, { settings, secrets, holds });
    },

    check: (commit, commands) => checks.run(checkCommit(commit), commands),

    async verify({ commit }) {
      if (!settings.test)
        fail('project', t('The project has no test command, so no change can be verified.'));
      return checks.verify(checkCommit(commit));
    },

    hasUncommittedWork: async () =>
      isHandedOut && differsFrom(context, worktree, leftovers, record.commit ?? base),

    async close(what) {
      await checks.saveCache();
      if (what === 'remove') return removeFolder(folder);
      await removeScratch(folder);
      await save({ job: undefined });
    },
  };
}
