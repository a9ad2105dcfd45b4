import { setMaxListeners } from "node:events";
import { UserError } from "../../base/user-error.js";
import { counted } from "../../base/words/counted.js";
import { updateRun } from "../../store/calls/runs.js";
import type { StoredCallState } from "../../store/calls/tables.js";
import type { Store } from "../../store/store.js";
import { readEnvironment } from "../providers/endpoint.js";
import { concurrencyOf } from "../providers/model-spec.js";
import { openProvider } from "../providers/open-provider.js";
import type { Provider } from "../providers/provider.js";
import { simulatedReply } from "../simulation/reply.js";
import type { Budget, BudgetRefusal } from "../spending/budget.js";
import { budgetOf } from "../spending/budget.js";
import { budgetStop } from "../spending/budget-stop.js";
import { estimateCalls } from "../spending/estimate.js";
import { HeldCalls } from "../spending/held-calls.js";
import type { Attempt, Call, Work } from "./call.js";
import { NextTurnFinder } from "./next-turn-finder.js";
import { pendingAttempts } from "./pending.js";
import { furtherPilots, isOpenQuestion, MODEL_PILOT_SIZE, MOST_PILOT_REPORTS, Pilot } from "./pilot.js";
import { Recorder } from "./record.js";
import type { RunOptions } from "./run-options.js";
import { type Send, Sender } from "./sender.js";
import { INTERRUPTED, modelChanged, RUN_AGAIN, type Stop } from "./stop.js";

/** Supplies the calls to send from elsewhere, such as a job queue. */
export interface AttemptSource<C extends Call> {
  /** Calls `onRated` for each call that already has a readable reply, which shows that its settings work. */
  attempts(onRated: (call: C) => void): AsyncIterable<Attempt<C>>;
  /** The calls that no process has sent yet. They are used to estimate the cost of finishing. */
  rest(): AsyncIterable<Call>;
  allows?(turn: C): boolean;
  /**
   * Called when the run is done with a call or conversation. `state` is null if another process finished or erased it,
   * or it was dropped because similar calls got no readable reply.
   */
  ended(attempt: Attempt<C>, state: StoredCallState | null): void;
}

export interface SharedRunState {
  options: RunOptions;
  /** How many more calls `options.limit` allows, over all models. */
  callsLeft: number;
  /** How many calls each model stores and holds in memory before it sends them. */
  batchSize?: number;
}

/**
 * Runs one model's pending calls: schedules them, stores each outcome, follows conversations, and reports why any are
 * left.
 */
export class ModelRun<C extends Call> {
  readonly stops: Stop[] = [];
  settled = 0;
  /** Set by `connect`, unless the model is simulated. The caller closes it. */
  provider: Provider | undefined;
  /** After the run: the most calls that still have no outcome. Null if the work has no `countPending`. */
  pending: number | null = null;
  private readonly stopping = new AbortController();
  private readonly pilots = new Map<string, Pilot>();
  private readonly modelPilot: Pilot;
  private readonly concurrency: number;
  private readonly sender: Sender<C>;
  private readonly recorder: Recorder;
  private readonly budget: Budget | null;
  private source: AttemptSource<C> | undefined;
  private readonly held: HeldCalls;
  private readonly nextTurns: NextTurnFinder<C>;
  /** Wakes `sendAll` to check whether another call can be sent. */
  private wake = () => {};
  /** Whether this run took up a call and then left it unsent. */
  private cutShort = false;
  private explainHalt: (() => Promise<Stop>) | null = null;
  private readonly pilotReports = new Map<Pilot, Promise<void>>();

  constructor(
    private readonly store: Store,
    private readonly work: Work<C>,
    private readonly shared: SharedRunState,
    private readonly lease: number,
  ) {
    const { cancel = new AbortController().signal, budgetUsd } = shared.options;
    const send: Send<C> = async (request, call) =>
      this.provider?.send(request, cancel) ?? simulatedReply(work, call, request);
    this.budget = budgetOf(store, work, budgetUsd, lease);
    this.concurrency = shared.options.concurrency ?? concurrencyOf(work.model);
    this.sender = new Sender(store, work, send, {
      ...shared.options,
      concurrency: this.concurrency,
      budget: this.budget,
      stopped: this.stopping.signal,
      stop: (stop) => this.stop(stop),
      onRefusal: (refusal) => this.halt(() => this.overBudget(refusal)),
    });
    this.modelPilot = new Pilot(shared.options.pilot === false, "", MODEL_PILOT_SIZE);
    this.recorder = new Recorder(store, work, shared.options);
    this.held = new HeldCalls(shared.options);
    this.nextTurns = new NextTurnFinder(store, work, { retryFailed: shared.options.retryFailed, held: this.held });
    setMaxListeners(0, this.stopping.signal);
  }

  /** Opens the model's provider. If that fails, it stops the run with this `advice` and returns false. */
  async connect(advice: string) {
    const { env, onNotice } = this.shared.options;
    try {
      this.provider = await openProvider(this.work.model, env ?? readEnvironment(), onNotice);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      this.stop({ cause: "unavailable", message: error.message, advice });
      return false;
    }
    const server = await this.provider.describe?.();
    if (server) await this.store.write((db) => updateRun(db, this.lease, { server: JSON.stringify(server) }));
    return true;
  }

  /** Reports why the run stops, and sends nothing more. Replies in flight are still stored. */
  stop(stop: Stop): void {
    if (!this.stopped) this.report(stop);
    this.stopping.abort();
  }

  /**
   * Stops the run, as on Ctrl-C. The interruption is reported only if calls are left once the replies in flight are
   * stored.
   */
  interrupt() {
    this.halt(async () => INTERRUPTED);
  }

  async run(source?: AttemptSource<C>): Promise<void> {
    this.source = source;
    const { options, batchSize } = this.shared;
    const { held, sender } = this;
    const onRated = (call: C) => {
      for (const pilot of [this.pilotOf(call), this.modelPilot]) pilot.noteReadable(isOpenQuestion(this.work, call));
    };
    await this.sendAll(
      source?.attempts(onRated) ?? pendingAttempts(this.store, this.work, { ...options, onRated, batchSize, held }),
    );
    if (sender.answered) {
      this.shared.callsLeft += sender.postponed.length;
      await this.sendAll(sender.postponed.splice(0));
    }
    sender.stopIfPostponed();
    await this.end();
  }

  /** Counts the calls still pending and reports why, unless only `options.limit` left them. */
  async end() {
    const { store, work } = this;
    this.pending = (await work.countPending?.()) ?? null;
    if (this.pending === 0 && !this.cutShort) return;
    if (this.explainHalt) this.report(await this.explainHalt());
    if (this.stopped) return;
    for (const pilot of this.pilots.values()) if (pilot.failed) await this.reportPilot(pilot);
    if (this.pilotReports.size > MOST_PILOT_REPORTS)
      this.report(furtherPilots(this.pilotReports.size - MOST_PILOT_REPORTS));
    for (const stop of await this.held.stops(store.reader, work)) this.report(stop);
    if (this.pending && this.stops.length === 0 && this.shared.callsLeft > 0)
      this.report({ cause: "unfinished", message: `Calls still pending: ${this.pending}.`, advice: RUN_AGAIN });
  }

  get stopped(): boolean {
    return this.stopping.signal.aborted;
  }

  private report(stop: Stop): void {
    this.stops.push(stop);
    this.shared.options.onStop?.(this.work.model, stop);
  }

  /**
   * Sends nothing more. `explain` is called only after the replies in flight are stored, because they change its
   * figures.
   */
  private halt(explain: () => Promise<Stop>) {
    if (!this.stopped) this.explainHalt = explain;
    this.stopping.abort();
  }

  private async overBudget(refusal: BudgetRefusal): Promise<Stop> {
    const { store, work } = this;
    const rest = this.source?.rest() ?? work.calls;
    const { retryFailed } = this.shared.options;
    const { calls, fewestCalls, mostUsd } = await estimateCalls(store.reader, work.model, rest, { retryFailed });
    const what = `this model's remaining ${counted(calls, "call")}${fewestCalls < calls ? " (at most)" : ""}`;
    return budgetStop(store.reader, refusal, { what, usd: mostUsd ?? 0 }, this.sender.lostReply);
  }

  private pilotOf({ group = "" }: C): Pilot {
    const pilot = this.pilots.get(group) ?? new Pilot(this.shared.options.pilot === false, group);
    this.pilots.set(group, pilot);
    return pilot;
  }

  private noteReading(attempt: Attempt<C>, state: StoredCallState, reason: string | null) {
    for (const pilot of [this.pilotOf(attempt.call), this.modelPilot])
      pilot.note(attempt, isOpenQuestion(this.work, attempt.call), state, reason);
    if (this.modelPilot.failed) this.halt(() => this.modelPilot.stop(this.store.reader, this.work.model));
  }

  /** Reports, once, that a group's first replies were all unreadable. Called only when that holds back a call. */
  private reportPilot(pilot: Pilot) {
    const report = async () => {
      if (this.pilotReports.size < MOST_PILOT_REPORTS)
        this.report(await pilot.stop(this.store.reader, this.work.model));
    };
    const reported = this.pilotReports.get(pilot) ?? report();
    this.pilotReports.set(pilot, reported);
    return reported;
  }

  private async sendAll(attempts: AsyncIterable<Attempt<C>> | Attempt<C>[]) {
    const errors: unknown[] = [];
    let active = 0;
    const oneEnds = () =>
      new Promise<void>((resolve) => {
        this.wake = resolve;
      });
    try {
      for await (const attempt of attempts) {
        const pilot = this.pilotOf(attempt.call);
        while (active >= this.concurrency || pilot.isFull(isOpenQuestion(this.work, attempt.call))) await oneEnds();
        this.cutShort ||= this.stopped;
        if (this.stopped || this.shared.callsLeft <= 0) break;
        if (pilot.failed) {
          await this.reportPilot(pilot);
          this.source?.ended(attempt, null);
          continue;
        }
        this.shared.callsLeft--;
        active++;
        pilot.inFlight++;
        this.converse(attempt, pilot)
          .catch((error) => {
            errors.push(error);
            this.stopping.abort();
          })
          .then(() => {
            active--;
            pilot.inFlight--;
            this.wake();
          });
      }
    } finally {
      while (active > 0) await oneEnds();
    }
    if (errors.length > 0) throw errors[0];
  }

  /** Sends a call and the rest of its conversation, so that a run which is cut short leaves whole conversations. */
  private async converse(first: Attempt<C>, pilot: Pilot) {
    for (let attempt = first; ; ) {
      const { call } = attempt;
      const state = await this.settle(attempt, pilot).finally(() => this.budget?.release(call));
      this.cutShort ||= state === "pending";
      if (state === "pending") return;
      if (state === "failed") this.held.noteRejected(attempt);
      const next = call.turn && state !== null && state !== "failed" ? await this.nextTurns.after(call) : undefined;
      if (next && pilot.failed) await this.reportPilot(pilot);
      if (!next || pilot.failed || this.source?.allows?.(next.call) === false)
        return this.source?.ended(attempt, state);
      if (this.stopped || this.shared.callsLeft <= 0) return;
      this.shared.callsLeft--;
      this.wake();
      attempt = next;
    }
  }

  /**
   * Tries a call until its outcome is stored, so a crash loses only the replies in flight. Returns null if another
   * process finished or erased the call, or if its group's first replies were all unreadable.
   */
  private async settle(first: Attempt<C>, pilot: Pilot): Promise<StoredCallState | null> {
    for (let attempt = first; ; attempt = { ...attempt, ordinal: attempt.ordinal + 1 }) {
      const outcome = await this.sender.deliver(attempt);
      if (!outcome) return (await this.sender.isErased(attempt.call)) ? null : "pending";
      const recorded = await this.recorder.record(attempt, outcome);
      if (recorded.kind === "model_changed") {
        this.stop(modelChanged(recorded));
        return "pending";
      }
      this.budget?.release(attempt.call);
      if (recorded.kind === "duplicate") return null;
      this.noteReading(attempt, recorded.reading, recorded.reason);
      if (recorded.state !== "pending") {
        this.settled++;
        this.shared.options.onOutcome?.(this.work.model, recorded.state);
        return recorded.state;
      }
      if (!pilot.failed) continue;
      await this.reportPilot(pilot);
      return null;
    }
  }
}
