import type { ReactNode } from 'react';
import { ChatPlace } from '../../../core/capabilities/chat.ts';
import type { ItemProps } from '../views.tsx';
import { Thread } from './thread.tsx';
import './bot.css';

/** A turn is shown with its thread as it stands now. */
export default function BotItem({ item: { loop, detail } }: ItemProps): ReactNode {
  const place = ChatPlace.strip().safeParse(detail).data;
  if (!loop || !place) return null;
  return (
    <div className="panel">
      <Thread id={loop} {...place} />
    </div>
  );
}
