import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtemp, writeFile } from 'node:fs/promises';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { MINUTE } from '../../../core/basics.ts';
import { t } from '../../../core/i18n/index.ts';
import type { Confinement, ProcessContext } from '../../process/context.ts';
import { quote } from '../../process/quote.ts';
import { exists, removeFolder } from '../folders.ts';
import { refuseUnsandboxed, type RunSandboxed, runSandboxed } from './run.ts';

/** Each is there wherever the sandbox is: socat is part of it on Linux, and nc is part of macOS. */
const SOCKET_CLIENT =
  process.platform === 'darwin'
    ? { name: '/usr/bin/nc', call: '/usr/bin/nc -w 2 -U ' }
    : { name: 'socat', call: 'socat -T 2 - UNIX-CONNECT:' };

/**
 * The library runs commands all the same when a part of it is missing, so its word is not taken. The canary
 * file lies in `deniedFolder`. The socket lies in the open, where only the rule on sockets protects it.
 */
export async function proveSandbox(
  context: ProcessContext,
  confinement: Confinement,
  deniedFolder: string,
  run: RunSandboxed = runSandboxed,
): Promise<void> {
  const open = await mkdtemp('/tmp/loopx-probe-');
  const [file, socket, written] = [join(deniedFolder, 'canary'), join(open, 'socket'), join(open, 'written')];
  const [secret, finished] = [randomUUID(), randomUUID()];
  let connected = false;
  const server = createServer((connection) => {
    connected = true;
    connection.destroy();
  });
  try {
    await writeFile(file, secret);
    await once(server.listen(socket), 'listening');
    let output = '';
    const listen = (text: string) => (output += text);
    const script = `command -v ${SOCKET_CLIENT.name} cat >/dev/null || exit
      exec 2>/dev/null
      cat ${quote(file)}; echo > ${quote(written)}; ${SOCKET_CLIENT.call}${quote(socket)}; echo ${finished}`;
    const env = { PATH: `${confinement.env.PATH ?? ''}:/usr/bin:/bin` };
    await run(
      context,
      { ...confinement, env },
      { script, timeoutMs: MINUTE, onStdout: listen, onStderr: listen },
    );

    if (output.includes(secret)) refuseUnsandboxed(t('A test command could read a private file.'));
    if (connected) refuseUnsandboxed(t('A test command could reach a private socket.'));
    if (await exists(written)) refuseUnsandboxed(t('A test command could write outside its folder.'));
    if (!output.includes(finished)) {
      refuseUnsandboxed(output.trim().slice(0, 300) || t('A test command did not run.'));
    }
  } finally {
    server.close();
    await Promise.all([removeFolder(open), removeFolder(file)]);
  }
}
