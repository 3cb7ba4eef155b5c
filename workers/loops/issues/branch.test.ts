import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { LoopBranch } from '../../../core/effects.ts';
import { seeded } from '../../../core/testing/seeded.ts';
import { branchName } from './branch.ts';

test('a branch is named for its issue', () => {
  expect(branchName({ issue: '7', title: 'Café: crash on “Save”!' }, false)).toBe(
    'loop/7-cafe-crash-on-save',
  );
  expect(branchName({ issue: '7', title: '保存时崩溃' }, false)).toBe('loop/7-issue');
});

test('G11: a confidential issue gives its branch neither its title nor its file name', () => {
  expect(branchName({ issue: '7', title: 'Token leak' }, true)).toBe('loop/7-issue');
  expect(branchName({ issue: 'token-leak.md', title: 'Token leak' }, true)).not.toContain('leak');
});

test('files whose names share a slug get different branches', () => {
  const names = ['崩溃.md', '卡住.md'].map((issue) => branchName({ issue, title: '' }, false));
  expect(new Set(names).size).toBe(2);
});

test('any issue gives a branch that the effects door accepts', async () => {
  const text = fc.string({ unit: 'binary', maxLength: 200 });
  const issue = fc.record({ issue: fc.oneof(text, fc.nat().map(String)), title: fc.oneof(text, fc.lorem()) });
  const accepted = (subject, secret) => LoopBranch.safeParse(branchName(subject, secret)).success;
  await fc.assert(fc.property(issue, fc.boolean(), accepted), seeded());
});
