import { json, type Reply } from '../loopback.ts';
import type { Routes } from '../routes.ts';
import { notFound, page, refusal, type RepositoryCall } from './call.ts';
import type { Job, Repository, Run } from './repository.ts';
import { repositoryView, type View } from './views.ts';

const LEGACY_PERMISSION = { admin: 'admin', maintain: 'write', write: 'write', triage: 'read', read: 'read' };

export const repositoryRoutes: Routes<RepositoryCall> = {
  'GET /': ({ repository }) => json(200, repositoryView(repository)),
  'GET /collaborators/:login/permission': ({ repository: { roles }, token }, login) => {
    if (LEGACY_PERMISSION[roles[token.user] ?? 'read'] === 'read') {
      return refusal(403, 'Must have push access to view collaborator permission.');
    }
    const role = roles[login];
    const view = { permission: role ? LEGACY_PERMISSION[role] : 'none', role_name: role };
    return json(200, view satisfies View<'repository-collaborator-permission'>);
  },
  'GET /tags': async (call) => {
    const format =
      '--format=%(refname:short) %(if)%(*objectname)%(then)%(*objectname)%(else)%(objectname)%(end)';
    const lines = (await call.repository.git('tag', '--sort=-refname', format)).split('\n').filter(Boolean);
    const tags = lines.map((line) => line.split(' '));
    return page(
      call,
      tags.map(([name, sha]) => ({ name, commit: { sha } }) satisfies View<'tag'>),
    );
  },
  'GET /compare/:range': compare,
  'GET /commits': async (call) =>
    page(call, (await commitViews(call, call.query.sha ?? 'main')).toReversed()),
  'GET /commits/:sha/status': ({ repository }, sha) => {
    const state = repository.statuses.get(sha);
    return json(200, {
      state: state ?? 'pending',
      total_count: state ? 1 : 0,
    } satisfies View<'combined-commit-status'>);
  },
  'GET /commits/:sha/check-runs': (call, sha) => {
    const { runs, checks } = call.repository;
    const view = (slug: string, conclusion: Run['conclusion']) =>
      ({
        app: { slug },
        status: conclusion ? 'completed' : 'in_progress',
        conclusion: conclusion ?? null,
      }) satisfies View<'check-run'>;
    const all = [
      ...runs
        .filter(({ commit }) => commit === sha)
        .map(({ conclusion }) => view('github-actions', conclusion)),
      ...(checks.has(sha) ? [view('other-ci', checks.get(sha))] : []),
    ];
    return page(call, all, (some) => ({ total_count: all.length, check_runs: some }));
  },
  'GET /actions/runs': (call) => {
    const { repository, query } = call;
    const found = repository.runs.filter(
      ({ branch, commit }) => (query.branch ?? branch) === branch && (query.head_sha ?? commit) === commit,
    );
    const views = found.reverse().map((run) => runView(repository, run));
    return page(call, views, (some) => ({ total_count: found.length, workflow_runs: some }));
  },
  'GET /actions/runs/:id/attempts/:attempt/jobs': (call, id, attempt) => {
    const run = call.repository.runs.find((each) => `${each.id}` === id);
    const views = run?.jobs[Number(attempt) - 1]?.map((job) => jobView(call.repository, run, job));
    return views ? page(call, views, (jobs) => ({ total_count: views.length, jobs })) : notFound();
  },
  'GET /actions/jobs/:id/logs': ({ site, repository }, id) => {
    const job = repository.runs.flatMap(({ jobs }) => jobs.flat()).find((each) => `${each.id}` === id);
    if (!job) return notFound();
    const { log } = job;
    if (log === undefined) return refusal(410, 'Server Error');
    const path = `/_services/pipelines/logs/${id}`;
    site.files.set(path, () =>
      typeof log === 'string' ? { status: 200, body: log } : { status: 200, stream: log() },
    );
    return { status: 302, headers: { location: `${site.fileStore}${path}?signature=made-up` } };
  },
};

/** Oldest first. */
async function commitViews({ repository }: RepositoryCall, revisions: string): Promise<View<'commit'>[]> {
  const log = await repository.git(
    'log',
    '--reverse',
    '--topo-order',
    '-z',
    '--format=%H%n%an%n%cI%n%B',
    revisions,
  );
  return log
    .split('\0')
    .filter(Boolean)
    .map((entry) => {
      const [sha, name, date, ...message] = entry.trimEnd().split('\n');
      const commit = { message: message.join('\n'), author: { name, date }, committer: { name, date } };
      return { sha, commit, html_url: `${repository.url}/commit/${sha}` } satisfies View<'commit'>;
    });
}

async function compare(call: RepositoryCall, range = ''): Promise<Reply> {
  const { repository } = call;
  const [base = '', head = ''] = range.split('...');
  const mergeBase = await repository.git('merge-base', base, head).catch(() => undefined);
  if (!mergeBase) return notFound();
  const all = await commitViews(call, `${base}..${head}`);
  return page(
    call,
    all,
    (commits) =>
      ({
        merge_base_commit: { sha: mergeBase },
        total_commits: all.length,
        commits,
      }) satisfies View<'commit-comparison'>,
  );
}

function runView(repository: Repository, run: Run) {
  return {
    id: run.id,
    name: run.workflow,
    workflow_id: repository.runs.findIndex(({ workflow }) => workflow === run.workflow) + 1,
    run_attempt: run.jobs.length,
    head_branch: run.branch,
    head_sha: run.commit,
    head_repository: { id: run.forkId ?? repository.id },
    status: run.conclusion ? 'completed' : 'in_progress',
    conclusion: run.conclusion ?? null,
    created_at: run.createdAt,
    html_url: `${repository.url}/actions/runs/${run.id}`,
  } satisfies View<'workflow-run'>;
}

function jobView({ url }: Repository, run: Run, { id, name, conclusion }: Job) {
  return {
    id,
    name,
    status: 'completed',
    conclusion,
    html_url: `${url}/actions/runs/${run.id}/job/${id}`,
    steps: [
      { name: 'Set up job', conclusion: 'success' },
      { name: `Run ${name}`, conclusion },
    ],
  } satisfies View<'job'>;
}
