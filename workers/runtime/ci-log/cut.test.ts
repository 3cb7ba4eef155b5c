import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { seeded } from '../../../core/testing/seeded.ts';
import { cutLog, excerptText, feed, startCut } from './cut.ts';

const TOKEN = `glpat-${'aB3dE6gH9j'.repeat(2)}`;
const noise = (count, word = 'compiling') =>
  Array.from({ length: count }, (_, n) => `${word} module ${n}\n`).join('');

async function* chunked(log, size) {
  const bytes = Buffer.from(log);
  for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
}
const cut = (log, { size = 65_536, known = [] } = {}) => cutLog(chunked(log, size), known);
const textOf = async (log, options) => excerptText(await cut(log, options));

describe('what is kept', () => {
  test('an error far from both ends, with its context and its line number', async () => {
    const excerpt = await cut(`${noise(5000)}src/a.ts(3,1): error TS2304: no such name\n${noise(5000)}`);
    expect(excerpt.lines).toContainEqual({ number: 5001, text: 'src/a.ts(3,1): error TS2304: no such name' });
    expect(excerpt.totalLines).toBe(10_001);
    expect(excerptText(excerpt)).toMatch(
      /^compiling module 4997\n[^]*module 7\n\[… 4922 lines left out …\]\n/,
    );
  });

  test('the first error and the last, among thousands', async () => {
    const text = await textOf(`error: the cause\n${noise(5000, 'error in')}error: the sum\n${noise(500)}`);
    expect(text).toContain('error: the cause');
    expect(text).toContain('error: the sum');
  });

  test.each([
    'section_end:1700000000:step_script\r\u001b[0K',
    '2026-01-05T10:00:00.1234567Z ##[error]Process completed with exit code 1.',
  ])('the end of the script, however much the runner prints after %j', async (end) => {
    const text = await textOf(`${noise(500)}3 is not 4\n${end}\n${noise(900, 'error dump')}Job over\n`);
    expect(text).toContain('3 is not 4');
    expect(text).toContain('Job over');
  });

  test('both ends of one endless line', async () => {
    const text = await textOf(`Running ${'. '.repeat(500_000)}then it broke`);
    expect(text).toMatch(/^Running \. .*then it broke$/);
    expect(text.length).toBeLessThanOrEqual(500);
  });
});

test.each([
  ['colours', '\u001b[31;1mred\u001b[0m\r\n', 'red'],
  ['a progress bar', `${'10%\r'.repeat(50_000)}100% done\r\n`, '100% done'],
  ['sections', '\u001b[0Ksection_start:17:deps[collapsed=true]\r\u001b[0KInstall\n', 'Install'],
  ['output before a section’s end', 'no newlinesection_end:17:deps\r\u001b[0K\n', 'no newline'],
  ['timestamps and groups', '\ufeff2026-01-05T10:00:00.1234567Z ##[group]Run make\n', 'Run make'],
  ['continued lines', '2026-01-05T10:00:00.1Z 01O one \n2026-01-05T10:00:00.2Z 01O+line\n', 'one line'],
  ['invalid UTF-8', Buffer.from([0x61, 0xff, 0x00, 0x62, 0xe4, 0xb8]), 'a\ufffdb\ufffd'],
  ['nothing', '', ''],
])('a log with %s reads as a terminal shows it', async (_, log, shown) => {
  expect(await textOf(log)).toBe(shown);
});

describe('secrets', () => {
  test('are masked wherever the chunks divide the log', async () => {
    const log = `构建 ${TOKEN}\n${TOKEN.slice(0, 9)}\u001b[0m${TOKEN.slice(9)}\nown plain-old-value\n`;
    await fc.assert(
      fc.asyncProperty(fc.integer({ min: 1, max: 60 }), async (size) => {
        const text = await textOf(log, { size, known: ['plain-old-value'] });
        expect(text).toBe('构建 [redacted]\n[redacted]\nown [redacted]');
      }),
      seeded(),
    );
  });

  test('leave no half behind where a long line is cut', async () => {
    for (const at of [335, 3985, 3995]) {
      const padding = '\u001b[m'.repeat(at > 500 ? at / 3 : 0) || 'x'.repeat(at);
      const text = await textOf(`${padding} ${TOKEN} ${'y '.repeat(9000)}${TOKEN} ${padding}`);
      expect(text).not.toMatch(/aB3|H9j/);
    }
  });

  test('in a private key are masked even when its first line is not kept', async () => {
    const body = `${'QUJD'.repeat(16)}\n`.repeat(90);
    const log = `-----BEGIN RSA PRIVATE KEY-----\n${body}QUJD==\n-----END RSA PRIVATE KEY-----\nDone\n`;
    const text = await textOf(log);
    expect(text).not.toMatch(/QUJD|BEGIN/);
    expect(text).toMatch(/Done$/);
  });

  test.each([
    'DEPLOY_TOKEN=hunter2hunter2',
    '{"password": "hunter2 hunter2"}',
    'Authorization: Bearer hunter2hunter2',
    'login --password hunter2hunter2',
    'https://ci:hunter2hunter2@git.example.com/a.git',
  ])('are known by their name in %s', async (line) => {
    expect(await textOf(line)).not.toContain('hunter2');
  });
});

test.each([
  ['ordinary lines', noise(2000)],
  ['errors', noise(2000, 'error in')],
  ['one endless line', 'x'.repeat(60_000)],
  ['long errors', `error ${'x'.repeat(30_000)}\nsection_end:1:step_script\n`],
  ['continued lines', '2026-01-05T10:00:00.2Z 01O+more\n'.repeat(1000)],
  ['a progress bar', '50%\r'.repeat(15_000)],
])('what the cutter holds stops growing on a log of %s', (_, text) => {
  const state = startCut();
  const heldAfter = (chunks) => {
    for (let n = 0; n < chunks; n++) feed(state, Buffer.from(text));
    return JSON.stringify(state).length;
  };
  const early = heldAfter(80);
  expect(early).toBeLessThan(3_000_000);
  expect(heldAfter(80)).toBeLessThan(early + 500);
});

describe('the signature', () => {
  const signature = async (log) => (await cut(log)).signature;
  const run = (n, tests = ['adds', 'rounds']) =>
    `${noise(n)}${noise(10)}${tests.map((name) => `FAIL ${name} (${n} ms) at /tmp/x${n}/a.js:${n}:3\n`).join('')}` +
    `${noise(6)}Error: 2026-01-0${n}T10:00:0${n}Z commit ${n}abcdef12 exit code 1\n`;

  test('ignores times, ids, temporary paths and order', async () => {
    expect(await signature(run(1))).toBe(await signature(run(7, ['rounds', 'adds'])));
  });

  test.each([
    [run(1), run(1, ['adds', 'divides'])],
    ['error TS2304', 'error TS2345'],
    ['exit code 1', 'exit code 137'],
    ['a.txt differs\nERROR: Job failed', 'lock file is old\nERROR: Job failed'],
  ])('tells different failures apart (%#)', async (one, other) => {
    expect(await signature(one)).not.toBe(await signature(other));
  });
});
