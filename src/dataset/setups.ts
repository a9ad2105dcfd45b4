import { z } from "zod";
import type { ModelRespondent, Setup } from "../analysis/dataset.js";
import { groupBy } from "../base/group-by.js";
import type { Value } from "../instrument/variable.js";
import { isReversed, studyValue } from "../models/forms/answer-form.js";
import { respondentId, setupsOfVersion } from "../models/replies.js";
import { setAsideCaveats } from "../models/setups/asked-again.js";
import { setupCaveats } from "../models/setups/setup-caveats.js";
import { readAccount } from "../models/spending/accounts.js";
import { firstCalls, pageOfValues } from "../store/calls/cell-reads.js";
import { setupsWithSetAside } from "../store/calls/set-aside.js";
import type { StoredSetup } from "../store/calls/setups.js";
import type { Db } from "../store/tables.js";
import { variantCategories } from "../study/protocol-phases.js";
import type { Study } from "../study/study.js";

const PAGE_SIZE = 5000;

const settings = z.record(z.string(), z.unknown());
const distribution = z.object({ probabilities: z.array(z.number()), outside: z.number() });
const traits = z
  .object({ reference: z.boolean(), family: z.string(), size: z.number(), base: z.string(), capability: z.number() })
  .partial();

/** The setups in which some call has an outcome, so that a mistyped model's name adds nothing to a report. */
export async function readSetups(db: Db, study: Study): Promise<Setup[]> {
  const setups: Setup[] = [];
  const rows = await setupsOfVersion(db, study);
  const { baseline } = variantCategories(study.definition.models);
  const respondentOf = ({ model, role }: StoredSetup) => JSON.stringify([model, role]);
  const baselines = groupBy(
    rows.filter(({ variant }) => variant === baseline),
    respondentOf,
  );
  const withSetAside = await setupsWithSetAside(db);
  for (const row of rows) {
    const respondents = await readRespondents(db, study, row);
    if (respondents.length === 0) continue;
    const compared = row.variant === baseline ? undefined : baselines.get(respondentOf(row));
    const unchangedItems = compared ? await itemsSharedWith(db, row, compared) : [];
    const leftOut = withSetAside.has(row.number) ? await setAsideCaveats(db, row) : [];
    const account = await readAccount(db, row);
    setups.push({
      id: row.id,
      model: row.name,
      role: row.role,
      variant: row.variant,
      temperature: row.temperature,
      images: row.images === 1,
      asking: "item",
      kind: "repeats",
      origin: row.origin,
      settings: settings.parse(JSON.parse(row.settings)),
      traits: traits.parse(JSON.parse(row.traits)),
      caveats: [...(await setupCaveats(db, row, account.reportedModels)), ...leftOut],
      ...(unchangedItems.length > 0 && { unchangedItems }),
      ...account,
      respondents,
    });
  }
  return setups;
}

/** The items that a setup answered, in every condition, with the very calls of these others. */
async function itemsSharedWith(db: Db, setup: StoredSetup, others: StoredSetup[]): Promise<string[]> {
  const shared = new Set<number>();
  for (const other of others) {
    if (other.temperature !== setup.temperature) continue;
    for (const { call } of await firstCalls(db, other.number)) shared.add(call);
  }
  const byItem = groupBy(await firstCalls(db, setup.number), ({ item }) => item);
  return [...byItem].flatMap(([item, cells]) => (cells.every(({ call }) => shared.has(call)) ? [item] : [])).sort();
}

interface Filling extends ModelRespondent {
  answers: Map<string, Value>;
  distributions: Map<string, z.infer<typeof distribution>>;
}

/** One for each condition and repeat in which some call has an outcome, by condition and then by repeat. */
async function readRespondents(db: Db, study: Study, setup: StoredSetup): Promise<ModelRespondent[]> {
  const items = new Map(study.items.map((item) => [item.id, item]));
  const byCondition = new Map(study.conditions.map(({ id }): [string, Filling[]] => [id, []]));
  for (let after: number | undefined = 0; after !== undefined; ) {
    const page = await pageOfValues(db, setup.number, after, PAGE_SIZE);
    for (const { condition, repeat, ...cell } of page) {
      const item = items.get(cell.item);
      const repeats = byCondition.get(condition);
      if (!item || !repeats) throw new Error(`Version ${study.version} has no ${cell.item} in ${condition}.`);
      const respondent = repeats[repeat - 1] ?? {
        id: respondentId(setup.id, condition, repeat),
        condition,
        repeat,
        answers: new Map(),
        distributions: new Map(),
      };
      repeats[repeat - 1] = respondent;
      if (cell.value !== null) respondent.answers.set(item.id, studyValue(item, setup.scale, cell.value));
      if (cell.distribution === null) continue;
      const shown = distribution.parse(JSON.parse(cell.distribution));
      if (isReversed(item, setup.scale)) shown.probabilities.reverse();
      respondent.distributions.set(item.id, shown);
    }
    after = page[PAGE_SIZE - 1]?.number;
  }
  // `flat` also closes the gaps of repeats that no run has reached.
  return [...byCondition.values()].flat();
}
