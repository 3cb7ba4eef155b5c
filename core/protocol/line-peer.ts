import { t } from '../i18n/index.ts';
import { ProblemError, type Problem } from '../problem.ts';
import { jsonLine, jsonLineReader } from './json-lines.ts';
import { createPeer, type Peer } from './peer.ts';
import { serve, type Dispatch } from './rpc.ts';

/** As much of a socket as is needed here. */
interface Wire {
  readonly writable: boolean;
  on(event: 'data', listener: (chunk: Uint8Array) => void): unknown;
  write(text: string): unknown;
  end(text: string): unknown;
}

/** A peer counts its calls from 1, so this is the answer to none of them. */
const NO_CALL = 0;

/**
 * A peer that speaks one JSON message a line. At a line that cannot be read it says why and hangs up. What still
 * arrives is dropped rather than cut off, since a sender whose write fails may never read the reason.
 */
export function linePeer(wire: Wire, answer: Dispatch = serve({}, {}), limit?: number): Peer {
  const peer = createPeer((message) => {
    if (wire.writable) wire.write(jsonLine(message));
  }, answer);
  const read = jsonLineReader(limit);
  let hasHungUp = false;
  wire.on('data', (chunk) => {
    if (hasHungUp) return;
    try {
      for (const message of read(chunk)) peer.receive(message);
    } catch (error) {
      hasHungUp = true;
      wire.end(jsonLine({ id: NO_CALL, reply: { problem: problemOfLine(error) } }));
    }
  });
  return peer;
}

function problemOfLine(error: unknown): Problem {
  if (error instanceof ProblemError) return error.problem;
  return {
    kind: 'invalid',
    message: t('That line is not JSON.'),
    fix: t('Send one JSON message on each line.'),
  };
}
