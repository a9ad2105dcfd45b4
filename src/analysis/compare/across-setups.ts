import { groupBy } from "../../base/group-by.js";
import type { Origin } from "../../base/origin.js";
import { seededRandom, shuffled } from "../../base/random.js";
import { pearson } from "../../stats/correlation.js";
import { mean, sampleSd } from "../../stats/descriptives.js";
import { pooledSdOf } from "../../stats/estimate/contrast.js";
import { pointEstimate } from "../../stats/estimate/estimate.js";
import { coefficient, integer, KIND, number, SETUP, share } from "../columns.js";
import type { Respondent } from "../dataset.js";
import type { Filter } from "../frame/frame.js";
import { setupKey } from "../prose/setup-names.js";
import type { RowIn } from "../results.js";
import { withNumbers } from "../results.js";
import type { Samples } from "../samples.js";
import { present } from "../samples.js";
import type { Row } from "../table.js";
import { NO_MODELS, tabulate } from "../tabulate.js";
import type { Quantity } from "./quantity.js";
import { isEstimated } from "./quantity.js";
import type { ComparedRow } from "./rows.js";

/** The people are split in halves this often at most, and less often if the study is large. */
const SPLITS = { most: 20, budget: 2_000_000 };
/** A correlation needs this many effects. */
const LEAST_EFFECTS = 3;

/** The primary effects among the people who pass a filter, each with the cells that name its rows. */
export type EffectsAmong = (filter: Filter) => { names: Row; quantity: Quantity }[];

/** How well some effects predict the people's. Both are in the people's SDs, so that outcomes can be pooled. */
function agreement(pairs: { people: number; predicted: number }[]) {
  const [x, y] = [pairs.map(({ predicted }) => predicted), pairs.map(({ people }) => people)];
  const r = pairs.length >= LEAST_EFFECTS ? pearson({ x, y }).r : null;
  return {
    effects: pairs.length,
    sign_agreement: mean(pairs.map(({ people, predicted }) => Number(people * predicted > 0))),
    r,
    slope: r === null ? null : (r * (sampleSd(y) ?? 0)) / (sampleSd(x) ?? 1),
    rms_gap: Math.sqrt(mean(pairs.map(({ people, predicted }) => (predicted - people) ** 2)) ?? 0),
  };
}

/** One random half of the people as the prediction of the other, averaged over several splits. */
function secondHalf({ people, study }: Samples, among: (filter: Filter) => Quantity[], effects: number) {
  const random = seededRandom(`halves:${study.definition.analysis.seed}`);
  const splits = Math.max(1, Math.min(SPLITS.most, Math.floor(SPLITS.budget / people.all.length / effects / 10)));
  const found = Array.from({ length: splits }, (_, split) => {
    const chosen = new Set<Respondent>(
      [...groupBy(people.all, ({ condition }) => condition).values()].flatMap((group) =>
        shuffled(group, random).slice(group.length / 2),
      ),
    );
    const [first = [], second = []] = [true, false].map((side) =>
      among({ key: `half ${split} ${side}`, holds: (one) => chosen.has(one) === side }).map((quantity) =>
        quantity(people),
      ),
    );
    const pairs = first.flatMap((one, place) => {
      const other = second[place] ?? null;
      const sd = isEstimated(one) && isEstimated(other) && pooledSdOf([...one.means, ...other.means]);
      return sd ? { people: pointEstimate(one.estimate) / sd, predicted: pointEstimate(other.estimate) / sd } : [];
    });
    return pairs.length > 0 ? agreement(pairs) : null;
  });
  // A small half can lack an effect, and such a split would be an easier or a harder task.
  const most = Math.max(...present(found).map((one) => one.effects));
  const known = present(found).filter((one) => one.effects === most);
  const averaged = (key: keyof (typeof known)[number]) => mean(known.map((one) => one[key]));
  return (
    known[0] && {
      effects: most,
      sign_agreement: averaged("sign_agreement"),
      r: averaged("r"),
      slope: averaged("slope"),
      rms_gap: averaged("rms_gap"),
    }
  );
}

/**
 * One line for each setup over the primary effects in `rows` that both it and the people have. The columns `keys` tell
 * effects apart. The yardsticks cover the effects that any setup has, so that they meet the same task.
 */
export function setupTables<const Id extends string>(
  { id, keys }: { id: Id; keys: string[] },
  samples: Samples,
  rows: ComparedRow[],
  among: EffectsAmong,
) {
  const keyOf = (row: Row) => keys.map((key) => row[key]).join("\n");
  const known = withNumbers(
    rows.filter(({ primary }) => primary),
    "d_people",
  );
  const ofPeople = new Map<string, number>();
  const pairs = [...groupBy(known, keyOf)].flatMap(([key, own]) => {
    const people = own.find(({ kind }) => kind === "people")?.d_people;
    const models = own.filter(({ kind }) => kind === "model");
    if (people === undefined || models.length === 0) return [];
    ofPeople.set(key, people);
    return models.map((row) => ({ row, people, predicted: row.d_people }));
  });
  const setups = [...groupBy(pairs, ({ row }) => setupKey(row)).values()];
  if (setups.length < 2) return [];
  const { origin } = samples.dataset;
  const table = tabulate(
    {
      id,
      title: "How well each setup predicts the people's effects",
      columns: [
        ...[KIND, ...SETUP, integer("effects", "Effects"), share("sign_agreement", "Same sign"), coefficient("r", "r")],
        ...[number("slope", "Slope"), number("rms_gap", "RMS gap")],
      ],
      notes: [
        "Over the primary effects that both the people and the setup have, in the people's SDs; a slope below 1 means that the setup exaggerates. RMS gap = the root of the mean squared gap.",
        "No effect = predicting 0 throughout; second half = one random half of the people predicting the other, which a good model can beat.",
      ],
      empty: NO_MODELS,
    },
    () => {
      const shared = (filter: Filter) =>
        among(filter).flatMap(({ names, quantity }) => (ofPeople.has(keyOf(names)) ? quantity : []));
      const half = secondHalf(samples, shared, ofPeople.size);
      const none = agreement([...ofPeople.values()].map((people) => ({ people, predicted: 0 })));
      return [
        ...setups.map((own) => ({
          ...Object.fromEntries(SETUP.map((column) => [column.id, own[0].row[column.id]])),
          kind: "model",
          origin: own[0].row.origin as Origin,
          ...agreement(own),
        })),
        { kind: "no_effect", origin, ...none, sign_agreement: null },
        ...(half ? [{ kind: "second_half", origin, ...half }] : []),
      ];
    },
  );
  return [table];
}

export type SetupRow = RowIn<typeof setupTables<string>, string>;
