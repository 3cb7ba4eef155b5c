import { bounded, publishable, visible, withoutKeyMaterial, withoutTimestamp } from './lines.ts';
import { signatureOf } from './signature.ts';

/** A held line keeps alive the piece of text that it was sliced from, so pieces are small. */
const PIECE_BYTES = 8192;
const BEFORE_ALARM = 3;
const AFTER_ALARM = 8;
const FIRST_LINES = 50;
const LATEST_LINES = 70;
const ENDING_LINES = 70;
const EPILOGUE_LINES = 12;
const LONGEST_KEY_LINES = 120;

const ALARM =
  /(?:error|exception)s?\b|\b(?:fail(?:s|ed|ure|ures|ing)?|fatal|panic(?:ked)?|traceback|killed|timed out|denied|not ok|not found|segmentation fault|out of memory|no space left)\b|ERR!|[✗✖✕×●]/i;
const REASSURANCE = /^\s*(?:[✓✔√]|ok\b|PASS\b)|(?:\bPASSED|\.\.\. ok)\b/;
/** Where the job's own commands end. What follows is the runner's: uploads, dumps and tidying. */
const SCRIPT_END = /section_end:\d+:(?:step|build)_script|^##\[error\]Process completed with exit code/;

export interface LogLine {
  /** Its place in the whole log, from 1. */
  readonly number: number;
  readonly text: string;
}

/** The part of a log that bears on its failure, free of colour codes and secrets. */
export interface LogExcerpt {
  readonly lines: readonly LogLine[];
  readonly totalLines: number;
  /** The same for two runs that failed in the same way. */
  readonly signature: string;
}

/** All that is held while a log streams by. Every part has a limit. */
export interface Cut {
  readonly decoder: InstanceType<typeof TextDecoder>;
  count: number;
  /** The line being read, and the one before, which it may turn out to continue. */
  partial: string;
  previous?: string;
  keyLinesLeft: number;
  contextLeft: number;
  /** The number of the last line that went to `first` or `latest`. */
  keptUpTo: number;
  /** Alarms with their context: the first, which tend to be the cause, and the latest, which sum up. */
  readonly first: LogLine[];
  readonly latest: LogLine[];
  readonly tail: LogLine[];
  atScriptEnd?: { readonly latest: LogLine[]; readonly tail: LogLine[] };
}

/** Reads a log of any size in constant memory. `known` are secrets to mask whatever they look like. */
export async function cutLog(
  log: AsyncIterable<Uint8Array>,
  known: readonly string[] = [],
): Promise<LogExcerpt> {
  const cut = startCut();
  for await (const chunk of log) feed(cut, chunk);
  return finishCut(cut, known);
}

/** For a prompt. A row of its own says how many lines are left out. */
export function excerptText({ lines }: Pick<LogExcerpt, 'lines'>): string {
  return lines
    .flatMap(({ number, text }, index) => {
      const skipped = number - (lines[index - 1]?.number ?? number) - 1;
      return skipped > 1 ? [`[… ${skipped} lines left out …]`, text] : [text];
    })
    .join('\n');
}

export function startCut(): Cut {
  const counters = { count: 0, keyLinesLeft: 0, contextLeft: 0, keptUpTo: 0 };
  return { ...counters, decoder: new TextDecoder(), partial: '', first: [], latest: [], tail: [] };
}

export function feed(cut: Cut, chunk: Uint8Array): void {
  for (let start = 0; start < chunk.length; start += PIECE_BYTES) {
    const piece = cut.decoder.decode(chunk.subarray(start, start + PIECE_BYTES), { stream: true });
    const lines = (cut.partial + piece).split('\n');
    cut.partial = bounded(lines.pop() ?? '');
    for (const line of lines) endLine(cut, line);
  }
}

function finishCut(cut: Cut, known: readonly string[]): LogExcerpt {
  const last = cut.partial + cut.decoder.decode();
  if (last) endLine(cut, last);
  if (cut.previous !== undefined) weigh(cut, cut.previous);

  const { latest, tail } = cut.atScriptEnd ?? cut;
  const kept = new Set([...cut.first, ...latest, ...tail, ...cut.tail.slice(-EPILOGUE_LINES)]);
  const lines = [...kept]
    .toSorted((a, b) => a.number - b.number)
    .map(({ number, text }) => ({ number, text: publishable(text, known) }));
  const ofScript = lines.filter(({ number }) => number <= (tail.at(-1)?.number ?? cut.count));
  const signature = signatureOf(
    ofScript.map(({ text }) => text),
    isAlarm,
  );
  return { lines, totalLines: cut.count, signature };
}

function endLine(cut: Cut, raw: string): void {
  const { text, continues } = withoutTimestamp(raw);
  if (!continues && cut.previous !== undefined) weigh(cut, cut.previous);
  cut.previous = bounded(continues ? (cut.previous ?? '') + text : text);
}

function weigh(cut: Cut, raw: string): void {
  cut.count++;
  const text = guardKeys(cut, visible(raw));
  if (text) {
    append(cut.tail, { number: cut.count, text }, ENDING_LINES);
    if (isAlarm(text)) cut.contextLeft = AFTER_ALARM + 1;
    if (cut.contextLeft > 0) keepWithContext(cut);
  }
  if (SCRIPT_END.test(raw)) cut.atScriptEnd = { latest: [...cut.latest], tail: [...cut.tail] };
}

function keepWithContext(cut: Cut): void {
  for (const line of cut.tail.slice(-BEFORE_ALARM - 1)) {
    if (line.number <= cut.keptUpTo) continue;
    if (cut.first.length < FIRST_LINES && !cut.atScriptEnd) cut.first.push(line);
    else append(cut.latest, line, LATEST_LINES);
  }
  cut.keptUpTo = cut.count;
  cut.contextLeft--;
}

function guardKeys(cut: Cut, text: string): string {
  if (text.includes('PRIVATE KEY') && text.includes('-----BEGIN')) cut.keyLinesLeft = LONGEST_KEY_LINES;
  if (cut.keyLinesLeft === 0) return text;
  cut.keyLinesLeft = text.includes('-----END') ? 0 : cut.keyLinesLeft - 1;
  return withoutKeyMaterial(text);
}

function isAlarm(text: string): boolean {
  return ALARM.test(text) && !REASSURANCE.test(text);
}

function append(lines: LogLine[], line: LogLine, limit: number): void {
  if (lines.push(line) > limit) lines.shift();
}
