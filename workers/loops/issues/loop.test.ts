import { expect, test } from 'vitest';
import { ticketBranch } from './branch.ts';
import { loop } from './loop.ts';

const issue = (key, labels = []) => ({
  project: 'ENG',
  issue: key,
  reference: key,
  title: 'Add',
  body: '',
  labels,
  open: true,
  version: '1',
});

/** A tracker and a code host that are both stand-ins, and a ledger that knows nothing. */
async function discover(assigned, { projects = [{ project: 'ENG', repository: 'app' }], code = {} } = {}) {
  const all = [...assigned];
  const project = async (name) => ({ id: name, path: name });
  const accounts = {
    tickets: {
      issues: {
        project,
        assigned: async () => assigned,
        issue: async (ref) => all.find((each) => each.issue === ref.issue),
        comments: async () => [],
      },
    },
    host: { issues: { project }, code: { changeFrom: async () => undefined, ...code } },
  };
  const grant = { accounts: Object.keys(accounts).map((id) => ({ id, type: 'gitlab' })) };
  const { leads, problems } = await loop.discover({
    job: { grant, host: async () => [], capability: async (id, name) => accounts[id][name] },
    loop: {
      use: ['tickets', 'host'],
      settings: {
        projects: projects.map((each) => ({ account: 'tickets', repositoryAccount: 'host', ...each })),
      },
    },
    record() {},
    recall: async () => undefined,
    remember: async () => undefined,
  });
  expect(problems).toEqual([]);
  return leads;
}

test('an issue that is taken off the owner during a run is not worked', async () => {
  const assigned = [issue('ENG-1'), issue('ENG-2')];
  const [first, second] = await discover(assigned);
  assigned.pop();
  expect(await first.open()).toHaveProperty('item');
  expect(await second.open()).toEqual({ skip: expect.stringContaining('no longer yours') });
});

test('a ticket gets one merge request even from a new install, and none beside a person’s', async () => {
  const assigned = [issue('ENG-1'), issue('ENG-2')];
  const code = {
    changeFrom: async (_, branch) =>
      branch === ticketBranch(assigned[0]) ? { origin: 'loopx', state: 'merged' } : undefined,
    changesCiting: async (_, key) =>
      key === 'ENG-2' ? [{ reference: '!4', origin: 'person', state: 'open' }] : [],
  };
  const [first, second] = await discover(assigned, { code });
  expect(await first.open()).toEqual({ skip: expect.stringContaining('already') });
  expect(await second.open()).toEqual({ skip: expect.stringContaining('!4') });
});

test('labels share one tracker’s project among repositories, and no issue goes to two', async () => {
  const projects = [
    { project: 'ENG', repository: 'web', label: 'frontend' },
    { project: 'ENG', repository: 'api' },
  ];
  const leads = await discover([issue('ENG-1'), issue('ENG-2', ['Frontend'])], { projects });
  expect(leads.map(({ reference, source }) => `${reference} ${source}`)).toEqual([
    'ENG-2 host/web',
    'ENG-1 host/api',
  ]);
});
