import { expect, test } from 'vitest';
import { partsOf } from './parts.ts';

const KEY = 'k7made4up9value2024';

test.each([
  [`https://chat.example/api/webhooks/1/${KEY}`, [KEY]],
  [`https://chat.example/workflows/triggers/manual?api-version=2016-06-01&sig=${KEY}`, [KEY]],
  [`https://days.example/ical/owner1985%40example.com/${KEY}.ics`, [KEY]],
  ['https://owner:p%40ss+word&1@days.example/organisation-calendar', ['p@ss+word&1']],
  [`1234:${KEY}`, [KEY]],
  ['https://gateway.example/anthropic/v1', []],
])('of %s, only the keys are secret on their own', (address, keys) => {
  expect(partsOf(address).filter(Boolean)).toEqual([address, ...keys]);
});

test('an address and its signing key are each secret', () => {
  expect(partsOf('https://chat.example/hook\nsigning')).toEqual(
    expect.arrayContaining(['https://chat.example/hook', 'signing']),
  );
});
