import { createContext, useContext, type MouseEvent, type ReactNode } from 'react';
import { openLink } from '../bridge/api.ts';
import { webLink } from '../words/web-link.ts';
import { attempt } from './toasts.tsx';

/** Inside this no outside address is live: a link is what the function makes of it, or else plain text. */
export const OwnLinks = createContext<((url: string | undefined) => ReactNode) | undefined>(undefined);

/** The only way to show an outside address. Anything but http(s) stays plain text. */
export function Link({ url, children }: { url: string | undefined; children: ReactNode }): ReactNode {
  const own = useContext(OwnLinks);
  const href = own ? undefined : webLink(url);
  if (!href) return own?.(url) ?? <span>{children}</span>;

  const open = (event: MouseEvent) => {
    event.preventDefault();
    void attempt(() => openLink(href));
  };
  return (
    <a href={href} title={href} rel="noopener noreferrer" draggable={false} onClick={open}>
      {children}
    </a>
  );
}
