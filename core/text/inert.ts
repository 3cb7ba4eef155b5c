import { mapInlineProse, splitFences } from './markdown-regions.ts';
import { stripControls } from './plain.ts';

/** The word joiner has no width: people read the same text, and no pattern matches across it. */
const JOINER = '\u2060';

const QUICK_ACTION = /^([^\S\n]*)(\/[a-z][\w-]*)(?=\s|$)/gim;
const MENTION = /(?<![a-z0-9])@(?=[^\s\u2060])/gi;
const ADDRESS = /https?:\/\/\S+/gi;
const HTML = /<(?=[a-z/!?])(?!https?:\/\/[^\s<>`]*>)/gi;
const ENCODED_AT_SIGN = /&(?=#|commat;)/gi;
const IMAGE = /!(?=\[)/g;
const MARKER = /<(?=!--\s*loopx)/gi;
/** GitLab's multi-line quotes, formulas, includes and front matter, which take in the lines below. */
const BLOCK_OPENER = /^([ \t]*)(?=>>>|\$\$|::include)/gm;
const FRONT_MATTER = /^(?=---|\+\+\+|;;;)/;
/** Code blocks that a host runs or draws instead of showing. */
const ACTIVE_LANGUAGE = /^(?:mermaid|\w*plantuml|kroki|vega\w*|glql|suggestion|(?:geo|topo)json|stl$)/i;

const CLOSING_WORD = /(?:clos|resolv)(?:e[sd]?|ing)|fix(?:e[sd]|ing)?|implement(?:s|ed|ing)?/;
const ISSUE_REFERENCE = /[\w./-]*#\d|https?:\/\/|[a-z]\w+-\d|(?:issue|work_item):/;
const CLOSING = new RegExp(
  `(?<![a-z])(?:${CLOSING_WORD.source})(?=[*_]{0,3}[\\s:]+(?:issues?\\s+)?[[(<*_\`\\\\]{0,4}(?:${ISSUE_REFERENCE.source}))`,
  'gi',
);

const SKIP_CI = /\[((?:ci|actions)[ _-]skip|(?:skip|no)[ _-](?:ci|actions))\]/gi;
const DIRECTIVE = /\*{3}NO_CI\*{3}|^(?:skip-checks|[a-z-]+-by)(?=:)/gim;

/**
 * Makes a model's Markdown harmless on a code host: it runs no quick action, pings nobody, closes no
 * issue, holds no HTML, loads no image, and cannot swallow the text that is put after it.
 */
export function inertMarkdown(text: string): string {
  const regions = splitFences(lines(text).trim()).map(({ fence, text: inner }) => {
    if (!fence) return inertProse(inner);
    const language = ACTIVE_LANGUAGE.test(fence.language) ? 'text' : fence.language;
    // Older hosts find fences by a pattern of their own, so code does not rely on being seen as code.
    const code = inner.replace(QUICK_ACTION, (line, indent) => (indent ? line : ` ${line}`));
    return `${fence.marks}${language}\n${code}${fence.marks}`;
  });
  // Hosts look for closing words in the raw text, code included.
  const joined = regions.join('\n').replace(CLOSING, breakWord);
  return joined.replace(MARKER, `<${JOINER}`).replace(FRONT_MATTER, JOINER);
}

/** For a title, which is shown as Markdown and becomes a commit's subject when the change is merged. */
export function inertLine(text: string): string {
  return inertInline(inertCommitMessage(lines(text).replace(/\s+/g, ' ')));
}

/** A message that pings nobody, closes no issue, skips no CI and signs in nobody's name. */
export function inertCommitMessage(text: string): string {
  // A host copies a lone commit's message into the description of a merge request.
  const quiet = lines(text).trim().replace(QUICK_ACTION, '$1`$2`').replace(SKIP_CI, '($1)');
  return quiet.replace(MENTION, `@${JOINER}`).replace(DIRECTIVE, breakWord).replace(CLOSING, breakWord);
}

function lines(text: string): string {
  return stripControls(text).replace(/[\u2028\u2029]/g, '\n');
}

function inertProse(text: string): string {
  const quiet = text.replace(QUICK_ACTION, '$1`$2`').replace(BLOCK_OPENER, `$1${JOINER}`);
  return mapInlineProse(quiet, inertInline);
}

function inertInline(text: string): string {
  return text
    .replace(ADDRESS, (address) => address.replaceAll('/@', '/%40'))
    .replace(MENTION, `@${JOINER}`)
    .replace(ENCODED_AT_SIGN, `&${JOINER}`)
    .replace(HTML, `<${JOINER}`)
    .replace(IMAGE, `!${JOINER}`);
}

function breakWord(word: string): string {
  return `${word.slice(0, 1)}${JOINER}${word.slice(1)}`;
}
