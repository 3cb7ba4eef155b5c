/** Pairs each reply with its request, by id. A reply that never comes is the deadline's business. */
export function awaitedReplies<Reply>(): {
  expect(send: (id: string) => void): Promise<Reply>;
  deliver(id: unknown, reply: Reply): void;
} {
  const waiting = new Map<unknown, (reply: Reply) => void>();
  let count = 0;
  return {
    expect: (send) =>
      new Promise((resolve) => {
        const id = `loopx-${++count}`;
        waiting.set(id, resolve);
        send(id);
      }),
    deliver(id, reply) {
      waiting.get(id)?.(reply);
      waiting.delete(id);
    },
  };
}
