import { remedy } from "../../base/remedy.js";
import type { StoredCallState } from "../../store/calls/tables.js";
import type { Stop } from "./stop.js";

const PILOT_SIZE = 20;
/** Under a retry rule two awkward items could give all those replies, and they do not speak for the rest. */
const FEWEST_CALLS = 8;
/** Many groups, such as one for each persona, would otherwise each pay for a pilot of their own. */
export const MODEL_PILOT_SIZE = 3 * PILOT_SIZE;

/** Lets only a few calls of a group go out until one reply has been readable. */
export class Pilot {
  inFlight = 0;
  private readonly misses: { state: StoredCallState; reason: string | null }[] = [];
  private readonly calls = new Set<string>();

  constructor(
    public passed: boolean,
    private readonly size = PILOT_SIZE,
  ) {}

  get failed(): boolean {
    return !this.passed && this.misses.length >= this.size && this.calls.size >= FEWEST_CALLS;
  }

  /** Whether a further call must wait for the replies in flight. */
  get full(): boolean {
    return !this.passed && this.inFlight > 0 && this.inFlight + this.misses.length >= this.size;
  }

  note(call: string, state: StoredCallState, reason: string | null): void {
    if (state === "rated") this.passed = true;
    if (this.passed) return;
    this.misses.push({ state, reason });
    this.calls.add(call);
  }

  stop(group: string): Stop {
    const mostly = (state: StoredCallState) =>
      this.misses.filter((miss) => miss.state === state).length * 2 >= this.misses.length;
    let advice = `Try ${remedy("constrained")}, which makes the server keep to the reply's layout.`;
    if (mostly("cut_off")) {
      advice = `They were cut off. Raise ${remedy("maxTokens")}, or ${remedy("reasoningTokens")} if the model thinks before it answers.`;
    } else if (mostly("refused") || mostly("blocked")) {
      advice = "They were refused or blocked.";
    } else if (mostly("failed")) {
      advice = `The server rejected them: ${this.misses.find(({ state }) => state === "failed")?.reason}`;
    } else if (this.misses.every(({ reason }) => reason === "missing_reasoning")) {
      advice = "They lack the reasoning that this variant requires.";
    }
    return {
      cause: "pilot",
      message: `None of the first ${this.misses.length} replies${group && ` (${group})`} was readable.`,
      advice: `${advice} To send the rest all the same, use ${remedy("noPilot")}.`,
    };
  }
}
