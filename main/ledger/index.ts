import { join } from 'node:path';
import type { Database } from 'better-sqlite3';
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
  /** What SQLite's own check finds wrong, if anything. */
  damage(): string | undefined;
  close(): void;
}

export function openLedger(dataFolder: string): Ledger {
  const db = openDatabase(join(dataFolder, 'ledger.db'), MIGRATIONS);
  return {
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
    damage() {
      const verdict = String(db.pragma('quick_check(1)', { simple: true }));
      return verdict === 'ok' ? undefined : verdict;
    },
    close: () => void db.close(),
  };
}
