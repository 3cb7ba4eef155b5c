import { vi } from 'vitest';
import * as accounts from '../../connectors/connect.ts';
import * as signIns from '../../connectors/oauth/flow.ts';
import * as backups from '../../main/backups/take.ts';
import * as agents from '../../workers/agents/index.ts';
import * as guards from '../../workers/goals/guards.ts';
import * as sessions from '../../workers/sessions/index.ts';
import * as candidates from '../../workers/workspace/candidate.ts';
import * as collecting from '../../workers/workspace/collect.ts';
import * as clones from '../../workers/workspace/git/bare-clone.ts';
import * as repositories from '../../workers/workspace/repository.ts';
import * as probes from '../../workers/workspace/sandbox/probe.ts';
import * as workspaces from '../../workers/workspace/workspace.ts';
import { standInAgents } from './model.ts';
import { standInGit } from './workspace.ts';

const SEAMS = [
  accounts,
  signIns,
  agents,
  guards,
  sessions,
  candidates,
  collecting,
  clones,
  repositories,
  probes,
  workspaces,
];

/**
 * Replaces the functions that start a program or use the network, and nothing else. These are spies, because
 * `vi.mock` gives the real module to one of two imports that are under way at once.
 */
export function standInFor(laptop, network, services) {
  const standIns = {
    ...standInGit(laptop, network, services),
    ...standInAgents(laptop, network),
    ...network.provider,
    connect: services.connect,
  };
  for (const [name, standIn] of Object.entries(standIns))
    vi.spyOn(
      SEAMS.find((module) => name in module),
      name,
    ).mockImplementation(standIn);

  // A backup is real and takes real time, for which the clock has to stand still.
  const { takeBackup } = backups;
  vi.spyOn(backups, 'takeBackup').mockImplementation((platform) => {
    const taking = takeBackup(platform).finally(() => laptop.backups.delete(taking));
    laptop.backups.add(taking);
    return taking;
  });
}
