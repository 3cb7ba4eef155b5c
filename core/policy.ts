import type { Permissions } from './api/loops.ts';
import { EffectKind, type Effect, type WritesMode } from './effects.ts';
import { phrase, series, t } from './i18n/index.ts';
import type { LoopConfig } from './loop-config.ts';
import type { ConnectorManifest, LoopManifest } from './manifests.ts';
import { fail } from './problem.ts';
import { inertLine, inertMarkdown } from './text/inert.ts';
import { stripControls } from './text/plain.ts';
import { findSecrets, redact } from './text/secrets.ts';

const LONGEST_TEXT = 200_000;

/** Who wants to write, and what is known about the accounts. */
export interface Writer {
  readonly loop: Pick<LoopConfig, 'use' | 'notify' | 'writes'>;
  readonly manifest: Pick<LoopManifest, 'effects' | 'mode' | 'abilities'>;
  connectorOf(account: string): Pick<ConnectorManifest, 'effects' | 'protection'> | undefined;
}

const DEEDS: Readonly<Record<EffectKind, string>> = {
  'issue.comment': phrase('Comment on issues'),
  'issue.label': phrase('Add loop: labels to issues'),
  'branch.push': phrase('Push to its own loop/ branches'),
  'change.open': phrase('Open merge requests'),
  'change.reply': phrase('Reply in the threads of its own merge requests'),
  'review.draft': phrase('Leave draft reviews that only you can see'),
  'mail.label': phrase('Add Loop/ labels to mail'),
  'mail.draft': phrase('Leave replies in your Drafts'),
  'message.send': phrase('Send messages to your own channels'),
  'chat.send': phrase('Answer in chat threads'),
  'chat.mark': phrase('Mark its progress on chat messages'),
};

/** These have no effect, and so no code. */
const NEVER = [
  phrase('Merge or approve a merge request'),
  phrase('Publish a review, resolve a thread, or create a tag or a release'),
  phrase('Close or delete anything'),
  phrase('Force-push, or push to any other branch'),
  phrase('Send, delete, archive or move mail, or mark it as read'),
  phrase('Show your tokens to an agent'),
];

/** The one rule: the loop's kind declares the effect, the owner gave it the account, the service has it. */
function allows({ loop, manifest, connectorOf }: Writer, account: string, kind: EffectKind): boolean {
  const given =
    kind === 'message.send'
      ? loop.notify.includes(account)
      : loop.use.includes(account) && manifest.effects.includes(kind);
  return given && (connectorOf(account)?.effects.includes(kind) ?? false);
}

/** Throws a `refused` problem unless this loop may make this write through this account. */
export function checkEffect(writer: Writer, account: string, effect: Effect): void {
  if (allows(writer, account, effect.kind)) return;
  fail(
    'refused',
    t('This loop may not perform {{kind}} through {{account}}.', { kind: effect.kind, account }),
  );
}

/** Messages to the owner's own channels go out in every mode; all else only when the loop acts. */
export function needsApproval(writes: WritesMode, kind: EffectKind): boolean {
  return kind !== 'message.send' && writes !== 'act';
}

/** The effect as it may go out: inert for its target, and with any secret masked. */
export function makeSafe(effect: Effect, known: readonly string[]): { effect: Effect; hadSecret: boolean } {
  let hadSecret = false;
  const plain = (text: string): string => {
    if (text.length > LONGEST_TEXT) fail('refused', t('The text is too long to send.'));
    // Controls go first, or one inside a token would hide it from the scan.
    const visible = stripControls(text);
    if (findSecrets(visible, known).length === 0) return visible;
    hadSecret = true;
    return redact(visible, known);
  };
  const safe = withSafeText(effect, plain);
  return { effect: safe, hadSecret };
}

function withSafeText(effect: Effect, plain: (text: string) => string): Effect {
  switch (effect.kind) {
    case 'issue.comment':
    case 'change.reply':
      return { ...effect, body: inertMarkdown(plain(effect.body)) };
    case 'review.draft': {
      const notes = effect.notes.map((note) => ({ ...note, body: inertMarkdown(plain(note.body)) }));
      return { ...effect, body: inertMarkdown(plain(effect.body)), notes };
    }
    case 'chat.send': {
      const attachment = effect.attachment && { ...effect.attachment, text: plain(effect.attachment.text) };
      return { ...effect, body: plain(effect.body), attachment };
    }
    case 'chat.mark':
      return { ...effect, body: plain(effect.body) };
    case 'change.open':
      return { ...effect, title: inertLine(plain(effect.title)), body: inertMarkdown(plain(effect.body)) };
    case 'mail.draft':
      return { ...effect, subject: plain(effect.subject).replace(/\s+/g, ' '), body: plain(effect.body) };
    case 'message.send': {
      const { title, summary, sections, urgency } = effect.digest;
      const safeSections = sections.map(({ heading, lines }) => ({
        heading: plain(heading),
        lines: lines.map(({ text, url, detail }) => ({
          text: plain(text),
          url: url && plain(url),
          detail: detail && plain(detail),
        })),
      }));
      return {
        ...effect,
        digest: { title: plain(title), summary: plain(summary), sections: safeSections, urgency },
      };
    }
    case 'issue.label':
    case 'mail.label':
    case 'branch.push':
      return effect;
  }
}

/** The can / cannot card, from the very rules that check each effect. */
export function describePermissions(writer: Writer): Permissions {
  const { loop, manifest } = writer;
  const card: Permissions = { can: [], asksFirst: [], cannot: [], protections: [] };
  if (loop.use.length > 0) card.can.push(t('Read from {{accounts}}', { accounts: series(loop.use) }));
  if (manifest.mode === 'research') card.can.push(t('Search the web and read public pages'));
  if (manifest.mode === 'full')
    card.can.push(t('Edit files and run commands in a sandboxed copy of the project'));
  card.can.push(...(manifest.abilities ?? []));
  for (const kind of EffectKind.options) {
    const allowed = [...loop.use, ...loop.notify].some((account) => allows(writer, account, kind));
    const granted = needsApproval(loop.writes, kind) ? card.asksFirst : card.can;
    (allowed ? granted : card.cannot).push(t(DEEDS[kind]));
  }
  card.cannot.unshift(...NEVER.map((deed) => t(deed)));
  card.protections = [
    ...new Set(loop.use.flatMap((account) => writer.connectorOf(account)?.protection ?? [])),
  ].map((text) => t(text));
  return card;
}
