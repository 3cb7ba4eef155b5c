import { t } from '../../core/i18n/index.ts';
import type { ClientContext } from '../client.ts';
import { decodePath } from '../decode-path.ts';
import { hasStatus } from '../http/problems.ts';
import { createTransport } from '../http/transport.ts';
import { readFile, type CalendarFile } from './file.ts';

const LARGEST_FILE = 50 * 2 ** 20;

export interface Source {
  readonly host: string;
  /** The name in the address, which is often the owner's mail address. */
  readonly user: string;
  download(): Promise<CalendarFile>;
}

export async function openSource(context: ClientContext): Promise<Source> {
  const url = new URL(await context.secret());
  const { host, origin, pathname, search } = url;
  const [user, password] = [decodePath(url.username), decodePath(url.password)];
  const login = Buffer.from(`${user}:${password}`).toString('base64');
  // The short parts are ordinary words, such as “calendar”, which a message must be able to say.
  const keys = [...pathname.split('/'), ...url.searchParams.values()].filter(({ length }) => length >= 16);
  const transport = createTransport(context, {
    base: origin,
    headers: {
      accept: 'text/calendar, */*;q=0.5',
      ...((user || password) && { authorization: `Basic ${login}` }),
    },
    secrets: [url.href, pathname, ...keys, password, login],
  });
  const fix = t('Copy the calendar’s iCal (ICS) address again and save it in the account.');

  function inOwnWords(error: unknown): never {
    if (hasStatus(error, 401)) {
      throw transport.error({
        kind: 'signed-out',
        message: user
          ? t('{{host}} did not accept the name and password.', { host })
          : t('{{host}} asks for a name and password.', { host }),
        fix: t('Save the address in the account as https://name:password@host/path.'),
      });
    }
    if (!hasStatus(error, 403, 404, 410) || error.problem.kind === 'unreachable') throw error;
    const message = t('{{host}} has no calendar at this address, or no longer shares it.', { host });
    throw transport.error({ kind: 'signed-out', message, fix });
  }

  async function download(): Promise<CalendarFile> {
    const { body, headers } = await transport
      .send({ url: `${origin}${pathname}${search}`, maxBytes: LARGEST_FILE, download: true })
      .catch(inOwnWords);
    const file = readFile(body, /charset="?([\w-]+)/i.exec(headers['content-type'] ?? '')?.[1]);
    if (file) return file;
    const message = /^\s*</.test(new TextDecoder().decode(body.subarray(0, 2000)))
      ? t('{{host}} answered with a web page, perhaps a sign-in page, instead of a calendar.', { host })
      : t('What {{host}} answered is not a calendar.', { host });
    throw transport.error({ kind: 'bad-answer', message, fix });
  }

  return { host, user, download };
}
