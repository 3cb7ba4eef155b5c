import { expect, test } from 'vitest';
import { accountsOfProject } from './project-accounts.ts';
import { ProjectSettings } from './project-settings.ts';

const OFFERS = { lab: ['issues', 'code'], hub: ['issues', 'code'], tickets: ['issues'], wiki: ['pages'] };

function resolve(use, settings) {
  const offers = use.map((id) => ({ id, capabilities: OFFERS[id] }));
  return Object.values(accountsOfProject(ProjectSettings.parse(settings), offers));
}

test.each([
  [['lab'], {}, ['lab', 'lab']],
  [['lab', 'wiki'], {}, ['lab', 'lab']],
  [['lab'], { repository: 'team/app' }, ['lab', 'lab']],
  [['lab', 'tickets'], { repository: 'team/app' }, ['tickets', 'lab']],
  [['lab', 'tickets'], { account: 'lab' }, ['lab', 'lab']],
  [['lab', 'hub', 'tickets'], { repository: 'team/app', repositoryAccount: 'hub' }, ['tickets', 'hub']],
])('with %j, the project %j is served by %j', (use, settings, expected) => {
  expect(resolve(use, settings)).toEqual(expected);
});

test.each([
  [['lab', 'hub'], {}, 'does not say which'],
  [['lab', 'tickets'], {}, 'does not say which'],
  [['lab', 'tickets'], { account: 'tickets' }, 'holds issues but no code'],
  [['lab', 'hub', 'tickets'], { repository: 'team/app' }, 'which account holds team/app'],
])('with %j, the project %j is not guessed at', (use, settings, message) => {
  expect(() => resolve(use, settings)).toThrow(message);
});
