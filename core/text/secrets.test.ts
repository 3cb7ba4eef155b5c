import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { seeded } from '../testing/seeded.ts';
import { ENCODINGS, hostile } from '../testing/texts.ts';
import { findSecrets, redact } from './secrets.ts';

const filler = (length) => 'a1B2c3D4e5'.repeat(20).slice(0, length);
const pem = (edge) => `-----${edge} RSA ${['PRIVATE', 'KEY'].join(' ')}-----`;

test.each([
  ['GitLab token', ['glpat', filler(20)].join('-')],
  ['GitHub token', ['ghp', filler(36)].join('_')],
  ['Slack token', ['xoxb', '123', filler(24)].join('-')],
  ['Anthropic key', ['sk', 'ant', filler(40)].join('-')],
  ['AWS key', ['AKIA', filler(16).toUpperCase()].join('')],
  ['private key', [pem('BEGIN'), filler(64), pem('END')].join('\n')],
  ['private key', [`+${pem('BEGIN')}`, `+${filler(64)}`].join('\n')],
  ['webhook address', ['https://hooks.slack.com', 'services', 'T0000', 'B0000', filler(24)].join('/')],
  ['password in an address', ['postgres://app', `${filler(12)}@db.example.com/app`].join(':')],
])('finds and masks a %s', (kind, secret) => {
  const text = `value="${secret}"`;
  expect(findSecrets(text)).toEqual([kind]);
  expect(redact(text)).not.toMatch(/a1B2c3/i);
  expect(findSecrets(redact(text))).toEqual([]);
});

test.each([
  'commit 3f786850e387550fdab836ed7e6dc881de23001b, task-runner-with-a-very-long-name-that-goes-on-and-on',
  'https://user:password@example.com https://oauth2:${TOKEN}@example.com postgres://app:dev@localhost/app',
  'https://example.com:8443/a@b and git@example.com:team/app.git',
  ['glpat', 'x'.repeat(20)].join('-'),
  `if (text.startsWith('${pem('BEGIN')}')) return;`,
])('raises no alarm for %s', (text) => {
  expect(findSecrets(text, ['', 'a'])).toEqual([]);
});

const random = (length) => fc.stringMatching(new RegExp(`^[A-Za-w0-9]{${length}}$`));
const stored = fc.oneof(
  fc.string({ minLength: 12 }),
  fc.string({ unit: 'grapheme', minLength: 12 }),
  fc.base64String({ minLength: 16 }),
  random(24).map((key) => `https://chat.example/hook?key=${key}`),
);

test.each(Object.entries(ENCODINGS))(
  'a stored secret is found and masked as %s',
  async (_, [write, read]) => {
    const property = fc.property(stored, fc.string(), fc.string(), (secret, before, after) => {
      const text = write(before + secret + after);
      expect(read(text)).toContain(secret);
      expect(findSecrets(text, [secret])).toContain('stored secret');
      expect(read(redact(text, [secret]))).not.toContain(secret);
    });
    await fc.assert(property, seeded(80));
  },
);

test('stored secrets that overlap leave no part of each other behind', async () => {
  const property = fc.property(random(10), random(4), random(12), (start, shared, end) => {
    expect(redact(`(${start}${shared}${end})`, [start + shared, shared + end])).toBe('([redacted])');
  });
  await fc.assert(property, seeded());
});

/** The start of each service's tokens, and the length of the rest. */
const SHAPES = {
  glpat: 20,
  ghp_: 36,
  github_pat_: 82,
  'xoxb-1': 30,
  'sk-ant-': 40,
  'sk-proj-': 40,
  AIza: 35,
  'ya29.': 40,
  npm_: 36,
};

test('a token of a known shape is found and masked wherever it stands, also inside an address or JSON', async () => {
  const tokens = fc.oneof(
    ...Object.entries(SHAPES).map(([start, length]) =>
      random(length).map((rest) => [start.replace('glpat', '$&-'), rest]),
    ),
  );
  const writers = ['plain', 'url', 'form', 'json'].map((name) => ENCODINGS[name][0]);
  const gap = fc.constantFrom(' ', '\n', '\t', '=', ':', '"', '/', '中');
  const property = fc.property(
    tokens,
    hostile,
    gap,
    fc.constantFrom(...writers),
    ([start, rest], around, apart, write) => {
      fc.pre(!/X{8}/.test(rest));
      const text = write(around + apart + start + rest + apart + around);
      expect(findSecrets(text)).not.toEqual([]);
      expect(redact(text)).not.toContain(rest);
    },
  );
  await fc.assert(property, seeded(300));
});

test('copes with half a megabyte of near misses', () => {
  for (const unit of ['eyJ', '://a:', 'sk-', pem('BEGIN'), 'eyJaaaaaaaaaaaa.']) {
    expect(findSecrets(unit.repeat(500_000 / unit.length))).toEqual([]);
  }
});
