import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { readBatch } from "../../../src/models/batch/read-batch.js";
import { type BatchOptions, writeBatch } from "../../../src/models/batch/write-batch.js";
import { answerReader } from "../../../src/models/forms/answer-reader.js";
import { type PlanChoices, planSetups } from "../../../src/models/plan.js";
import { modelSpec } from "../../../src/models/providers/model-spec.js";
import { prepareStudy } from "../../../src/models/run-study.js";
import type { Store } from "../../../src/store/store.js";
import type { Study } from "../../../src/study/study.js";
import { scratchFolder } from "../../support/scratch.js";
import { scratchStore } from "../../support/store.js";
import { smallStudy } from "../../support/study.js";
import { wireFormats } from "../providers/wire-formats.js";

export const jsonLines = (values: unknown[]) => values.map((value) => `${JSON.stringify(value)}\n`).join("");

export function requestsIn(folder: string): any[] {
  const lines = readdirSync(folder).flatMap((name) => readFileSync(join(folder, name), "utf8").trimEnd().split("\n"));
  return lines.map((line) => JSON.parse(line));
}

export function resultOf({ custom_id }, status_code: number, body: unknown, error: unknown = null) {
  return { id: "batch_req_1", custom_id, response: { status_code, request_id: "req_1", body }, error };
}

export function replyTo(request, text = "4", model = request.body.model) {
  const reply = { text, model, finish: "finished" as const, inputTokens: 100, outputTokens: 10 };
  return resultOf(request, 200, wireFormats.openai.reply(reply));
}

/** Every call with all its attempts, but for the times at which they came. */
export function outcomes({ reader }: Store) {
  return reader
    .selectFrom("calls")
    .leftJoin("attempts", "attempts.call", "calls.number")
    .leftJoin("replies", (on) =>
      on.onRef("replies.call", "=", "calls.number").onRef("replies.attempt", "=", "attempts.attempt"),
    )
    .select(["id", "calls.state", "calls.attempt as counted", "error", "attempts.attempt", "attempts.state as reading"])
    .select(["value", "reason", "finish", "reported_model", "input_tokens", "output_tokens", "usd"])
    .select(["text", "explanation", "reasoning", "sent", "raw"])
    .orderBy("calls.number")
    .orderBy("attempts.attempt")
    .execute();
}

/** The small study, whose twelve calls go to one model unless `choices` say otherwise. */
export async function startBatches(choices: Partial<PlanChoices> = {}, given?: Study) {
  const study = given ?? (await smallStudy({ models: { retry: { attempts: 3 } } }));
  const store = await scratchStore();
  const planned = planSetups(study, { models: [modelSpec("compatible:mock")], ...choices });
  return {
    store,
    async write(options: Partial<BatchOptions> = {}) {
      const out = scratchFolder();
      const { works } = await prepareStudy(store, study, planned, options);
      const written = await writeBatch(store, works, { out, ...options });
      return { ...written, out, requests: requestsIn(out) };
    },
    /** Each file is its bytes, or its results. */
    read(files: (string | Buffer | object[])[], options = {}) {
      const named = files.map((file, index) => [`${index + 1}.jsonl`, Array.isArray(file) ? jsonLines(file) : file]);
      const folder = scratchFolder(Object.fromEntries(named));
      const paths = named.map(([name]) => join(folder, String(name)));
      return readBatch(store, paths, { readers: [answerReader], ...options });
    },
  };
}
