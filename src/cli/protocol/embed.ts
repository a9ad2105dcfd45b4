import { type Command, Option } from "commander";
import { UserError } from "../../base/user-error.js";
import type { ModelSpec } from "../../models/providers/model-spec.js";
import type { Store } from "../../store/store.js";
import type { Study } from "../../study/study.js";
import { untilInterrupted } from "../models/run-watch.js";
import { databaseOption, numberFrom, STUDY_ARGUMENT, withStore } from "../options.js";

interface Flags {
  model: string;
  models?: string;
  baseUrl?: string;
  embedderPrice?: number;
  budget?: number;
  db: string;
}

export function addEmbed(program: Command): void {
  program
    .command("embed")
    .description("measure how alike models' explanations are across repeats, with an embedding model")
    .argument("<study>", STUDY_ARGUMENT)
    .requiredOption("--model <provider:name>", "a local, ollama, openai or compatible embedding model")
    .option("--models <file>", "a models file that has its address and settings")
    .option("--base-url <url>", "the server's address")
    .addOption(embedderPriceOption())
    .option(
      "--budget <usd>",
      "the most that the study may spend, earlier runs included",
      numberFrom(0, { whole: false }),
    )
    .addOption(databaseOption())
    .action(async (name: string, { model, models, baseUrl, embedderPrice, budget, db }: Flags) => {
      const { loadStudy } = await import("../../study/load.js");
      const study = await loadStudy(name);
      const spec = await embedderOf(model, { baseUrl, file: models, price: embedderPrice });
      await withStore(db, (store) => embedAndShow(store, study, spec, budget), { mustExist: true });
    });
}

export function embedderPriceOption(): Option {
  const option = new Option("--embedder-price <usd>", "the embedding model's price for a million tokens");
  return option.argParser(numberFrom(0, { whole: false }));
}

export async function embedderOf(
  id: string,
  { baseUrl, file, price }: { baseUrl?: string; file?: string; price?: number },
): Promise<ModelSpec> {
  const { chooseModels } = await import("../../models/providers/models-file.js");
  const [spec, other] = await chooseModels({ ids: [id], file, baseUrl });
  if (!spec || other) throw new UserError(`${file} lists ${id} more than once. Name one by its label.`);
  return price === undefined ? spec : { ...spec, price: { input: price, output: 0 } };
}

export async function embedAndShow(store: Store, study: Study, model: ModelSpec, budgetUsd?: number): Promise<void> {
  const { analyse } = await import("../../analysis/analyse.js");
  const { readDataset } = await import("../../dataset/read-dataset.js");
  const { embedExplanations } = await import("../../protocol/semantic-consistency.js");
  const { tableText } = await import("./protocol-text.js");
  const onSetup = (done: number, all: number) => console.error(`Embedded ${done} of ${all} setups.`);
  const { units, embedded, interrupted, stop } = await untilInterrupted(({ signal }) =>
    embedExplanations(store, study, model, { signal, onSetup, budgetUsd }),
  );
  if (interrupted || stop) {
    process.exitCode = 2;
    const cause = stop ? `${stop.message} ${stop.advice}` : "Embedding was interrupted.";
    console.log(`${cause} Finished setups are stored, and the next run does the rest.`);
  } else if (units === 0) {
    console.log("No item has explanations from two or more repeats, so there is no semantic consistency to measure.");
  } else {
    const dataset = await store.snapshot((db) => readDataset(db, study));
    const table = analyse(dataset, ["consistency"]).find(({ id }) => id === "semantic_consistency");
    if (table) console.log(`${table.title}\n${tableText(table, study)}`);
    console.log(`Texts sent to ${model.id} in this run: ${embedded}.`);
  }
}
