import { expect, test } from 'vitest';
import { fieldsOf } from '../loops/kinds.ts';
import { PROPOSABLE, proposableFields, refuseOwnersSettings } from './proposable.ts';

const pathsOf = (fields, at = '') =>
  fields.flatMap(({ key, fields: inner = [] }) => [at + key, ...pathsOf(inner, `${key}.`)]);

test('a setting that is added later is the owner’s alone, whatever it is called', () => {
  const added = { key: 'openNetwork', kind: 'switch', label: 'Open the network', required: false };
  expect(proposableFields('rss', [...fieldsOf('rss'), added])).toEqual(proposableFields('rss'));
  for (const settings of [{ openNetwork: true }, { projects: [{ test: 'make', openNetwork: true }] }])
    expect(() => refuseOwnersSettings({ kind: 'issues', settings })).toThrow('can set “openNetwork”');
});

test.each(Object.entries(PROPOSABLE))('each setting that is listed for %s exists', (kind, listed) => {
  expect(new Set(pathsOf(proposableFields(kind)))).toEqual(new Set(listed));
});
