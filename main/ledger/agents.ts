import type { Database } from 'better-sqlite3';
import { z } from 'zod';
import { AgentName, AgentNeeds, UsageWindow } from '../../core/agents.ts';
import { Instant } from '../../core/basics.ts';
import { keyed } from './documents.ts';

const AgentRow = AgentNeeds.extend({
  name: AgentName,
  path: z.string().optional(),
  model: z.string().optional(),
  /** The values are in the vault. */
  envNames: z.array(z.string()),
  windows: z.array(UsageWindow),
  limitedUntil: Instant.optional(),
});
export type AgentRow = z.infer<typeof AgentRow>;

export interface AgentsTable {
  get(name: AgentName): AgentRow;
  update(name: AgentName, change: Partial<AgentRow>): void;
}

export function agentsTable(db: Database): AgentsTable {
  const rows = keyed(db, 'agents', 'name', AgentRow);
  const get = (name: AgentName): AgentRow => rows.get(name) ?? { name, envNames: [], windows: [] };
  return { get, update: (name, change) => void rows.put({ ...get(name), ...change }) };
}
