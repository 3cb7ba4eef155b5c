import { DAY, instant } from '../../core/basics.ts';
import { commitOf } from '../../core/goals/testing/goal.ts';

const PROJECT = { id: '1', path: 'team/app', defaultBranch: 'main' };
const PATCH = '@@ -1,1 +1,1 @@\n-const before = 1;\n+const after = 2;';

/** A stand-in for a code host, in memory. What people open there they close again after a few days. */
export function standInCodeHost(now) {
  const [issues, changes, tags, branches] = [[], [], [], new Map([['main', commitOf('main')]])];
  const stamps = () => ({ createdAt: instant(now()), updatedAt: instant(now()) });
  const openOf = (origin, more = () => true) =>
    changes.filter((one) => one.state === 'open' && one.origin === origin && more(one));
  const assigned = async () => issues.filter(({ open }) => open);
  const issueAt = (ref) => issues.find(({ issue }) => issue === ref.issue);
  const changeAt = (ref) => changes.find(({ change }) => change === ref.change);

  function addChange(title, more) {
    const change = `${now()}${changes.length}`;
    const made = {
      project: '1',
      change,
      reference: `team/app!${change}`,
      url: `https://code.example/changes/${change}`,
      title,
      description: '',
      author: 'teammate',
      origin: 'person',
      reviewers: [],
      ...stamps(),

      state: 'open',
      draft: false,
      hasConflicts: false,
      branch: title,
      target: 'main',
      head: commitOf(title),
      ...more,
    };
    changes.push(made);
    return made;
  }

  return {
    branches,
    arrive: {
      issue(title) {
        const issue = title.replace(/\D/g, '');
        const own = {
          issue,
          title,
          reference: `team/app#${issue}`,
          url: `https://code.example/issues/${issue}`,
        };
        const usual = { project: '1', body: '', author: 'teammate', labels: [], confidential: false };
        issues.push({ ...own, ...usual, ...stamps(), open: true, version: '1', comments: [] });
      },
      change: (title) => addChange(title, { reviewers: ['owner'] }),
      pipeline: (title) => addChange(title, { author: 'owner', checks: 'failed' }),
      tag: (name) => tags.push({ name, commit: commitOf(name) }),
    },
    closeOld() {
      const isOld = ({ createdAt }) => Date.parse(createdAt) < now() - 5 * DAY;
      for (const issue of issues.filter(isOld)) issue.open = false;
      for (const change of changes.filter(isOld)) change.state = 'merged';
    },
    /** Returns the effect's result, and the name of what it was about. */
    store(effect) {
      if (effect.kind === 'change.open') {
        const { title, branch, resolves } = effect;
        const { url, reference } = addChange(title, {
          branch,
          resolves,
          origin: 'loopx',
          head: branches.get(branch),
        });
        return { about: resolves ? issueAt({ issue: resolves }).title : 'goal', result: { url, reference } };
      }
      if (effect.kind === 'review.draft') return { about: changeAt(effect).title };
      const issue = issueAt(effect);
      const comment = { id: `${now()}`, author: 'owner', origin: 'loopx', internal: false, ...stamps() };
      if (effect.kind === 'issue.comment') issue.comments.push({ ...comment, body: effect.body });
      issue.version += '+';
      return { about: issue.title };
    },
    reads: {
      issues: {
        projects: async () => [PROJECT],
        project: async () => PROJECT,
        assigned,
        allAssigned: assigned,
        issue: async (ref) => issueAt(ref),
        comments: async (ref) => issueAt(ref).comments,
        images: async () => ({ images: [], skipped: [] }),
      },
      code: {
        remote: async () => ({ url: 'https://code.example/team/app.git' }),
        changesFor: async ({ issue }) => changes.filter(({ resolves }) => resolves === issue),
        changeFrom: async (_project, branch) => changes.findLast((one) => one.branch === branch),
        author: async () => ({ name: 'owner', email: 'owner@example.com' }),
      },
      changes: {
        authored: async () => [...openOf('loopx'), ...openOf('person', ({ author }) => author === 'owner')],
        toReview: async () => openOf('person', ({ reviewers }) => reviewers.length > 0),
        change: async (ref) => changeAt(ref),
        locate: async (url) => changes.find((one) => one.url === url),
        diff: async (ref) => ({
          range: { base: commitOf('main'), start: commitOf('main'), head: changeAt(ref).head },
          files: [{ path: 'a.ts', oldPath: 'a.ts', status: 'modified', patch: PATCH }],
          isCut: false,
        }),
        threads: async () => [],
        drafts: async () => [],
      },
      ci: {
        async latest(project, of) {
          const {
            branch = 'main',
            head = commitOf('main'),
            checks = 'passed',
            createdAt,
          } = changeAt(of) ?? stamps();
          return [{ project, id: branch, attempt: '1', branch, commit: head, status: checks, createdAt }];
        },
        failedJobs: async ({ project, id }) => [{ project, id, name: 'test' }],
        async *log() {
          yield Buffer.from('Error: expected 1 to be 2\n');
        },
      },
      tags: {
        list: async () => tags,
        between: async (_project, _from, id) => ({
          commits: [{ id, message: 'Mend a thing', author: 'teammate' }],
          changes: [],
          isCut: false,
        }),
      },
      todos: { pending: async () => [] },
    },
  };
}
