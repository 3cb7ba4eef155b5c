import { useEffect, useState, type ReactNode } from 'react';

/** Holds back what asks much of main until the frame around it is on the screen. */
export function AfterPaint({ children }: { children: ReactNode }): ReactNode {
  const [isPainted, setPainted] = useState(false);
  useEffect(() => {
    const frame = requestAnimationFrame(() => setTimeout(() => setPainted(true)));
    return () => cancelAnimationFrame(frame);
  }, []);
  return isPainted && children;
}
