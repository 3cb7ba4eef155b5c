const CITATION = /[ \t]?\[run: ?([^\]\s]{1,200})\]/g;
/** The start of one whose end is still on its way. */
const UNFINISHED = /\[run:[^\]\s]{0,200}$/;

/** The runs that an answer claims to rest on, each once. Nothing says that they exist. */
export function citedIn(answer: string): string[] {
  return [...new Set(Array.from(answer.matchAll(CITATION), ([, id = '']) => id))];
}

/** Writes each citation by its place among `runs`, and `unknown` for one that is not there. */
export function withCitations(
  answer: string,
  runs: readonly { id: string }[],
  write: (index: number) => string,
  unknown: string,
): string {
  return answer.replace(UNFINISHED, '').replace(CITATION, (_, cited: string) => {
    const index = runs.findIndex(({ id }) => id === cited);
    return ` ${index < 0 ? unknown : write(index)}`;
  });
}
