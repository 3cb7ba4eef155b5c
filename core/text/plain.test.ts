import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { seeded } from '../testing/seeded.ts';
import { clip, oneLine, stripControls } from './plain.ts';

test('drops terminal codes and controls, and keeps tabs, lines and every script', () => {
  const text = '\u001b[31m红\u001b[0m\t👩‍💻\r\n\u001b]0;title\u0007b\0\u202e\rc';
  expect(stripControls(text)).toBe('红\t👩‍💻\nb\nc');
});

test('a clipped text fits its limit and holds no half character', async () => {
  expect([clip('abc', 3), clip('abcd', 3)]).toEqual(['abc', 'ab…']);
  await fc.assert(
    fc.property(fc.string({ unit: 'binary' }), fc.nat(12), (text, limit) => {
      const clipped = clip(text, limit);
      return clipped.length <= limit && clipped.isWellFormed();
    }),
    seeded(),
  );
});

test('whatever the text, no control is left in it, and one line is one line', async () => {
  const unit = fc.oneof(
    fc.constantFrom('\u001b', '[', ']', 'm', '\u0007', '\r', '\n', '\u0085', '\u2028', '\u202e', '\ud83d'),
    fc.string({ unit: 'binary', maxLength: 1 }),
  );
  const property = fc.property(fc.string({ unit }), (text) => {
    expect(stripControls(text)).not.toMatch(/[^\P{Cc}\n\t]|\p{Cs}|[\u202a-\u202e\u2066-\u2069]/u);
    expect(oneLine(text)).not.toMatch(/[\p{Cc}\p{Zl}\p{Zp}]/u);
  });
  await fc.assert(property, seeded(500));
});
