import type { Digest, DigestLine } from '../digest.ts';
import { inertLine } from './inert.ts';

/** For pasting into a release or a document. The digest's words stay words there, and ping nobody. */
export function digestAsMarkdown({ title, summary, sections }: Digest): string {
  const blocks = sections.map(
    ({ heading, lines }) => `### ${words(heading)}\n\n${lines.map(bullet).join('\n')}`,
  );
  return `${[`## ${words(title)}`, words(summary), ...blocks].filter(Boolean).join('\n\n')}\n`;
}

function bullet({ text, url = '', detail }: DigestLine): string {
  const link = (label: string): string =>
    /^https?:\/\/[^\s<>]+$/.test(url) ? `[${words(label)}](<${url}>)` : words(label);
  return detail ? `- ${words(text)} (${link(detail)})` : `- ${link(text)}`;
}

function words(text: string): string {
  return inertLine(text).replace(/[\\`*_[\]<>|~]|^[#+=-]|(?<=^\d{1,9})[.)](?= |$)/g, '\\$&');
}
