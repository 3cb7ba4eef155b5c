import { z } from 'zod';
import type { EffectKind } from '../../core/effects.ts';
import { field, ShortText } from '../../core/fields.ts';
import { phrase, t } from '../../core/i18n/index.ts';
import type { ConnectorManifest } from '../../core/manifests.ts';
import { Certificate, isLoopback } from '../../core/secret-fields.ts';

/** No other server is ever guessed, because a wrong guess would hand the password to a stranger. */
const KNOWN_SERVERS: Readonly<Record<string, readonly string[]>> = {
  'imap.gmail.com': ['gmail.com', 'googlemail.com'],
  'imap.mail.me.com': ['icloud.com', 'me.com', 'mac.com'],
  'imap.fastmail.com': ['fastmail.com', 'fastmail.fm'],
  'imap.qq.com': ['qq.com', 'vip.qq.com', 'foxmail.com'],
  'imap.163.com': ['163.com'],
  'imap.126.com': ['126.com'],
  'imap.yeah.net': ['yeah.net'],
};
const MICROSOFT = /(?:^|\.)(?:outlook|office365)\.com$|^(?:outlook|hotmail|live|msn)\.(?:com?\.)?[a-z]{2,3}$/;

const domainOf = (address: string): string => address.slice(address.lastIndexOf('@') + 1);

export function knownServer(address: string): string | undefined {
  return Object.entries(KNOWN_SERVERS).find(([, domains]) => domains.includes(domainOf(address)))?.[0];
}

const Address = ShortText.toLowerCase()
  .transform((text) => /<([^<>]+)>$/.exec(text)?.[1] ?? text.replace(/^mailto:/, ''))
  .refine((text) => /^[^\s@<>,;]+@[^\s@<>,;]+$/.test(text), {
    error: () => t('Enter the whole mail address, such as name@example.com.'),
  });

const Host = ShortText.toLowerCase()
  .transform((text) => text.replace(/^imaps?:\/\/|\/$/g, ''))
  .refine((text) => text === '' || (/^[\w.-]+$/.test(text) && URL.canParse(`https://${text}`)), {
    error: () =>
      t('Enter only the server’s name, such as imap.example.com. The port has a field of its own.'),
    abort: true,
  });

/** Google shows an app password in four groups, and the spaces are not part of it. */
const Password = z
  .string()
  .trim()
  .min(1, { error: () => t('Paste the app password.') })
  .max(500, {
    abort: true,
    error: () => t('That is too long to be a password. Copy only the password itself.'),
  })
  .regex(/^\P{Cc}*$/u, { error: () => t('A password is a single line. Copy it again.') })
  .transform((text) => (/^[a-z]{4}(?:\s[a-z]{4}){3}$/.test(text) ? text.replace(/\s/g, '') : text));

export const ImapSettings = z
  .strictObject({
    address: field(Address, { kind: 'text', label: phrase('Mail address'), example: 'name@example.com' }),
    host: field(Host.default(''), {
      kind: 'text',
      label: phrase('IMAP server'),
      help: phrase('Leave this empty for Gmail, iCloud, Fastmail, QQ and 163 addresses.'),
      example: 'imap.example.com',
    }),
    security: field(z.enum(['auto', 'tls', 'starttls', 'none']).default('auto'), {
      kind: 'choice',
      label: phrase('Encryption'),
      choices: [
        { value: 'auto', label: phrase('STARTTLS on port 143, otherwise TLS') },
        { value: 'tls', label: phrase('TLS') },
        { value: 'starttls', label: phrase('STARTTLS') },
        { value: 'none', label: phrase('None, for a server on this Mac') },
      ],
      advanced: true,
    }),
    port: field(z.int().min(1).max(65_535).optional(), {
      kind: 'number',
      label: phrase('Port'),
      help: phrase('Only if it is not the usual one: 993 with TLS, otherwise 143.'),
      advanced: true,
    }),
    username: field(ShortText.default(''), {
      kind: 'text',
      label: phrase('User name'),
      help: phrase('Only if you sign in with something other than the address.'),
      advanced: true,
    }),
    aliases: field(z.array(Address).max(50).default([]), {
      kind: 'lines',
      label: phrase('Your other addresses'),
      help: phrase('Mail from these addresses counts as your own.'),
      advanced: true,
    }),
    certificate: field(Certificate.default(''), {
      kind: 'long-text',
      label: phrase('Private certificate authority'),
      help: phrase(
        'Only if this Mac does not trust your mail server yet. Paste the authority’s PEM certificate.',
      ),
      advanced: true,
    }),
  })
  .superRefine(({ address, host, security }, context) => {
    const reject = (key: string, message: string): void =>
      context.addIssue({ code: 'custom', path: [key], message });
    const server = host || knownServer(address);
    if (MICROSOFT.test(host || domainOf(address))) {
      reject('address', t('Microsoft does not accept passwords over IMAP. Add an Outlook account instead.'));
    } else if (!server) {
      reject('host', t('Enter the IMAP server for this address. Your mail provider’s help pages name it.'));
    } else if (security === 'none' && !isLoopback(new URL(`https://${server}`))) {
      reject('security', t('Only a server on this Mac can be used without encryption.'));
    }
  });
export type ImapSettings = z.infer<typeof ImapSettings>;

/** One command that the connector may send. The guard refuses every other. */
export interface Command {
  readonly access: 'read' | EffectKind;
  /**
   * The whole line as it goes on the wire, without its tag. What a group named `drafts` catches must be
   * the Drafts folder, and `superseded` the UID of Loop X's own draft whose replacement is stored.
   */
  readonly line: RegExp;
  /** The folder that must be open. */
  readonly within?: 'inbox' | 'drafts';
}

const FOLDER = String.raw`(?:[^\s"{]+|"(?:[^"\\]|\\.)*")`;
const LOOP_LABEL = String.raw`(?:Loop/[\w&+,-]+|"Loop/[\w &+,-]+")`;
/** Never a whole message, never more than a megabyte of a part, and only by PEEK, which marks nothing read. */
const FETCHED = String.raw`(?:UID|FLAGS|INTERNALDATE|BODYSTRUCTURE|EMAILID|X-GM-MSGID|X-GM-LABELS|BODY\.PEEK\[HEADER\.FIELDS \([\w -]+\)\]|BODY\.PEEK\[[\d.]+\]<0\.\d{1,6}>)`;

function allow(access: Command['access'], line: string, within?: Command['within']): Command {
  return { access, line: new RegExp(`^(?:${line})$`), within };
}

export const COMMANDS: readonly Command[] = [
  allow('read', 'CAPABILITY|STARTTLS|NAMESPACE|NOOP|LOGOUT'),
  allow('read', '(?:ID|LOGIN|AUTHENTICATE|LIST|XLIST|LSUB|UID SEARCH) .+'),
  allow('read', `EXAMINE ${FOLDER}`),
  allow('read', String.raw`(?:UID )?FETCH [\d,:*]+ \(${FETCHED}(?: ${FETCHED})*\)`),

  allow('mail.label', 'SELECT INBOX'),
  allow('mail.label', `CREATE ${LOOP_LABEL}`),
  allow('mail.label', String.raw`UID STORE \d+ \+(?:FLAGS|X-GM-LABELS) \(${LOOP_LABEL}\)`, 'inbox'),

  allow('mail.draft', `SELECT (?<drafts>${FOLDER})`),
  allow('mail.draft', String.raw`APPEND (?<drafts>${FOLDER}) \(\\Draft \\Seen\) \{\d+\}\r\n`),
  allow('mail.draft', String.raw`UID STORE (?<superseded>\d+) \+FLAGS \(\\Deleted\)`, 'drafts'),
  allow('mail.draft', String.raw`UID EXPUNGE (?<superseded>\d+)`, 'drafts'),
];

export const imap: ConnectorManifest<typeof ImapSettings> = {
  type: 'imap',
  name: phrase('Mail (IMAP)'),
  summary: phrase('Gmail, iCloud, Fastmail, QQ, 163 or any other IMAP mailbox, with an app password.'),
  capabilities: ['mail'],
  settings: ImapSettings,
  secret: { label: phrase('App password'), schema: Password },
  guide: [
    phrase(
      'Gmail: turn on 2-Step Verification, then create a password at myaccount.google.com/apppasswords.',
    ),
    phrase('iCloud: at account.apple.com, open Sign-In and Security, then App-Specific Passwords.'),
    phrase('Fastmail: in Settings, open Privacy & Security and add an app password with IMAP access.'),
    phrase('QQ Mail: in the account settings, turn on the IMAP service and generate an authorization code.'),
    phrase('163 and 126: in Settings, open POP3/SMTP/IMAP, turn on IMAP and copy the authorization code.'),
    phrase('Outlook, Hotmail and Microsoft 365 accept no app password. Add an Outlook account instead.'),
  ],
  protection: phrase(
    'The password itself allows everything, so the limit is Loop X’s own list of IMAP commands: it can read, add a Loop label and keep its own drafts. IMAP cannot send mail, and Loop X never connects to a server that can.',
  ),
  effects: ['mail.label', 'mail.draft'],
  routes: [],
};
