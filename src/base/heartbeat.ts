/**
 * Calls `beat` every `ms`, never twice at once. A beat that fails is dropped: the work beside it meets the same
 * database, and reports it. The returned function ends the beating, and resolves when the last beat is over.
 */
export function startHeartbeat(ms: number, beat: () => Promise<unknown>): () => Promise<void> {
  let beating: Promise<void> | null = null;
  const timer = setInterval(() => {
    beating ??= Promise.allSettled([beat()]).then(() => {
      beating = null;
    });
  }, ms);
  return async () => {
    clearInterval(timer);
    await beating;
  };
}
