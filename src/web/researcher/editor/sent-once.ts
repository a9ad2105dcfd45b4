/** Long enough for a slow first request, after which its repeat has surely arrived. */
const REMEMBERED_MS = 60_000;

/** Does a form's work once, however often it is sent, and gives each request the same result. A failure is forgotten. */
export class SentOnce<Result> {
  private readonly results = new Map<string, Promise<Result>>();

  /** `token` is new each time that the form is shown. A form that comes again with other `values` is no repeat. */
  run(token: string, values: unknown, work: () => Promise<Result>): Promise<Result> {
    if (!token) return work();
    const key = JSON.stringify([token, values]);
    const earlier = this.results.get(key);
    if (earlier) return earlier;
    const result = work();
    const forget = () => this.results.delete(key);
    this.results.set(key, result);
    result.then(() => setTimeout(forget, REMEMBERED_MS).unref(), forget);
    return result;
  }
}
