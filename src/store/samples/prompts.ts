import type { StoredSetup } from "../calls/setups.js";
import { cellsWithCalls } from "../calls/setups.js";
import type { Db } from "../tables.js";
import { cellsIn, rangesOf } from "./cells.js";

/** The prompts sent, except those with a participant's data. A call that answers several items appears for each. */
export async function* promptsOf(db: Db, setups: StoredSetup[]) {
  for await (const range of rangesOf(db, setups)) {
    yield cellsIn(db, range)
      .innerJoin("prompts", "prompts.number", "calls.prompt")
      .leftJoin("system_messages", "system_messages.digest", "prompts.system_message")
      .select(["calls.id as call", "prompts.digest as prompt", "system_messages.text as system", "user_text"])
      .select(["prompts.images", "reply_schema", "follows", "after_reply"])
      .where("calls.state", "!=", "pending")
      .where("prompts.owner", "is", null)
      .execute();
  }
}

/** The prompt of a setup's first answered call. A twin's holds a participant's answers. */
export function firstPrompt(db: Db, setup: number) {
  return cellsWithCalls(db, setup)
    .innerJoin("prompts", "prompts.number", "calls.prompt")
    .leftJoin("system_messages", "system_messages.digest", "prompts.system_message")
    .select(["system_messages.text as system", "user_text", "prompts.images"])
    .where("calls.attempt", ">", 0)
    .where("follows", "is", null)
    .orderBy("cells.number")
    .limit(1)
    .executeTakeFirst();
}
