/** Tests that start Gitea, Debian's Dovecot, Radicale or searx, its keyring, or the packaged Linux build. */
const LINUX_ONLY = [
  '**/*.linux.spec.ts',
  '**/connectors/{imap,ics,searxng}/*.real.test.ts',
  '**/e2e/{inbox,meetings,topics}/*.spec.ts',
  '**/e2e/cli/imap.spec.ts',
  '**/gitea.{real.test,spec}.ts',
];

/** What this system cannot run. `npm test` says so when there is any. */
export const LEFT_OUT: readonly string[] = process.platform === 'linux' ? [] : LINUX_ONLY;
