import { createInterface } from 'node:readline/promises';
import { Writable } from 'node:stream';
import { fail } from '../core/problem.ts';
import { LARGEST_SAVED_TEXT } from '../core/text/saved-text.ts';
import type { Terminal } from './session.ts';

/** The secret from standard input, or from a prompt that does not show what is typed. */
export async function readSecret(terminal: Terminal): Promise<string> {
  const secret = (terminal.stdin.isTTY ? await promptHidden(terminal) : await readText(terminal)).trim();
  if (!secret) {
    fail('invalid', 'Standard input held no secret.', {
      fix: 'Pipe it in, as in: pbpaste | loopx account add TYPE ID --secret-stdin',
    });
  }
  return secret;
}

/** An argument's text, where `-` stands for standard input. */
export async function textOrInput(argument: string, terminal: Terminal): Promise<string> {
  return argument === '-' ? readText(terminal) : argument;
}

export async function readText({ stdin }: { stdin: AsyncIterable<Buffer> }): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stdin) {
    size += chunk.length;
    if (size > LARGEST_SAVED_TEXT)
      fail('invalid', 'Standard input holds more than 2 MB.', {
        fix: 'Check what is piped in, or shorten it.',
      });
    chunks.push(chunk);
  }
  return decode(Buffer.concat(chunks)).replaceAll(/\r\n?/g, '\n').trimEnd();
}

/** Honours a byte order mark, and drops it. */
function decode(bytes: Buffer): string {
  const encoding = { fffe: 'utf-16le', feff: 'utf-16be' }[bytes.toString('hex', 0, 2)] ?? 'utf-8';
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    return fail('invalid', 'Standard input is not UTF-8 text.', { fix: 'Save it as UTF-8 and try again.' });
  }
}

function promptHidden({ stdin, stderr }: Terminal): Promise<string> {
  const nowhere = new Writable({ write: (_chunk, _encoding, done) => done() });
  const prompt = createInterface({ input: stdin, output: nowhere, terminal: true, historySize: 0 });
  stderr.write('Secret (it is not shown): ');
  return new Promise<string>((resolve) => {
    prompt.once('line', resolve).once('close', () => resolve(''));
  }).finally(() => {
    prompt.close();
    stderr.write('\n');
  });
}
