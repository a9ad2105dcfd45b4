import type { Dataset } from "../../analysis/dataset.js";
import { shownValue, studyValue } from "../../models/forms/answer-form.js";
import { respondentId } from "../../models/replies.js";
import { pagesOfAttempts } from "../../store/calls/attempt-reads.js";
import { listSetups } from "../../store/calls/setups.js";
import type { Db } from "../../store/tables.js";
import {
  CONDITION,
  column,
  type DataFile,
  ITEM,
  PROVENANCE,
  RESPONDENT,
  SETUP,
  SHOWN_VALUE,
  setupCells,
  VALUE,
} from "./data-file.js";

/** The dataset's setups, each with its row in the store, which says how its prompts showed the scale. */
export async function storedSetups({ study, setups }: Dataset, db: Db) {
  const stored = new Map((await listSetups(db, study.id)).map((row) => [row.id, row]));
  return setups.map((setup) => {
    const row = stored.get(setup.id);
    if (!row) throw new Error(`The database has no setup ${setup.id}.`);
    return { setup, number: row.number, scale: row.scale };
  });
}

export const repliesFile: DataFile = {
  id: "replies",
  title: "Every reply of every model, one attempt to a row",
  columns: () => [
    RESPONDENT,
    CONDITION,
    ITEM,
    ...PROVENANCE,
    ...SETUP,
    column("attempt", "From 1; empty for a call that was rejected before any reply", "integer"),
    column("counted", "Whether this attempt is the call's outcome", "boolean"),
    column("state", "rated, refused, blocked, cut_off, unreadable or failed"),
    VALUE,
    SHOWN_VALUE,
    column("reason", "Why no answer was read"),
    column("explanation", "The reasons that the reply gives"),
    column("reply", "The reply as received"),
    column("reasoning", "The thinking trace, if there was one"),
    column("finish", "Why the model stopped: finished, cut_off, blocked, refused or other"),
    column("reported_model", "The model that the server said had answered"),
    column("host", "The host that a router said had answered"),
    column("sent", "The settings as they were sent, with the seed, as JSON"),
    column("input_tokens", "Tokens in the prompt", "integer"),
    column("output_tokens", "Tokens in the reply", "integer"),
    column("usd", "The cost in US dollars, where known", "number"),
    column("received_at", "When the reply came, in UTC"),
    column("call", "The call's identity. Items whose prompts are the same share a call, and its cost"),
  ],
  async *rows(dataset, db) {
    const { version } = dataset.study;
    const items = new Map(dataset.study.items.map((item) => [item.id, item]));
    for (const { setup, number, scale } of await storedSetups(dataset, db)) {
      const cells = { ...setupCells(setup), version };
      for await (const page of pagesOfAttempts(db, number)) {
        for (const stored of page) {
          const item = items.get(stored.item);
          const value = item && stored.value !== null ? studyValue(item, scale, stored.value) : null;
          // V8 builds this several times faster than a literal that opens with a spread.
          yield Object.assign({}, cells, stored, {
            respondent: respondentId(setup.id, stored.condition, stored.repeat),
            counted: stored.call_state !== "pending" && (stored.attempt ?? 0) === stored.counted,
            state: stored.state ?? stored.call_state,
            value,
            shown_value: item && value !== null ? shownValue(item, scale, value) : null,
            reason: stored.attempt === null ? stored.error : stored.reason,
            reply: stored.text,
          });
        }
      }
    }
  },
};
