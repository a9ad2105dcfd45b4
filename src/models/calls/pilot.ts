import { remedy } from "../../base/remedy.js";
import { counted } from "../../base/words/counted.js";
import { listAttempts } from "../../store/calls/attempts.js";
import { setupOfCall } from "../../store/calls/setups.js";
import type { StoredCallState } from "../../store/calls/tables.js";
import type { Db } from "../../store/tables.js";
import { blockReasonIn } from "../providers/block-reason.js";
import type { ModelSpec } from "../providers/model-spec.js";
import { ASKS_FOR_THINKING, adviceOnBlock, adviceOnRejectedCall, describeBlock, excerpt } from "./advice.js";
import type { Attempt, Call, CallConfig } from "./call.js";
import type { Stop } from "./stop.js";

const PILOT_SIZE = 20;
/**
 * The fewest different calls that must fail before giving up, since retries of two hard items can give many failures.
 */
const FEWEST_CALLS = 8;
/**
 * A model's run stops if this many first replies are all unreadable. Otherwise each persona would pay for its own
 * trial.
 */
export const MODEL_PILOT_SIZE = 3 * PILOT_SIZE;

const GO_ON = `To send the rest all the same, use ${remedy("noPilot")}.`;

/** Each persona has a trial of its own, so a run may have hundreds that fail. */
export const MOST_PILOT_REPORTS = 3;

export function furtherPilots(groups: number): Stop {
  const message = `The first replies were all unreadable for ${counted(groups, "more setup or persona", "more setups or personas")}.`;
  return { cause: "pilot", message, advice: GO_ON };
}

export const isOpenQuestion = ({ reader }: CallConfig, { prompt }: Call) => reader.isOpen?.(prompt.form) ?? false;

interface Miss {
  call: number;
  open: boolean;
  constrained: boolean;
  state: StoredCallState;
  reason: string | null;
}

/**
 * Avoids paying for broken settings: only about `size` requests of a group are sent until one reply is readable. If
 * none is, the group's other calls are not sent. Almost any text answers an open question, so a readable reply to one
 * ends the trial for open questions only.
 */
export class Pilot {
  inFlight = 0;
  private misses: Miss[] = [];
  private openPassed = false;

  constructor(
    private passed: boolean,
    /** Describes the calls on trial, for messages. Empty if they are all of a model's calls. */
    private readonly group: string,
    private readonly size = PILOT_SIZE,
  ) {}

  get failed(): boolean {
    if (this.passed || this.misses.length < this.size) return false;
    return new Set(this.misses.map(({ call }) => call)).size >= FEWEST_CALLS;
  }

  /** Whether a further call must wait for the replies in flight. */
  isFull(open: boolean): boolean {
    return this.isOnTrial(open) && this.inFlight > 0 && this.inFlight + this.misses.length >= this.size;
  }

  private isOnTrial(open: boolean): boolean {
    return !this.passed && !(open && this.openPassed);
  }

  noteReadable(open: boolean) {
    if (!this.isOnTrial(open)) return;
    this.passed = !open;
    this.openPassed = true;
    this.misses = this.misses.filter((miss) => !miss.open);
  }

  note({ call, number }: Attempt, open: boolean, state: StoredCallState, reason: string | null) {
    if (state === "rated") this.noteReadable(open);
    else if (this.isOnTrial(open))
      this.misses.push({ call: number, open, constrained: call.settings.constrained === true, state, reason });
  }

  async stop(db: Db, model: ModelSpec): Promise<Stop> {
    const message = `None of the first ${this.misses.length} replies${this.openPassed ? " to closed questions" : ""}${this.group && ` (${this.group})`} was readable.`;
    return { cause: "pilot", message, advice: await adviceOn(db, model, [...this.misses]) };
  }
}

async function adviceOn(db: Db, model: ModelSpec, misses: Miss[]) {
  /** The first failure with one of these states, provided that at least half of the failures have one. */
  const mostly = (...states: StoredCallState[]) => {
    const found = misses.filter(({ state }) => states.includes(state));
    return found.length * 2 >= misses.length ? found[0] : undefined;
  };
  if (mostly("cut_off"))
    return `They were cut off. Raise ${remedy("maxTokens")}, or ${remedy("reasoningTokens")} if the model thinks before it answers. ${GO_ON}`;
  const declined = mostly("blocked") ?? mostly("refused", "blocked");
  if (declined) return adviceOnDeclined(db, declined);
  const rejected = mostly("failed");
  if (rejected)
    return `The server rejected them (${rejected.reason}). ${await adviceOnRejectedCall(db, model, rejected.call)}`;
  if (misses.every(({ reason }) => reason === "missing_reasoning"))
    return `They lack the reasoning that this variant requires. ${GO_ON}`;
  return misses.every(({ constrained }) => constrained)
    ? `The server does not keep to the reply's layout, though it was told to. Try another model. ${GO_ON}`
    : `Try ${remedy("constrained")}, which makes the server keep to the reply's layout. ${GO_ON}`;
}

async function adviceOnDeclined(db: Db, { call, state }: Miss) {
  const reply = (await listAttempts(db, [call])).findLast((attempt) => attempt.state === state);
  if (state === "refused") return `They were refused${reply?.text ? `, as in ${excerpt(reply.text)}` : "."} ${GO_ON}`;
  const reason = blockReasonIn(reply?.raw ?? "");
  const advice = await adviceOnBlock(db, await setupOfCall(db, call), reason.code);
  // Do not suggest going on if the block was for asking for reasoning: every prompt would be blocked.
  return `They were blocked. ${describeBlock(reason)} ${advice}${reason.code === ASKS_FOR_THINKING ? "" : ` ${GO_ON}`}`;
}
