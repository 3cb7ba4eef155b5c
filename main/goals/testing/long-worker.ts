import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { screen } from '../../../core/goals/judge.ts';
import { Notes } from '../../../core/goals/proposals.ts';
import { ProblemError, toProblem } from '../../../core/problem.ts';
import { write } from '../../../workers/workspace/testing/project.ts';
import { scratchFolder } from '../../testing/engine.ts';

const SOMEONE = { NAME: 'Loop X', EMAIL: 'loopx@example.com' };
const AUTHORS = ['AUTHOR', 'COMMITTER'].flatMap((role) =>
  Object.entries(SOMEONE).map(([part, value]) => [`GIT_${role}_${part}`, value]),
);

/**
 * A stand-in for a goal's worker, quick enough for hundreds of turns. It speaks the real protocol, makes real
 * commits in Loop X's own clone and really runs the checks, but it has no sandbox and guards only `check.sh`.
 * `agent` gives a turn's `{ files, notes }`. `at` is awaited at each point where a worker can be cut off.
 */
export function longWorker({ agent, at }) {
  const folder = scratchFolder();
  const tree = join(folder, 'tree');
  mkdirSync(tree);

  return async (_job, worker) => {
    const { host, briefing } = worker;
    const repos = join(briefing.dataFolder, 'repos');
    const env = {
      PATH: process.env.PATH,
      GIT_CONFIG_GLOBAL: '/dev/null',
      GIT_DIR: join(repos, readdirSync(repos)[0], 'clone.git'),
      GIT_WORK_TREE: tree,
      GIT_INDEX_FILE: join(folder, 'index'),
      ...Object.fromEntries(AUTHORS),
    };
    const sh = (script, ...args) =>
      spawnSync('sh', ['-ec', script, 'sh', ...args], { cwd: tree, env, encoding: 'utf8' });

    function commit({ base, todo }, files) {
      write(join(folder, 'edits'), files);
      const script = `git read-tree -u --reset $1; cp -R ../edits/. .; git add --all
        git commit-tree -p $1 -m "$2" $(git write-tree)`;
      const made = sh(script, base, todo.title).stdout.trim();
      rmSync(join(folder, 'edits'), { recursive: true });
      return made;
    }

    function examine(own, terms) {
      const script = 'git read-tree -u --reset $1; git rev-parse $1^{tree}; git diff --name-only $1^ $1';
      const [fingerprint, ...paths] = sh(script, own).stdout.trim().split('\n');
      const touches = paths.map((path) => ({
        path,
        guard: path === 'check.sh' ? 'It is the check.' : undefined,
      }));
      const evidence = { base: terms.head, commit: own, files: [], diff: '', diffIsCut: false };
      const findings = { touches, holds: [], onto: terms.head, conflicts: false, fingerprint };
      const checks = (screen(findings, terms) ? [] : terms.checks).map((command) => {
        const { status, stdout: output } = sh(command);
        return { name: 'test', command, status: status === 0 ? 'passed' : 'failed', seconds: 0, output };
      });
      return { ...findings, evidence: { ...evidence, baseWasGreen: true, withoutFix: 'not-run', checks } };
    }

    async function resultOf(assignment) {
      const { step, fence } = assignment;
      let work = assignment.handIn;
      if (!work) {
        await at('leased', worker, assignment);
        const { files, notes } = await agent(assignment, worker);
        if (step === 'plan') return { did: 'plan', notes };
        await at('worked', worker, assignment);
        if (!files) return { did: 'work', notes };
        work = { notes: Notes.parse(notes), commit: commit(assignment, files) };
        await host('goal.handIn', { fence, work });
      }
      await at('handed in', worker, assignment);
      const findings = examine(work.commit, await host('goal.terms', { fence }));
      await at('checked', worker, assignment);
      return { did: 'work', notes: work.notes, findings };
    }

    for (let [step] = await host('goal.next', {}); step; [step] = await host('goal.next', {})) {
      const result = await resultOf(step).catch((error) => ({ did: 'nothing', problem: toProblem(error) }));
      await host('goal.settle', { fence: step.fence, result });
      if (result.problem) throw new ProblemError(result.problem);
      await at('settled', worker, step);
    }
    return { problems: [], deferred: 0 };
  };
}
