import { app } from 'electron';
import { toProblem } from '../../core/problem.ts';
import { openLog } from '../log.ts';

/** Sees to errors that nothing caught, and returns the function that records one. */
export function watchForFaults(dataFolder: string): (error: unknown) => void {
  const log = openLog(dataFolder);
  function report(error: unknown): void {
    log.error('fault', { cause: error instanceof Error ? (error.stack ?? error.message) : String(error) });
  }
  process.on('unhandledRejection', report);
  // Electron would halt every loop behind a dialog that nobody may be there to close. All state is
  // in the ledger, so it is safer to end, and be reopened by the crash watch.
  process.on('uncaughtException', (error) => {
    report(error);
    // The engine has stopped for this one, and must stay to tell the owner.
    if (toProblem(error).kind !== 'storage') app.exit(1);
  });
  return report;
}
