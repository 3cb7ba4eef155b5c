import {
  GitBranch,
  GitPullRequestArrow,
  MessageSquare,
  PenLine,
  Send,
  Tag,
  type LucideIcon,
} from 'lucide-react';
import type { ReactNode } from 'react';
import type { EffectView } from '../../core/api/runs.ts';
import type { Digest } from '../../core/digest.ts';
import type { Effect, EffectStatus } from '../../core/effects.ts';
import { phrase, t } from '../../core/i18n/index.ts';
import { placeOf } from '../../core/loops/mr-review.ts';
import { StateLabel } from '../components/glyph.tsx';
import { Link } from '../components/link.tsx';
import { Markdown } from '../components/markdown.tsx';
import { ProblemNotice } from '../components/notice.tsx';
import { listed, moment } from '../words/format.ts';
import { EFFECTS, type State } from '../words/states.ts';

function describeEffect({ effect, account }: EffectView): { icon: LucideIcon; label: string } {
  switch (effect.kind) {
    case 'issue.comment':
      return {
        icon: MessageSquare,
        label: effect.internal ? t('Internal comment on the issue') : t('Comment on the issue'),
      };
    case 'issue.label':
    case 'mail.label':
      return { icon: Tag, label: t('Label {{label}}', { label: effect.label }) };
    case 'branch.push':
      return { icon: GitBranch, label: t('Branch {{branch}}', { branch: effect.branch }) };
    case 'change.open':
      return {
        icon: GitPullRequestArrow,
        label: t('Merge request into {{target}}', { target: effect.target }),
      };
    case 'change.reply':
      return { icon: MessageSquare, label: t('Reply in the thread') };
    case 'review.draft':
      return { icon: PenLine, label: t('Draft review') };
    case 'chat.mark':
      return { icon: Tag, label: t('Progress mark') };
    case 'mail.draft':
      return {
        icon: PenLine,
        label: t('Draft to {{people}}', { people: listed(effect.to.map(({ address }) => address)) }),
      };
    case 'message.send':
    case 'chat.send':
      return { icon: Send, label: t('Message to {{account}}', { account }) };
  }
}

/** Mail and reviews are never sent, so no word about them may say that they were or will be. */
const UNSENT_WORDS: Partial<Record<EffectStatus, string>> = {
  held: phrase('Not written yet'),
  started: phrase('Writing'),
  done: phrase('Written'),
};

function stateOf({ effect, status, result }: EffectView): State {
  if (result?.skipped) return { tone: 'skipped', word: phrase('Skipped') };
  const word = (effect.kind.startsWith('mail.') || effect.kind === 'review.draft') && UNSENT_WORDS[status];
  return word ? { ...EFFECTS[status], word } : EFFECTS[status];
}

/** One note of a draft review. `number` counts from 1. */
export interface ShownNote {
  readonly number: number;
  readonly place: string;
  readonly body: string;
}

interface Props {
  readonly view: EffectView;
  /** Leaves out words that are shown nearby already. */
  readonly isBrief?: boolean;
  /** Its actions. */
  readonly children?: ReactNode;
  readonly noteActions?: (note: ShownNote) => ReactNode;
}

/** One write, in the exact words that go out. */
export function EffectCard({ view, isBrief, children, noteActions }: Props): ReactNode {
  const { icon: Icon, label } = describeEffect(view);
  const { result, problem, nextTryAt } = view;
  return (
    <div className="panel">
      <div className="panel-header">
        <Icon />
        <span className="grow clip strong" title={label}>
          {label}
        </span>
        {result?.url && <Link url={result.url}>{result.reference ?? t('Open')}</Link>}
        <StateLabel {...stateOf(view)} />
        {children}
      </div>
      {!isBrief && <Words effect={view.effect} />}
      {!isBrief && <Notes effect={view.effect} actions={noteActions} />}
      {result?.skipped && <p className="panel-body muted">{result.skipped}</p>}
      {problem && (
        <div className="panel-body">
          <ProblemNotice problem={problem} />
          {nextTryAt && <p className="muted small">{t('Next try: {{when}}', { when: moment(nextTryAt) })}</p>}
        </div>
      )}
    </div>
  );
}

function Words({ effect }: { effect: Effect }): ReactNode {
  if (effect.kind === 'message.send') return <DigestView digest={effect.digest} />;
  if (!('body' in effect)) return null;
  return (
    <div className="panel-body">
      {'title' in effect && <p className="effect-title selectable">{effect.title}</p>}
      {effect.kind === 'mail.draft' ? (
        <p className="plain-text selectable">{effect.body}</p>
      ) : (
        <Markdown text={effect.body} />
      )}
    </div>
  );
}

function Notes({ effect, actions }: { effect: Effect; actions: Props['noteActions'] }): ReactNode {
  if (effect.kind !== 'review.draft') return null;
  return effect.notes.map(({ position, body }, index) => {
    const place = placeOf(position);
    return (
      <section key={index} aria-label={place}>
        <div className="panel-header">
          <code className="grow clip selectable" title={place}>
            {place}
          </code>
          {actions?.({ number: index + 1, place, body })}
        </div>
        <div className="panel-body">
          <Markdown text={body} />
        </div>
      </section>
    );
  });
}

export function DigestView({ digest }: { digest: Digest }): ReactNode {
  return (
    <div className="panel-body markdown selectable">
      <p className="effect-title">{digest.title}</p>
      <p>{digest.summary}</p>
      {digest.sections.map(({ heading, lines }, section) => (
        <div key={section}>
          <p className="strong">{heading}</p>
          <ul>
            {lines.map(({ text, url, detail }, index) => (
              <li key={index}>
                <Link url={url}>{text}</Link>
                {detail && <p className="muted">{detail}</p>}
              </li>
            ))}
          </ul>
        </div>
      ))}
    </div>
  );
}
