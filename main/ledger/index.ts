import { join } from 'node:path';
import type { Database } from 'better-sqlite3';
import type { Problem } from '../../core/problem.ts';
import { accountsTable } from './accounts.ts';
import { agentsTable } from './agents.ts';
import { alertsTable } from './alerts.ts';
import { batchesTable } from './batches.ts';
import { approvedChangesTable, seatsTable } from './bots.ts';
import { cardsTable } from './cards.ts';
import { chatMessagesTable } from './chat-messages.ts';
import { chatWakesTable } from './chat-wakes.ts';
import { conversationsTable, exchangesTable, offersTable } from './conversations.ts';
import { cursorsTable } from './cursors.ts';
import { openDatabase } from './database.ts';
import { daysTable } from './days.ts';
import { digestsTable } from './digests.ts';
import { effectsTable } from './effects.ts';
import { eventsTable } from './events.ts';
import { evidenceTable } from './evidence.ts';
import { goalsTable } from './goals.ts';
import { handledTable } from './handled.ts';
import { importsTable } from './imports.ts';
import { itemsTable } from './items.ts';
import { lessonsTable } from './lessons.ts';
import { memoryTable } from './memory.ts';
import { MIGRATIONS } from './migrations.ts';
import { noticesTable } from './notices.ts';
import { openedChangesTable } from './opened-changes.ts';
import { pausesTable } from './pauses.ts';
import { processesTable } from './processes.ts';
import { runsTable } from './runs.ts';
import { searchTable } from './search.ts';
import { secretsTable } from './secrets.ts';
import { oauthClientsTable, signInsTable } from './sign-ins.ts';
import { stateTable } from './state.ts';
import { damaged, explaining, isDamage, storageProblem } from './trouble.ts';

function tablesOf(db: Database) {
  return {
    accounts: accountsTable(db),
    agents: agentsTable(db),
    alerts: alertsTable(db),
    approvedChanges: approvedChangesTable(db),
    batches: batchesTable(db),
    cards: cardsTable(db),
    chatMessages: chatMessagesTable(db),
    chatWakes: chatWakesTable(db),
    conversations: conversationsTable(db),
    cursors: cursorsTable(db),
    days: daysTable(db),
    digests: digestsTable(db),
    effects: effectsTable(db),
    events: eventsTable(db),
    evidence: evidenceTable(db),
    exchanges: exchangesTable(db),
    goals: goalsTable(db),
    handled: handledTable(db),
    items: itemsTable(db),
    lessons: lessonsTable(db),
    memory: memoryTable(db),
    notices: noticesTable(db),
    oauthClients: oauthClientsTable(db),
    openedChanges: openedChangesTable(db),
    offers: offersTable(db),
    pauses: pausesTable(db),
    processes: processesTable(db),
    runs: runsTable(db),
    search: searchTable(db),
    seats: seatsTable(db),
    imports: importsTable(db),
    secrets: secretsTable(db),
    signIns: signInsTable(db),
    state: stateTable(db),
  };
}

export interface Ledger extends Readonly<ReturnType<typeof tablesOf>> {
  /** All of the work is committed, or none. It may be nested. */
  transaction<Result>(work: () => Result): Result;
  /** A transaction that has reached the disk when it returns, so it outlives a power cut too. */
  durably(work: () => void): void;
  /** For damage that a check has found. As after damage that a query meets, nothing more is written. */
  condemn(): void;
  close(): void;
}

export const LEDGER_FILE = 'ledger.db';

/** A full disk or a damaged file is thrown as a `storage` problem, of which `onTrouble` hears first. */
export function openLedger(dataFolder: string, onTrouble?: (problem: Problem) => void): Ledger {
  const path = join(dataFolder, LEDGER_FILE);
  const db = openDatabase(path, MIGRATIONS);
  let damage: Problem | undefined;

  function report(problem: Problem): Problem {
    if (!damage && isDamage(problem)) {
      damage = problem;
      // A restore would forget whatever was recorded from here on. And what is not recorded is not sent.
      db.pragma('query_only = ON');
    }
    onTrouble?.(damage ?? problem);
    return damage ?? problem;
  }

  const ledger: Ledger = {
    ...tablesOf(db),
    transaction: (work) => db.transaction(work)(),
    durably(work) {
      db.pragma('synchronous = FULL');
      try {
        db.transaction(work)();
      } finally {
        db.pragma('synchronous = NORMAL');
      }
    },
    condemn: () => void report(damaged(path)),
    close: () => void db.close(),
  };
  return explaining(ledger, (error) => {
    const problem = storageProblem(error, path);
    return problem && report(problem);
  });
}
