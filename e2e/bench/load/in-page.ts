/** A click on the first match of a selector that has this text, or a value given to a field. */
export type Act =
  { readonly click: string; readonly text: string } | { readonly field: string; readonly value: string };

/**
 * Runs in the page. Returns the milliseconds from the act until the page is laid out with all that it asked for.
 * Main answers in order, so that is when a further call has been answered with no change to the page meanwhile.
 */
export async function timeAct(act: Act): Promise<number> {
  const selector = 'click' in act ? act.click : act.field;
  const target = [...document.querySelectorAll<HTMLElement>(selector)].find(
    ({ textContent }) => !('text' in act) || textContent.startsWith(act.text),
  );
  if (!target) throw new Error(`Nothing matches ${JSON.stringify(act)}.`);
  let hasChanged = true;
  const observer = new MutationObserver(() => (hasChanged = true));
  observer.observe(document.body, { subtree: true, childList: true, characterData: true });

  const start = performance.now();
  if ('click' in act) {
    target.click();
  } else {
    // Past React's own setter, as typing goes.
    Reflect.set(Object.getPrototypeOf(target), 'value', act.value, target);
    target.dispatchEvent(
      new Event(target instanceof HTMLSelectElement ? 'change' : 'input', { bubbles: true }),
    );
  }
  while (hasChanged) {
    await scheduler.postTask(() => (hasChanged = false));
    await window.loopx.dispatch('app.info', {});
    await scheduler.postTask(() => document.body.getBoundingClientRect());
  }
  const time = performance.now() - start;
  observer.disconnect();
  // Its painting must not fall into the next one's time.
  await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
  return time;
}
