import { SingleBar } from "cli-progress";
import type { StoredCallState } from "../../store/calls/tables.js";

const LOG_LINE_MS = 5000;

/** A bar on stderr in a terminal, and a plain line every few seconds in a log. */
export class Progress {
  private bar: SingleBar | null = null;
  private total = 0;
  private done = 0;
  private unrated = 0;

  start(calls: number): void {
    this.end();
    [this.total, this.done, this.unrated] = [calls, 0, 0];
    if (calls > 0) this.draw();
  }

  count(state: StoredCallState): void {
    if (state !== "rated") this.unrated++;
    this.bar?.update(++this.done, { unrated: this.unrated });
  }

  say(line: string): void {
    const covered = this.bar !== null && process.stderr.isTTY;
    if (covered) this.end();
    console.error(line);
    if (covered) this.draw();
  }

  end(): void {
    this.bar?.stop();
    this.bar = null;
  }

  private draw(): void {
    const counts = "{value} of {total} calls, {unrated} without an answer";
    this.bar = new SingleBar({
      format: process.stderr.isTTY ? `{bar} ${counts}, {eta_formatted} left` : counts,
      barsize: 24,
      etaBuffer: 200,
      clearOnComplete: process.stderr.isTTY,
      noTTYOutput: true,
      notTTYSchedule: LOG_LINE_MS,
      // The library would otherwise switch off the terminal's wrapping, and a kill would leave it so.
      linewrap: true,
      gracefulExit: false,
    });
    this.bar.start(this.total, this.done, { unrated: this.unrated });
  }
}
