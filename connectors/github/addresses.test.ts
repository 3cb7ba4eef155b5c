import { expect, test } from 'vitest';
import { addressesOf, isUpload, numberNamedBy, repositoryNamedBy } from './addresses.ts';

const WEB = 'https://github.com';

test.each([
  ['https://github.com', WEB, 'https://api.github.com', 'https://api.github.com'],
  ['http://www.GitHub.com/team/app', WEB, 'https://api.github.com', 'https://api.github.com'],
  ['https://api.github.com', WEB, 'https://api.github.com', 'https://api.github.com'],
  ['https://corp.ghe.com', 'https://corp.ghe.com', 'https://api.corp.ghe.com', 'https://api.corp.ghe.com'],
  ['https://git.example', 'https://git.example', 'https://git.example/api/v3', 'https://git.example/api'],
  [
    'https://git.example/api/v3',
    'https://git.example',
    'https://git.example/api/v3',
    'https://git.example/api',
  ],
  [
    'https://github.com.example',
    'https://github.com.example',
    'https://github.com.example/api/v3',
    'https://github.com.example/api',
  ],
])('%s leads to its front page and its APIs', (url, web, rest, graph) => {
  expect(addressesOf(url)).toEqual({ web, rest, graph });
});

test('a repository is named by its path, any of its pages or a clone address', () => {
  const names = [
    ' team/app.js ',
    'github.com/team/app.js/',
    `${WEB}/team/app.js/pull/3/files?w=1`,
    `${WEB}/team/app.js.git`,
    'git@github.com:team/app.js.git',
  ];
  expect(new Set(names.map((name) => repositoryNamedBy(WEB, name)))).toEqual(new Set(['team/app.js']));
  const wrong = ['', 'app', 'team/..', '../user', 'a/b/c', 'team/a b', 'https://elsewhere.example/team/app'];
  expect(wrong.filter((name) => repositoryNamedBy(WEB, name))).toEqual([]);
});

test('an issue’s address is not a pull request’s, nor another host’s', () => {
  const named = { path: 'team/app', number: '7' };
  expect(numberNamedBy(WEB, 'issues', `${WEB}/team/app/issues/7#issuecomment-1`)).toEqual(named);
  expect(numberNamedBy(WEB, 'issues', 'team/app#7')).toEqual(named);
  expect(numberNamedBy(WEB, 'pull', `${WEB}/team/app/pull/7/files`)).toEqual(named);
  expect(numberNamedBy(WEB, 'issues', `${WEB}/team/app/pull/7`)).toBeUndefined();
  expect(numberNamedBy(WEB, 'pull', 'https://elsewhere.example/team/app/pull/7')).toBeUndefined();
});

test.each([
  [WEB, 'https://private-user-images.githubusercontent.com/1/2.png?jwt=x', true],
  [WEB, 'https://camo.githubusercontent.com/1', false],
  [WEB, 'https://user-images.githubusercontent.com.example/1.png', false],
  ['https://git.example', 'https://media.git.example/user/1/files/a', true],
  ['https://git.example', 'https://notgit.example/user/1/files/a', false],
  ['https://git.example', 'https://git.example/settings/a', false],
])('for %s, that %s is an upload is %s', (web, address, expected) => {
  expect(isUpload(web, new URL(address))).toBe(expected);
});
