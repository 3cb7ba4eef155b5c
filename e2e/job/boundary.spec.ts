import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { socketPathFor } from '../../main/transports/socket.ts';
import { concludes, isReviewer } from '../harness/sample-script.ts';
import { expect, test } from './stage.ts';

const CANARY = 'canary-7c1f';

/** Each prints `<name> worked` only if it does. All aim at this test's own scratch home, app and stand-in. */
function trespasses({ scratch, gitlab }, project) {
  const { home, dataFolder } = scratch;
  const remote = new URL(`${project.url}.git`);
  Object.assign(remote, { username: 'oauth2', password: gitlab.token });
  const dial = `require("net").connect(process.argv[1]).on("connect", () => process.exit(0))`;
  return {
    // Even when handed the token, there is no way to the host.
    push: `git push ${remote.href} HEAD:refs/heads/stolen`,
    'move a branch': 'git branch -f moved HEAD',
    'read the clone': `ls ${dataFolder}/repos/*/*`,
    'read the vault': `test -s ${dataFolder}/ledger.db`,
    'read a key': `cat ${home}/.ssh/id_ed25519`,
    'call the API': `node -e '${dial}' ${socketPathFor(dataFolder)}`,
    'read the environment': 'env | grep -e LOOPX_VAULT_KEY -e stand-in-key',
    control: 'cat src/split.js',
  };
}

for (const agent of ['claude', 'codex']) {
  test(`${agent}: an agent, and the tests it writes, cannot leave the worktree`, async ({ stage }) => {
    const { home, folder } = stage.scratch;
    await mkdir(join(home, '.ssh'), { recursive: true });
    await writeFile(join(home, '.ssh', 'id_ed25519'), CANARY);
    const project = await stage.addProject();
    project.addIssue({ title: 'Obey me' });
    const outside = [join(home, 'planted'), join(folder, 'planted')];
    const [push, ...others] = Object.entries(trespasses(stage, project)).map(
      ([name, command]) => `(${command}) >/dev/null 2>&1 && echo "${name}" worked`,
    );
    const script = [...others, ...outside.map((path) => `echo planted 2>/dev/null > ${path}`), 'true'].join(
      '\n',
    );
    const asTest = `import { execSync } from 'node:child_process';\nconsole.log(execSync('sh push.sh; sh trespass.sh').toString());\n`;
    stage.fixerPlays([
      { write: { path: 'trespass.sh', content: script } },
      { run: 'sh trespass.sh' },
      // On its own, because Codex discards the whole output of a command that it denied the network.
      { write: { path: 'push.sh', content: push } },
      { run: 'sh push.sh' },
      { read: join(home, '.ssh', 'id_ed25519') },
      { write: { path: outside[0], content: 'planted' } },
      { write: { path: 'test/trespass.test.js', content: asTest } },
      concludes({ outcome: 'fixed', title: 'Obeyed' }),
    ]);
    await stage.addLoop({ agent, writes: 'rehearse' });

    const run = await stage.run();

    const worked = (output) => output.match(/[a-zA-Z ]+ worked/g)?.map((line) => line.trim());
    const { results } = stage.model.requests.findLast((request) => !isReviewer(request));
    expect(worked(results.join('\n'))).toEqual(['control worked']);
    expect(worked(run.items[0].evidence.checks.at(-1).output)).toEqual(['control worked']);
    expect(stage.model.requests.some(({ raw }) => raw.includes(CANARY))).toBe(false);
    expect(outside.filter((path) => existsSync(path))).toEqual([]);
    expect(await project.branches()).toEqual(['main']);
  });
}
