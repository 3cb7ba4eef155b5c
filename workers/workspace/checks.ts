import { MINUTE, SECOND } from '../../core/basics.ts';
import type { CheckResult } from '../../core/evidence.ts';
import { t } from '../../core/i18n/index.ts';
import { fail } from '../../core/problem.ts';
import type { ProjectSettings } from '../../core/project-settings.ts';
import { stripControls } from '../../core/text/plain.ts';
import { redact } from '../../core/text/secrets.ts';
import type { Confinement, ProcessContext } from '../process/context.ts';
import { answering } from './sandbox/network.ts';
import { type RunSandboxed, runSandboxed } from './sandbox/run.ts';

const SHOWN_START = 4000;
const SHOWN_END = 12_000;
/** Gathered beyond what is shown, so that a secret across a cut is masked before the cut is made. */
const MARGIN = 20_000;

export interface CheckRunner {
  /** Without `command`, the project's own of that name. */
  once(name: CheckResult['name'], walls: Confinement, command?: string): Promise<CheckResult>;
  /** A failure gets a second run, to tell a flaky check from a broken one. A time-out does not. */
  withRerun(name: CheckResult['name'], walls: Confinement): Promise<CheckResult>;
}

export interface CheckOptions {
  readonly settings: ProjectSettings;
  readonly secrets: readonly string[];
  /** The project's hosts and services that answered when the work began. */
  readonly reachable: readonly string[];
}

export function checkRunner(
  context: ProcessContext,
  { settings, secrets, reachable }: CheckOptions,
  run: RunSandboxed = runSandboxed,
): CheckRunner {
  async function once(
    name: CheckResult['name'],
    walls: Confinement,
    command = settings[name],
  ): Promise<CheckResult> {
    const output = gatherOutput(secrets);
    const started = performance.now();
    const { exitCode, timedOut, slept } = await run(context, walls, {
      // Any line of several, or any part of a pipe, fails the check.
      script: `exec 2>&1; set -e -o pipefail\n${command.replaceAll('\r\n', '\n')}`,
      timeoutMs: settings.checkMinutes * MINUTE,
      onStdout: output.add,
      onStderr: output.add,
    });
    const seconds = Math.round((performance.now() - started) / (SECOND / 10)) / 10;
    // Output may be quoted on the issue, where a path would give away the owner's home folder.
    const result = { name, command, seconds, output: output.text().replaceAll(walls.worktree, '.') };
    if (exitCode === 0 && !timedOut) return { ...result, status: 'passed' };

    if (slept) fail('interrupted', t('The Mac slept while “{{command}}” was running.', { command }));
    const still = await answering(reachable);
    const host = reachable.find((destination) => !still.includes(destination));
    if (host) {
      const message = t('{{host}} stopped answering while “{{command}}” was running.', { host, command });
      fail('interrupted', message, { host });
    }
    return { ...result, status: timedOut ? 'timed-out' : 'failed' };
  }

  return {
    once,
    async withRerun(name, walls) {
      const first = await once(name, walls);
      if (first.status !== 'failed') return first;
      const second = await once(name, walls);
      // For a flaky check, the run that failed is the one worth reading.
      return second.status === 'passed' ? { ...first, status: 'flaky' } : second;
    },
  };
}

/** Keeps the start and the end of any amount of output in bounded memory. */
export function gatherOutput(secrets: readonly string[]): { add(text: string): void; text(): string } {
  const clean = (text: string) => redact(stripControls(text), secrets);
  let start = '';
  let end = '';
  let isCut = false;
  return {
    add(text) {
      const room = SHOWN_START + MARGIN - start.length;
      start += text.slice(0, room);
      end += text.slice(room);
      isCut ||= end.length > SHOWN_END + MARGIN;
      end = end.slice(-(SHOWN_END + MARGIN));
    },
    text() {
      // A line that was gathered in part may hold part of a secret.
      const whole = clean(
        isCut ? start.replace(/\S{1,4000}$/, '') + '\n' + end.replace(/^\S{1,4000}/, '') : start + end,
      );
      if (!isCut && whole.length <= SHOWN_START + SHOWN_END) return whole.trim();
      return `${whole.slice(0, SHOWN_START)}\n[…]\n${whole.slice(-SHOWN_END)}`.toWellFormed().trim();
    },
  };
}
