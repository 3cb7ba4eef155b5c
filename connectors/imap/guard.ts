import { ImapFlow, type ImapFlowOptions } from 'imapflow';
import compile from 'imapflow/lib/handler/imap-compiler.js';
import { encodePath } from 'imapflow/lib/tools.js';
import type { EffectKind } from '../../core/effects.ts';
import { t } from '../../core/i18n/index.ts';
import { fail } from '../../core/problem.ts';
import { COMMANDS } from './manifest.ts';

type Arguments = Parameters<typeof compile>[0]['attributes'];

declare module 'imapflow' {
  interface ImapFlow {
    /** Every command passes through here. imapflow leaves it out of its published types. */
    exec(command: string, attributes?: Arguments, options?: unknown): Promise<{ next(): void }>;
  }
}

/** An IMAP client that cannot send a command unless the manifest lists it and the job's grant opens it. */
export class GuardedImap extends ImapFlow {
  /** imapflow answers some failures with a bare `false`. This is the reason behind the latest one. */
  lastFailure: unknown;
  /** Why the connection broke. The command that was waiting learns only that it has gone. */
  brokenBy: unknown;
  readonly #effects: readonly EffectKind[];
  /** Both as they are written on the wire. */
  #drafts: string | undefined;
  #writable: string | undefined;
  #superseded: string | undefined;

  constructor(options: ImapFlowOptions, effects: readonly EffectKind[]) {
    super(options);
    this.#effects = effects;
    this.on('error', (error) => void (this.brokenBy = error));
  }

  /** Finds the folders by their use, which also tells the guard which one is Drafts. */
  async findFolders(): Promise<Record<'inbox' | 'sent' | 'archive' | 'drafts', string | undefined>> {
    const all = await this.list();
    const used = (use: string): string | undefined => all.find(({ specialUse }) => specialUse === use)?.path;
    const drafts = used('\\Drafts');
    this.#drafts = drafts && encodePath(this, drafts);
    // Gmail archives by taking a message out of the inbox, which leaves it only in All Mail.
    const archive = (this.capabilities.has('X-GM-EXT-1') && used('\\All')) || used('\\Archive');
    return { inbox: 'INBOX', sent: used('\\Sent'), archive, drafts };
  }

  /** Unlike imapflow's own writes, this one throws when it fails and sends nothing besides. */
  async command(name: string, ...attributes: NonNullable<Arguments & unknown[]>): Promise<void> {
    (await this.exec(name, attributes)).next();
  }

  /** The one deletion there is. Its caller has seen that the draft is Loop X's, unchanged and replaced. */
  async removeSupersededDraft(uid: number): Promise<void> {
    const only = { type: 'SEQUENCE', value: `${uid}` };
    this.#superseded = only.value;
    try {
      await this.command('UID STORE', only, atom('+FLAGS'), [atom('\\Deleted')]);
      await this.command('UID EXPUNGE', only);
    } finally {
      this.#superseded = undefined;
    }
  }

  override async exec(command: string, attributes?: Arguments, options?: unknown): Promise<{ next(): void }> {
    try {
      // Up to the first literal, which only APPEND may have.
      const line = String(compile({ command, attributes }, { asArray: true })[0]).trimStart();
      if (!this.#permits(line)) {
        fail(
          'refused',
          t('Loop X does not allow itself this {{command}} command in a mailbox.', { command }),
        );
      }
      if (command === 'SELECT' || command === 'EXAMINE') this.#writable = undefined;
      const answer = await super.exec(command, attributes, options);
      if (command === 'SELECT') this.#writable = unquoted(line.slice('SELECT '.length));
      return answer;
    } catch (error) {
      this.lastFailure = error;
      throw error;
    }
  }

  #permits(line: string): boolean {
    const folders = { inbox: 'INBOX', drafts: this.#drafts };
    return COMMANDS.some(({ access, line: pattern, within }) => {
      const match = pattern.exec(line);
      const { drafts, superseded } = match?.groups ?? {};
      return (
        match !== null &&
        (access === 'read' || this.#effects.includes(access)) &&
        (within === undefined || (this.#writable !== undefined && this.#writable === folders[within])) &&
        (drafts === undefined || unquoted(drafts) === this.#drafts) &&
        (superseded === undefined || superseded === this.#superseded)
      );
    });
  }
}

export function atom(value: string): { type: string; value: string } {
  return { type: 'ATOM', value };
}

function unquoted(name: string): string {
  return name.startsWith('"') ? name.slice(1, -1).replace(/\\(.)/g, '$1') : name;
}
