import { randomBytes } from 'node:crypto';
import type { Status } from '../../core/api/status.ts';
import { SECOND } from '../../core/basics.ts';
import { t } from '../../core/i18n/index.ts';
import { ProblemError, type Problem } from '../../core/problem.ts';
import type { Ledger } from '../ledger/index.ts';
import type { SecretRow } from '../ledger/secrets.ts';
import type { Platform } from '../platform.ts';
import { within } from '../time-limit.ts';
import { keyCipher, type Cipher } from './key-cipher.ts';
import { partsOf } from './parts.ts';

const KEYCHAIN_PATIENCE = 20 * SECOND;
/** Tokens change every hour, and each known value makes every redaction slower. */
const PASSING_KEPT = 6;
/** A value such as an agent's `DEBUG=1` or `MODE=production` would be found in ordinary text. */
const ORDINARY = /^(?:.{0,7}|[a-z]{8,15})$/;

/** Secrets, encrypted in the ledger. Failing to open one never erases it. */
export interface Vault {
  state(): Status['vault'];
  /** Why it is locked or unavailable. */
  problem(): Problem | undefined;
  has(name: string): boolean;
  /** Undefined when there is no such secret. Throws a `locked` problem when it cannot be opened. */
  read(name: string): Promise<string | undefined>;
  /** Encrypts now, and returns the write, for the caller to make in its own transaction. */
  seal(name: string, value: string): Promise<() => void>;
  remove(name: string): void;
  /** Makes a short-lived secret `known` without storing it, until a few more have come under its name. */
  remember(name: string, value: string): void;
  /** For a stored value that has been replaced: it fades as a remembered one does. */
  retire(name: string, value: string): void;
  /** The values that this process has seen, to keep out of logs and outgoing text. */
  known(): string[];
  /** Opens every secret that can be opened, so that `known` is whole. */
  openAll(): Promise<void>;
  /** Finds out whether secrets could be saved. */
  check(): Promise<void>;
}

export function openVault(platform: Platform, ledger: Ledger, onChange: () => void): Vault {
  const opened = new Map<string, string>();
  const passing = new Map<string, string[]>();
  let problem: Problem | undefined;

  const ciphers: Record<SecretRow['cipher'], Cipher | undefined> = {
    keychain: platform.keychain,
    'vault-key': platform.vaultKey ? keyCipher(platform.vaultKey, () => saltOf(ledger)) : undefined,
  };

  function report(next: Problem | undefined): void {
    const changed = next?.kind !== problem?.kind;
    problem = next;
    if (changed) onChange();
  }

  function refuse(why: Problem): never {
    report(why);
    throw new ProblemError(why);
  }

  async function ask<Answer>(
    cipher: SecretRow['cipher'],
    work: () => Promise<Answer> | undefined,
  ): Promise<Answer> {
    const answer = await within(platform.clock, KEYCHAIN_PATIENCE, Promise.resolve().then(work)).catch(
      () => undefined,
    );
    if (answer === undefined) refuse(locked(cipher));
    return answer;
  }

  async function cipherForSaving(): Promise<SecretRow['cipher']> {
    if (await ask('keychain', () => platform.keychain.isAvailable())) return 'keychain';
    return ciphers['vault-key'] ? 'vault-key' : refuse(unavailable());
  }

  async function read(name: string): Promise<string | undefined> {
    const row = ledger.secrets.get(name);
    if (!row) return undefined;
    const remembered = opened.get(row.sealed);
    if (remembered !== undefined) return remembered;
    return ask(row.cipher, async () => {
      const value = await ciphers[row.cipher]?.decrypt(Buffer.from(row.sealed, 'base64'));
      if (value === undefined) return undefined;
      // Also reached when the owner answers the keychain's prompt after the caller gave up.
      opened.set(row.sealed, value);
      report(undefined);
      return value;
    });
  }

  function remember(name: string, value: string): void {
    passing.set(name, [...(passing.get(name) ?? []), value].slice(-PASSING_KEPT));
  }

  return {
    state() {
      if (!problem) return 'ready';
      return problem.kind === 'locked' ? 'locked' : 'unavailable';
    },
    problem: () => problem,
    has: (name) => ledger.secrets.get(name) !== undefined,
    read,
    async seal(name, value) {
      const cipher = await cipherForSaving();
      const sealed = (await ask(cipher, () => ciphers[cipher]?.encrypt(value))).toString('base64');
      opened.set(sealed, value);
      report(undefined);
      return () => void ledger.secrets.put({ name, cipher, sealed });
    },
    remove: (name) => ledger.secrets.remove(name),
    remember,
    retire(name, value) {
      for (const [sealed, clear] of opened) if (clear === value) opened.delete(sealed);
      remember(name, value);
    },
    known() {
      const secrets = [platform.vaultKey ?? '', ...opened.values(), ...[...passing.values()].flat()];
      return [...new Set(secrets.flatMap(partsOf))].filter((value) => !ORDINARY.test(value));
    },
    async openAll() {
      await Promise.allSettled(ledger.secrets.all().map(({ name }) => read(name)));
    },
    async check() {
      const [outcome] = await Promise.allSettled([cipherForSaving()]);
      if (outcome.status === 'fulfilled') report(undefined);
    },
  };
}

function saltOf({ state }: Ledger): string {
  const salt = state.get('vault-salt') ?? randomBytes(16).toString('hex');
  state.set('vault-salt', salt);
  return salt;
}

function locked(cipher: SecretRow['cipher']): Problem {
  return cipher === 'keychain'
    ? {
        kind: 'locked',
        message: t('The keychain refused or did not answer. No secret was erased.'),
        fix: t('Unlock the keychain and allow Loop X to use it, or enter the secret again.'),
      }
    : {
        kind: 'locked',
        message: t(
          'LOOPX_VAULT_KEY is missing or is not the key that the secrets were saved with. No secret was erased.',
        ),
        fix: t('Start Loop X with the earlier key, or enter the secret again.'),
      };
}

function unavailable(): Problem {
  return {
    kind: 'unsupported',
    message: t('This system has no keychain, and Loop X never stores a secret unencrypted.'),
    fix: t('Set LOOPX_VAULT_KEY to a long random value and start Loop X again.'),
  };
}
