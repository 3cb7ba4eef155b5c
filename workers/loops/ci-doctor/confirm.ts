import type { Culprit, Quote } from '../../../core/loops/ci-doctor.ts';
import { oneLine } from '../../../core/text/plain.ts';
import { excerptText } from '../../runtime/ci-log/cut.ts';
import type { FailedJob } from '../../runtime/ci-log/jobs.ts';
import type { Suspects } from './suspects.ts';

/** Anything shorter is in every log, so it counts only as a whole line. */
const SHORTEST_QUOTE = 10;
const LONGEST_QUOTE_LINES = 8;
const CONTEXT_LINES = 6;
const FILE_NAME = /^(?:[\w@.+-]+\/)*[\w@+-][\w@.+-]*\.[a-z]\w*$/i;

/** The log's own lines that hold the quotation, if any do. `plain` says which differences do not matter. */
export function findQuote(
  jobs: readonly FailedJob[],
  quoted: string,
  plain: (line: string) => string = oneLine,
): Quote | undefined {
  const wanted = quoted.split('\n').map(plain).filter(Boolean).slice(0, LONGEST_QUOTE_LINES);
  if (wanted.length === 0) return undefined;
  const isShort = wanted.join('').length < SHORTEST_QUOTE;
  for (const { name, url, excerpt } of jobs) {
    const lines = excerpt?.lines ?? [];
    const texts = lines.map(({ text }) => plain(text));
    const start = texts.findIndex((_, at) =>
      wanted.every((part, offset) =>
        isShort ? texts[at + offset] === part : texts[at + offset]?.includes(part),
      ),
    );
    const first = lines[start];
    if (!first) continue;
    const end = start + wanted.length;
    const around = lines.slice(Math.max(0, start - CONTEXT_LINES), end + CONTEXT_LINES);
    const text = lines
      .slice(start, end)
      .map((line) => line.text)
      .join('\n');
    return { job: name, url, line: first.number, text, context: excerptText({ lines: around }) };
  }
  return undefined;
}

/** The culprit that a model named, if it was among the suspects or is a file that a log names. */
export function findCulprit(
  jobs: readonly FailedJob[],
  { files, commits }: Suspects,
  named: string,
): Culprit | undefined {
  const name = named.trim();
  const commit = name.length >= 7 && commits.find(({ id }) => id.startsWith(name));
  if (commit) return { kind: 'commit', name: commit.id.slice(0, 12), url: commit.url };
  const path = name.replace(/(?::\d+){1,2}$/, '');
  const isInLog = (): boolean =>
    jobs.some(({ excerpt }) =>
      excerpt?.lines.some(({ text }) =>
        text.split(/[^\w@./+-]+/).some((word) => word === path || word.endsWith(`/${path}`)),
      ),
    );
  return files.includes(path) || (FILE_NAME.test(path) && isInLog())
    ? { kind: 'file', name: path }
    : undefined;
}
