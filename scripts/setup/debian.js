import { capture, isOnPath, run, say, SetupError } from './shell.js';

const ELECTRON_LIBRARIES = ['libgtk-3-0', 'libnss3', 'libasound2', 'libgbm1', 'libcups2'];
const SANDBOX_TOOLS = ['bubblewrap', 'socat', 'ripgrep'];
const KEYRING = ['gnome-keyring', 'libsecret-1-0', 'dbus'];

export const APP_PACKAGES = ['git', ...ELECTRON_LIBRARIES, ...SANDBOX_TOOLS];
export const DISPLAY_PACKAGES = ['xvfb', 'xauth', 'fonts-inter', 'fonts-noto-cjk', 'procps'];
const SERVERS = ['postgresql', 'dovecot-imapd', 'radicale', 'python3-tz', 'searx'];
export const TEST_PACKAGES = [...DISPLAY_PACKAGES, ...KEYRING, ...SERVERS, 'openssl'];

/**
 * Installs what is missing on Debian and its relatives. A Mac needs none of it.
 * @param {string[]} packages
 */
export function ensureSystemPackages(packages) {
  if (process.platform !== 'linux' || !isOnPath('dpkg-query')) return;
  const installed = installedNames();
  const missing = packages.filter((name) => !installed.has(name));
  if (missing.length === 0) return;
  if (process.getuid?.() !== 0) {
    throw new SetupError(`System packages are missing. Run: sudo apt-get install ${missing.join(' ')}`);
  }
  say(`installing ${missing.join(', ')}`);
  run('apt-get', ['update', '-qq']);
  run('apt-get', ['install', '-qqy', '--no-install-recommends', ...missing], {
    DEBIAN_FRONTEND: 'noninteractive',
  });
}

/**
 * Includes provided names, since newer releases ship `libgtk-3-0` as `libgtk-3-0t64`.
 * @returns {Set<string>}
 */
function installedNames() {
  const listing = capture('dpkg-query', ['-W', '-f', '${db:Status-Abbrev} ${Package} ${Provides}\n']);
  const lines = (listing ?? '').split('\n').filter((line) => line.startsWith('ii'));
  return new Set(lines.flatMap((line) => line.split(/[\s,]+/)));
}
