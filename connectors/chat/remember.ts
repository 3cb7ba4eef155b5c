import { MINUTE } from '../../core/basics.ts';

const FRESH_FOR = 10 * MINUTE;

/** Keeps a look-up's answers for a while, since a listener lives for days. A failure is not kept. */
export function remember<Value>(lookUp: (id: string) => Promise<Value>): (id: string) => Promise<Value> {
  const answers = new Map<string, Promise<Value>>();
  let since = Date.now();
  return (id) => {
    if (Date.now() - since > FRESH_FOR) {
      answers.clear();
      since = Date.now();
    }
    const answer =
      answers.get(id) ??
      lookUp(id).catch((error: unknown) => {
        answers.delete(id);
        throw error;
      });
    answers.set(id, answer);
    return answer;
  };
}
