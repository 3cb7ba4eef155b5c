import { app, protocol, type Session } from 'electron';
import { builtFile } from '../bundle.ts';
import { isOwnPage, SCHEME, servePage } from './pages.ts';

/**
 * The window shows outside text, so it gets its own files and the bridge, and nothing else. Must run
 * before the app is ready. A session is confined as it is made, and with no window none is.
 */
export function confinePages(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, codeCache: true } },
  ]);
  app.on('session-created', confineSession);
  app.on('web-contents-created', (_, contents) => {
    contents.setWindowOpenHandler(() => ({ action: 'deny' }));
    contents.on('will-attach-webview', (event) => event.preventDefault());
    contents.on('will-frame-navigate', (event) => {
      const isReload = isOwnPage(event.url) && event.url === contents.getURL();
      if (!isReload) event.preventDefault();
    });
  });
}

function confineSession(session: Session): void {
  session.protocol.handle(SCHEME, ({ url }) => servePage(builtFile('renderer'), url));

  // Copy buttons need this one. Reading the clipboard is a different permission.
  const allows = (permission: string): boolean => permission === 'clipboard-sanitized-write';
  session.setPermissionCheckHandler((_, permission) => allows(permission));
  session.setPermissionRequestHandler((_, permission, answer) => answer(allows(permission)));

  // The page's policy forbids these already. This holds for a download too, which no policy covers.
  session.webRequest.onBeforeRequest(
    { urls: ['http://*/*', 'https://*/*', 'ws://*/*', 'wss://*/*', 'file:///*'] },
    (_, answer) => answer({ cancel: true }),
  );
  // macOS checks spelling by itself. Elsewhere Chromium would fetch dictionaries from Google.
  session.setSpellCheckerLanguages([]);
}
