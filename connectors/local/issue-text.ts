import { fromMarkdown } from 'mdast-util-from-markdown';
import { toString } from 'mdast-util-to-string';
import { parseDocument } from 'yaml';
import { z } from 'zod';
import type { Issue } from '../../core/capabilities/issues.ts';
import { clip, stripControls } from '../../core/text/plain.ts';

export type IssueText = Pick<Issue, 'title' | 'body' | 'author' | 'labels' | 'confidential' | 'open'>;

const FRONT_MATTER = /^---[ \t]*\n(?=(?:\s*#.*\n)*\s*[\w-]+[ \t]*[:：])([^]*?)\n(?:---|\.\.\.)[ \t]*(?:\n|$)/;
/** The title is near the top, and a pasted log below it need not be parsed. */
const HEADING_SEARCH = 5000;
/** A longer value is taken as plain text, because the YAML parser is slow on one. */
const LONGEST_YAML = 5000;

const Word = z.string().trim().catch('');
const Labels = z
  .union([z.array(Word), z.string().transform((text) => text.split(/[,，、]/))])
  .transform((labels) =>
    labels.map((label) => label.replace(/^[\s["']+|(?<![\s\]"'])[\s\]"']+$/g, '')).filter(Boolean),
  )
  .catch([]);
const Fields = z.object({
  title: Word,
  author: Word,
  label: Labels,
  labels: Labels,
  tags: Labels,
  state: Word,
  status: Word,
  confidential: z.string().optional().catch('yes'),
});

/** Reads an issue file: optional front matter, then Markdown whose first heading is the title. */
export function parseIssueText(source: string, fileName: string): IssueText {
  // Pasted text and Chinese input methods put other spaces after a heading's mark.
  const text = stripControls(source)
    .trim()
    .replace(/^(#{1,6})[\u00a0\u3000]/gm, '$1 ');
  const [front = '', yaml = ''] = FRONT_MATTER.exec(text) ?? [];
  const fields = Fields.parse(readFields(yaml.replace(/[\u00a0\u3000]/g, ' ')));
  const markdown = text.slice(front.length).trim();
  const { title, body } = fields.title ? { title: fields.title, body: markdown } : splitTitle(markdown);
  return {
    title: clip(title.replace(/\s+/g, ' ').trim() || fileName, 255),
    body,
    author: fields.author || 'owner',
    labels: [...fields.label, ...fields.labels, ...fields.tags],
    // In doubt it is confidential, also when the front matter around the word is broken.
    confidential:
      fields.confidential === undefined
        ? /^[ \t]*confidential[ \t]*[:：=][ \t]*(?:true|yes)/im.test(text)
        : !/^(?:false|no|off|0|否)$/i.test(fields.confidential.trim()),
    open: !/^(?:closed|done|resolved|fixed)$/i.test(fields.state || fields.status),
  };
}

/** People write `title: Fix: crash`, which is not YAML, so each entry is read by itself. */
function readFields(yaml: string): Record<string, unknown> {
  const written = new Map<string, string>();
  for (const entry of yaml.split(/\n(?=[\w-]+[ \t]*[:：])/)) {
    const [, name = '', value = ''] = /^([\w-]+)[ \t]*[:：]([^]*)$/.exec(entry.trim()) ?? [];
    if (Object.hasOwn(Fields.shape, name.toLowerCase())) written.set(name.toLowerCase(), value);
  }
  return Object.fromEntries([...written].map(([name, value]) => [name, asYaml(value) ?? value]));
}

function asYaml(value: string): unknown {
  if (value.length > LONGEST_YAML) return undefined;
  const document = parseDocument(`value: ${value.replace(/^\t+/gm, ' ')}`, { schema: 'failsafe' });
  const isPlain = document.errors.length === 0 && !/(?:^|[\s[,])\*/.test(value);
  return isPlain ? z.object({ value: z.unknown() }).safeParse(document.toJS()).data?.value : undefined;
}

function splitTitle(markdown: string): { title: string; body: string } {
  const blocks = fromMarkdown(markdown.slice(0, HEADING_SEARCH)).children;
  // Below an opening paragraph, a lesser heading such as "Steps" is not the title.
  const heading = blocks.find(
    (block, at) =>
      block.type === 'heading' &&
      (block.depth === 1 || blocks.slice(0, at).every(({ type }) => type === 'html')),
  );
  if (!heading?.position) {
    const [firstLine = ''] = markdown.split('\n', 1);
    return {
      title: /^(?:```|~~~|---)/.test(firstLine) ? '' : firstLine.replace(/^[#＃]+/, ''),
      body: markdown,
    };
  }
  const { start, end } = heading.position;
  const around = [markdown.slice(0, start.offset).trim(), markdown.slice(end.offset).replace(/^\s*\n/, '')];
  return { title: toString(heading), body: around.filter(Boolean).join('\n\n') };
}
