import { createHash } from 'node:crypto';
import { DAY } from '../../basics.ts';
import { newGoal } from '../course.ts';
import { Notes, TodoDraft } from '../proposals.ts';
import { GoalSettings } from '../settings.ts';

export const START = Date.parse('2027-01-04T09:00:00Z');

export const commitOf = (name) => createHash('sha1').update(String(name)).digest('hex');
export const ORIGIN = { project: '1', target: 'main', base: commitOf('base') };

export function at(now: number) {
  return { now, day: new Date(now).toISOString().slice(0, 10), dayEndsAt: (Math.floor(now / DAY) + 1) * DAY };
}

export function goalWith(settings = {}) {
  const parsed = GoalSettings.parse({ objective: 'Ship it', repo: '/app', checks: ['accept'], ...settings });
  return { ...newGoal({ id: 'g', settings: parsed, branch: 'loop/goal-g' }, at(START)), origin: ORIGIN };
}

export const draft = (id: string, more = {}) =>
  TodoDraft.parse({ id, title: id, check: `check ${id}`, ...more });

/** What a worker reports of a change to `paths` that it checked under these terms. */
export function worked(terms, name, { passes = true, paths = ['src/a.ts'], agrees = true, notes = {} } = {}) {
  const status = passes ? 'passed' : 'failed';
  const evidence = {
    base: terms.head,
    commit: commitOf(name),
    files: paths.map((path) => ({ path, status: 'modified', added: 1, removed: 0 })),
    diff: `+${name}`,
    diffIsCut: false,
    baseWasGreen: true,
    checks: terms.checks.map((command) => ({
      name: 'test',
      command,
      status,
      seconds: 1,
      output: `${name} ${status}`,
    })),
    withoutFix: 'not-run',
    review: { agent: 'claude', agrees, reason: 'Read it.' },
  };
  const touches = paths.map((path) => ({ path }));
  const findings = {
    touches,
    holds: [],
    onto: terms.head,
    conflicts: false,
    fingerprint: String(name),
    evidence,
  };
  return { did: 'work', notes: Notes.parse(notes), findings, hasOpenChange: false };
}
