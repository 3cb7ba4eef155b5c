import { z } from 'zod';
import { hasPassed, type CheckResult } from '../../../../core/evidence.ts';
import { t } from '../../../../core/i18n/index.ts';
import { cutLog } from '../../../runtime/ci-log/cut.ts';
import { fetchTarget } from '../../../runtime/projects.ts';
import { inCheckout } from '../checkout.ts';
import { whole, type Scene, type Sighting } from '../subject.ts';
import { fingerprint } from './fingerprint.ts';

/** What the checks came to for one commit and one set of settings. */
const Verdict = z.object({ of: z.string(), failure: z.string().optional() });

/** One item while the target branch is red, whose revision is the way in which it fails. */
export async function readTests({ turn, project }: Scene): Promise<Sighting[]> {
  if (!project) return [];
  const { job } = turn;
  const target = await fetchTarget(job, project);
  const { branch, commit } = target;
  const key = `tests/${project.code.account}/${project.code.id}/${branch}`;
  const of = fingerprint(commit, project.settings);
  const isNew = async (revision: string) => (await job.host('items.pending', [{ key, revision }])).length > 0;
  const tell = (text: string): [] => {
    turn.record({ type: 'note', text });
    return [];
  };
  const known = t('{{branch}} is red, in a way that has been dealt with before.', { branch });

  const last = await turn.recall('verdict', Verdict);
  if (last?.of === of) {
    if (!last.failure) return tell(t('{{branch}} has not moved since its checks passed.', { branch }));
    if (!(await isNew(last.failure))) return tell(known);
  }
  const results = await inCheckout({ job, project, target, log: turn, checks: true }, async (_, all) => all);
  const failed = results.find((check) => !hasPassed(check));
  const failure = failed && (await signatureOf(branch, failed));
  await turn.remember('verdict', { of, failure });
  if (!failed || !failure) return [];
  if (!(await isNew(failure))) return tell(known);

  const reference = `${project.code.path}:${branch}`;
  return [
    whole({
      item: { key, revision: failure, reference, title: t('Red tests'), confidential: false },
      text: `This command fails on ${branch} (${failed.status}): ${failed.command}\n\n${failed.output}`,
      failedCommit: commit,
    }),
  ];
}

/** The same from one commit to the next, for as long as the same thing is wrong. */
async function signatureOf(branch: string, { command, output }: CheckResult): Promise<string> {
  async function* log(): AsyncIterable<Uint8Array> {
    yield Buffer.from(output);
  }
  return fingerprint(branch, command, (await cutLog(log(), [])).signature);
}
