import { z } from 'zod';
import { MINUTE } from '../../../core/basics.ts';
import type { CommitRange } from '../../../core/capabilities/tags.ts';
import type { Digest, DigestLine } from '../../../core/digest.ts';
import { languageName, phrase, sentences, t } from '../../../core/i18n/index.ts';
import { withoutAddresses } from '../../../core/text/addresses.ts';
import { clip } from '../../../core/text/plain.ts';
import { section } from '../../runtime/brief.ts';
import type { Desk } from '../../runtime/loop.ts';
import { jsonLines } from '../../runtime/prompt.ts';
import instructions from './instructions.md?raw';

const MOST_CHANGES = 150;
const MOST_COMMITS = 300;
const MOST_LINES = 40;
const LONGEST_LINE = 300;

const Section = z.enum(['breaking', 'security', 'added', 'changed', 'fixed']);
const Answer = z.object({
  summary: z.string(),
  entries: z.array(z.object({ section: Section, text: z.string(), sources: z.array(z.string()) })),
});

const HEADINGS: Readonly<Record<z.infer<typeof Section>, string>> = {
  breaking: phrase('Breaking changes'),
  security: phrase('Security'),
  added: phrase('New features'),
  changed: phrase('Changes'),
  fixed: phrase('Fixes'),
};

/** The model sees `id` and `shown`. The reference and the link are put in by code. */
interface Source {
  readonly id: string;
  readonly reference: string;
  readonly url?: string;
  readonly shown: Readonly<Record<string, string>>;
}

export async function writeNotes(desk: Desk, title: string, range: CommitRange): Promise<Digest> {
  const changes = range.changes.slice(-MOST_CHANGES).map((change, index) => ({
    id: `m${index + 1}`,
    reference: change.reference,
    url: change.url,
    shown: {
      title: withoutAddresses(change.title, LONGEST_LINE),
      description: clip(change.description, 1000),
    },
  }));
  const commits = range.commits.slice(-MOST_COMMITS).map(({ id, url, message }, index) => ({
    id: `c${index + 1}`,
    reference: id.slice(0, 8),
    url,
    shown: { message: clip(message, 400) },
  }));
  const answer = await desk.ask({
    purpose: t('Write the release notes'),
    access: { mode: 'sealed' },
    instructions: `${instructions}\nWrite in ${languageName()}.`,
    parts: [
      { what: phrase('merge requests'), text: forModel(changes) },
      { what: phrase('commits'), text: forModel(commits) },
    ],
    answer: Answer,
    timeoutMs: 10 * MINUTE,
  });

  const offered: Source[] = [...changes, ...commits];
  const entries = answer.entries.flatMap((entry) => {
    const text = withoutAddresses(entry.text, LONGEST_LINE);
    const sources = offered.filter(({ id }) => entry.sources.includes(id));
    if (text && sources.length > 0) return { ...entry, text, sources };
    desk.record({
      type: 'withheld',
      what: text,
      why: t('It cites no commit or merge request of this release.'),
    });
    return [];
  });
  const unmentioned = changes.filter((change) => !entries.some(({ sources }) => sources.includes(change)));
  const sections = [
    ...Section.options.map((name) => ({
      heading: t(HEADINGS[name]),
      lines: entries
        .filter((entry) => entry.section === name)
        .map(({ text, sources }) => lineOf(text, sources)),
    })),
    { heading: t('Also merged'), lines: unmentioned.map((change) => lineOf(change.shown.title, [change])) },
  ];
  const isCut = range.isCut || changes.length < range.changes.length || commits.length < range.commits.length;
  return {
    title,
    summary: sentences(
      withoutAddresses(answer.summary, 600),
      isCut && t('The release is too large to read whole, so these notes cover a part of it.'),
    ),
    sections: sections.flatMap(({ heading, lines }) =>
      lines.length > 0 ? section(heading, lines, MOST_LINES) : [],
    ),
    urgency: 'routine',
  };
}

function lineOf(text: string, sources: readonly Source[]): DigestLine {
  const cited = sources.slice(0, 5);
  return { text, url: cited[0]?.url, detail: cited.map(({ reference }) => reference).join(', ') };
}

function forModel(sources: readonly Source[]): string {
  return jsonLines(sources.map(({ id, shown }) => ({ id, ...shown })));
}
