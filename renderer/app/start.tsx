import { createRoot } from 'react-dom/client';
import { onEvent } from '../bridge/api.ts';
import { Boundary } from '../components/boundary.tsx';
import { App } from './app.tsx';
import { handleEvent, handleKey, handleKeyFirst } from './keyboard.tsx';
import { leaveKeysToInputMethod } from './keys.ts';

export function start(): void {
  window.addEventListener('keydown', leaveKeysToInputMethod, { capture: true });
  window.addEventListener('keydown', handleKeyFirst, { capture: true });
  window.addEventListener('keydown', handleKey);
  onEvent(handleEvent);

  const root = document.getElementById('root');
  if (!root) throw new Error('The page has no root element.');
  createRoot(root).render(
    <Boundary>
      <App />
    </Boundary>,
  );
}
