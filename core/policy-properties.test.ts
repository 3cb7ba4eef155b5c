import * as fc from 'fast-check';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { expect, test } from 'vitest';
import { Effect, EffectKind, LoopBranch, MailLabel, WritesMode } from './effects.ts';
import { checkEffect, describePermissions, makeSafe, needsApproval } from './policy.ts';
import { maybe, seeded } from './testing/seeded.ts';
import { CLOSES, hostile } from './testing/texts.ts';

const KINDS = EffectKind.options;
const ACCOUNTS = ['code', 'chat', 'Code', 'code ', '', '__proto__'];
const some = (values) => fc.subarray(values, { size: 'max' });
const writers = fc
  .record({
    loop: fc.record({
      use: some(ACCOUNTS),
      notify: some(ACCOUNTS),
      writes: fc.constantFrom(...WritesMode.options),
    }),
    manifest: fc.record({ effects: some(KINDS) }),
    services: fc
      .array(fc.tuple(fc.constantFrom(...ACCOUNTS), fc.record({ effects: some(KINDS) })))
      .map((all) => new Map(all)),
  })
  .map((writer) => ({ ...writer, connectorOf: (account) => writer.services.get(account) }));

function passes(writer, account, kind) {
  try {
    checkEffect(writer, account, { kind });
    return true;
  } catch (error) {
    expect(error.problem.kind).toBe('refused');
    return false;
  }
}

test('a write passes only if the loop, the owner and the service all allow it, and the card says the same', async () => {
  const property = fc.property(writers, (writer) => {
    const { loop, manifest, services } = writer;
    const wanted = [
      ...loop.notify.map((account) => [account, 'message.send']),
      ...loop.use.flatMap((account) =>
        manifest.effects.filter((kind) => kind !== 'message.send').map((kind) => [account, kind]),
      ),
    ].filter(([account, kind]) => services.get(account)?.effects.includes(kind));
    const passed = ACCOUNTS.flatMap((account) =>
      KINDS.filter((kind) => passes(writer, account, kind)).map((kind) => [account, kind]),
    );
    expect(new Set(passed.map(String))).toEqual(new Set(wanted.map(String)));

    const kinds = [...new Set(wanted.map(([, kind]) => kind))];
    const held = loop.writes === 'act' ? [] : kinds.filter((kind) => kind !== 'message.send');
    expect(kinds.filter((kind) => needsApproval(loop.writes, kind))).toEqual(held);
    const { can, asksFirst } = describePermissions(writer);
    const deeds = can.filter((line) => !line.startsWith('Read from'));
    expect([deeds.length, asksFirst.length]).toEqual([kinds.length - held.length, held.length]);
  });
  await fc.assert(property, seeded(100));
});

test('no branch but one of loop/, and no mail label but one of Loop/, can be a target', async () => {
  const pieces = [
    'loop/',
    'Loop/',
    'a',
    '7',
    '-',
    '/',
    '..',
    'main',
    'TRASH',
    ':',
    '+',
    ' ',
    '\n',
    '*',
    '"',
    '\\',
    '@{',
    '.lock',
    '中',
  ];
  const rest = fc.array(fc.constantFrom(...pieces), { maxLength: 4 }).map((parts) => parts.join(''));
  const property = fc.property(
    fc.constantFrom('loop/a', 'Loop/A', 'loop/', 'Loop/', '', '+', '-'),
    rest,
    (start, end) => {
      const name = start + end;
      const [top, ...below] = name.split('/');
      if (LoopBranch.safeParse(name).success)
        expect([top, below.length, /[\s:+*"\\@.]/.test(name)]).toEqual(['loop', 1, false]);
      if (MailLabel.safeParse(name).success)
        expect([top, below.length, /[\n*"\\.]/.test(name)]).toEqual(['Loop', 1, false]);
    },
  );
  await fc.assert(property, seeded(1000));
});

const ISSUE = { project: 'team/app', issue: '7' };
const CHANGE = { project: 'team/app', change: '7' };
const PLACE = { channel: 'C1', thread: '1.2' };

/** Every kind, with `text` wherever words can go. */
const EFFECTS = {
  'issue.comment': (text) => ({ ...ISSUE, body: text, internal: false }),
  'issue.label': () => ({ ...ISSUE, label: 'loop:asked' }),
  'branch.push': () => ({ project: 'team/app', branch: 'loop/7', commit: 'a'.repeat(40) }),
  'change.open': (text) => ({
    project: 'team/app',
    branch: 'loop/7',
    target: 'main',
    title: text,
    body: text,
  }),
  'change.reply': (text) => ({ ...CHANGE, thread: '1', body: text }),
  'review.draft': (text) => ({
    ...CHANGE,
    range: { base: 'a', start: 'a', head: 'b' },
    body: text,
    notes: [{ position: { path: 'a', oldPath: 'a' }, body: text }],
  }),
  'mail.label': () => ({ message: '1', label: 'Loop/Urgent' }),
  'mail.draft': (text) => ({
    message: '1',
    to: [{ name: '', address: 'a@example.com' }],
    subject: text,
    body: text,
  }),
  'message.send': (text) => ({
    digest: {
      title: text,
      summary: text,
      urgency: 'routine',
      sections: [{ heading: text, lines: [{ text, url: text, detail: text }] }],
    },
  }),
  'chat.send': (text) => ({ ...PLACE, body: text, attachment: { name: 'a.md', text } }),
  'chat.mark': (text) => ({ ...PLACE, message: '1', state: 'done', body: text }),
};
const RENDERED = new Set(['issue.comment', 'change.open', 'change.reply', 'review.draft']);
const SECRET = 'k7stored4value9';
const leaves = (value, path = '') =>
  typeof value === 'object'
    ? Object.entries(value).flatMap(([key, part]) => leaves(part, `${path}.${key}`))
    : [[path, value]];
const nodesOf = (node) => [node, ...(node.children ?? []).flatMap(nodesOf)];

/** The secret, perhaps with something in it that a reader does not see. */
const hidden = fc
  .tuple(fc.nat(SECRET.length), fc.constantFrom('', '\0', '\u001b[1m', '\u202e', '\ufeff'))
  .map(([at, unseen]) => SECRET.slice(0, at) + unseen + SECRET.slice(at));

function dangersIn(kind, path, text) {
  const isRendered = RENDERED.has(kind);
  const dangers = {
    secret: text.includes(SECRET),
    control: /[^\P{Cc}\n\t]|\u202e/u.test(text),
    'second line': ['.title', '.subject'].includes(path) && text.includes('\n'),
    'quick action': isRendered && /^\/(?:merge|close)(?:\s|$)/im.test(text),
    'closing words': isRendered && CLOSES.test(text),
    'HTML or image':
      isRendered && nodesOf(fromMarkdown(text)).some(({ type }) => /^(?:html|image)/.test(type)),
  };
  return Object.keys(dangers).filter((name) => dangers[name]);
}

test.each(KINDS)('%s goes out with its target unchanged, its words inert and no secret', async (kind) => {
  const blank = new Map(leaves({ kind, ...EFFECTS[kind]('words') }));
  const property = fc.property(hostile, maybe(hidden), hostile, (before, secret, after) => {
    const given = { kind, ...EFFECTS[kind]([before, ' ', secret, after].join('')) };
    fc.pre(Effect.safeParse(given).success);
    const { effect, hadSecret } = makeSafe(given, [SECRET]);
    expect(Effect.safeParse(effect).error).toBeUndefined();
    expect(makeSafe(effect, [SECRET])).toEqual({ effect, hadSecret: false });

    expect(hadSecret).toBe(secret !== undefined && [...blank.values()].includes('words'));

    for (const [path, value] of leaves(effect)) {
      if (blank.get(path) === 'words') expect(dangersIn(kind, path, value), path).toEqual([]);
      else expect(value).toBe(blank.get(path));
    }
  });
  await fc.assert(property, seeded(60));
});
