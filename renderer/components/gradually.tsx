import { useState, type ReactNode } from 'react';

const AT_ONCE = 15;

/** For rows of any height. It draws the first few, and more whenever the last one comes into view. */
export function Gradually({
  children: rows = [],
}: {
  children: readonly ReactNode[] | undefined;
}): ReactNode {
  const [shown, setShown] = useState(AT_ONCE);
  const present = rows.filter(Boolean);

  function watch(end: HTMLDivElement): () => void {
    const observer = new IntersectionObserver(
      (entries) => entries.some(({ isIntersecting }) => isIntersecting) && setShown(shown + AT_ONCE),
      { scrollMargin: '200px' },
    );
    observer.observe(end);
    return () => observer.disconnect();
  }

  return (
    <>
      {present.slice(0, shown)}
      {present.length > shown && <div ref={watch} />}
    </>
  );
}
