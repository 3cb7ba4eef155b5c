import type { ReactNode } from 'react';
import { Link } from '../../components/link.tsx';
import { moment } from '../../words/format.ts';

interface Props {
  readonly from: string;
  readonly text: string;
  readonly at: string;
  readonly url?: string;
  /** What Loop X made of it. */
  readonly why?: string;
  readonly children?: ReactNode;
}

/** Anyone in the chat may have written it, so it is plain text and never Markdown. */
export function Message({ from, text, at, url, why, children }: Props): ReactNode {
  return (
    <li className="bot-line bot-message">
      <div className="grow selectable bot-words">
        <p className="cluster">
          <span className="strong">{from}</span>
          <span className="muted small">
            <Link url={url}>{moment(at)}</Link>
          </span>
        </p>
        <p className="pre-wrap">{text}</p>
        {why && <p className="muted small">{why}</p>}
      </div>
      {children}
    </li>
  );
}
