import { setImmediate } from "node:timers/promises";
import { BATCH_SIZE } from "../../store/calls/calls.js";
import type { Store } from "../../store/store.js";
import type { HeldDraws } from "../spending/held-draws.js";
import type { Call, Draw, Work } from "./call.js";
import { owedDraws, reachFrontier, turnsFollowing } from "./pending.js";

/** Finds the next draw of a conversation whose turn was just answered. Those that ask together share their statements. */
export class Follower<C extends Call> {
  private open: { turns: C[]; draws: Promise<Draw<C>[]> } | null = null;

  constructor(
    private readonly store: Store,
    private readonly work: Work<C>,
    private readonly options: { retryFailed?: boolean; held: HeldDraws },
  ) {}

  async after(turn: C): Promise<Draw<C> | undefined> {
    if (!this.open || this.open.turns.length >= BATCH_SIZE) {
      const turns: C[] = [];
      this.open = { turns, draws: this.follow(turns) };
    }
    this.open.turns.push(turn);
    return (await this.open.draws).find(({ call }) => call.turn?.conversation === turn.turn?.conversation);
  }

  private async follow(turns: C[]): Promise<Draw<C>[]> {
    const { store, work, options } = this;
    await setImmediate();
    if (this.open?.turns === turns) this.open = null;
    return owedDraws(store, await reachFrontier(store, work, await turnsFollowing(store, work, turns)), options);
  }
}
