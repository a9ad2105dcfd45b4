import { z } from "zod";
import type { Setup } from "../analysis/dataset.js";
import { groupBy } from "../base/group-by.js";
import { storedChecks } from "../models/asking/checks.js";
import { countUnaskedItems, type UnaskedItems, unaskedSentences } from "../models/asking/unasked-items.js";
import { sampleCaveats } from "../models/setups/setup-caveats.js";
import { firstCalls } from "../store/calls/cell-reads.js";
import type { StoredSetup } from "../store/calls/setups.js";
import type { Db } from "../store/tables.js";
import { editionAnswered } from "../study/languages/answered.js";
import { variantCategories } from "../study/protocol-phases.js";
import type { Study } from "../study/study.js";
import type { WordCounts } from "./columns.js";
import { readExamplePrompt } from "./example-prompt.js";
import { modelRespondentReader } from "./model-respondents.js";
import type { StoredSample } from "./stored-samples.js";

const settings = z.record(z.string(), z.unknown());
const traits = z
  .object({ reference: z.boolean(), family: z.string(), size: z.number(), base: z.string(), capability: z.number() })
  .partial();

/** The model configurations with a finished call, so that a mistyped model name adds nothing to a report. */
export async function readSetups(db: Db, study: Study, samples: StoredSample[], words: WordCounts): Promise<Setup[]> {
  const setups: Setup[] = [];
  const respondentsOf = modelRespondentReader(db, study, words);
  const { baseline } = variantCategories(study.definition.models);
  const respondentOf = ({ model, role, temperature, version }: StoredSetup) =>
    JSON.stringify([model, role, temperature, editionAnswered(study, version).version]);
  const all = samples.flatMap(({ rows }) => rows);
  const ofBaseline = all.filter(({ variant }) => variant === baseline);
  const baselines = groupBy(ofBaseline.length < all.length ? ofBaseline : [], respondentOf);

  const firstNames = new Map<string, string>();
  for (const sample of samples) {
    const { respondents, account } = await respondentsOf(sample);
    if (respondents.length === 0) continue;
    const { id, role, kind, language, rows } = sample;
    // A prompt variant changes the same items for every persona, so use any that also ran the baseline prompt.
    const row = rows.find((one) => one.variant === baseline || baselines.has(respondentOf(one))) ?? rows[0];
    const compared = row.variant === baseline ? undefined : baselines.get(respondentOf(row));
    const unchangedItems = compared ? await itemsSharedWith(db, row, compared) : [];

    const { caveats, ownTemperature } = await sampleCaveats(db, rows, account.reportedModels);
    const unasked = await unaskedIn(db, study, rows);
    const firstName = firstNames.get(row.model) ?? row.name;
    firstNames.set(row.model, firstName);
    const { checks: _, checkCalls: __, ...requested } = settings.parse(JSON.parse(row.settings));
    setups.push({
      id,
      model: row.name,
      ...(firstName !== row.name && { sameModelAs: firstName }),
      role,
      variant: row.variant,
      temperature: row.temperature,
      images: row.images === 1,
      asking: row.asking,
      ...(language && { language }),
      kind,
      origin: row.origin,
      settings: requested,
      ...(rows.some((one) => storedChecks(one).checks) && { checks: true }),
      traits: traits.parse(JSON.parse(row.traits)),
      caveats: [...caveats, ...unaskedSentences(row.name, unasked)],
      ownTemperature,
      ...(unchangedItems.length > 0 && { unchangedItems }),
      requested: row.model,
      example: await readExamplePrompt(db, study, rows),
      ...account,
      respondents,
    });
  }
  return setups;
}

/** Items skipped by branching are part of the design, so they are not counted. */
async function unaskedIn(db: Db, study: Study, rows: StoredSetup[]): Promise<UnaskedItems> {
  const total = { undecided: 0, screenedOut: 0, ruledOut: 0 };
  for (const [edition, own] of groupBy(rows, ({ version }) => editionAnswered(study, version))) {
    const { undecided, screenedOut } = await countUnaskedItems(db, edition, own);
    total.undecided += undecided;
    total.screenedOut += screenedOut;
  }
  return total;
}

/** The items whose model calls, in every condition, `setup` shares with `others`: their prompts are identical. */
async function itemsSharedWith(db: Db, setup: StoredSetup, others: StoredSetup[]): Promise<string[]> {
  const shared = new Set<number>();
  for (const other of others) for (const { call } of await firstCalls(db, other.number)) shared.add(call);
  const byItem = groupBy(await firstCalls(db, setup.number), ({ item }) => item);
  return [...byItem].flatMap(([item, cells]) => (cells.every(({ call }) => shared.has(call)) ? [item] : [])).sort();
}
