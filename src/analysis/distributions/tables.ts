import { groupBy } from "../../base/group-by.js";
import { mean } from "../../stats/index.js";
import {
  CONDITION,
  coefficient,
  ITEM,
  integer,
  number,
  SETUP,
  SETUP_QUALITY,
  share,
  text,
  WEIGHTED,
  yesNo,
} from "../columns.js";
import { BY, GROUP, groupingIds, groupingsOf } from "../groups.js";
import { type ClosedItem, closedItems } from "../items/tables.js";
import { populationGroupings } from "../population-groups.js";
import { rowsFrom } from "../results.js";
import { LEAST_PEOPLE } from "../sae/reference.js";
import type { Samples } from "../samples.js";
import { block, NO_MODELS, NO_PEOPLE, tabulate } from "../tabulate.js";
import { itemsShareUnit } from "../units.js";
import { itemCells, type Measured, meanCells, measure, targetsOf } from "./distances.js";
import { type Distribution, NEEDED, sharesOf } from "./shares.js";

const BASIS = text("basis", "Basis");
const REFERENCE = text("reference", "Against");

/** Separate columns, since people may be weighted while the model is not, or the reverse. */
const SIDES_WEIGHTED = [yesNo("weighted", "People weighted"), yesNo("model_weighted", "Model weighted")] as const;
const EFFECTIVE_N = number("effective_n", "Effective n", 0);
const UNITS = integer("units", "Units");
const ON_SCALE = [
  number("wasserstein", "Wasserstein distance"),
  number("sd_ratio", "SD ratio"),
  share("outside", "Outside the scale"),
];

function withBaselines<const Id extends string>(id: Id, label: string, short: string) {
  return [
    coefficient(id, label),
    coefficient(`${id}_uniform`, `${short}, uniform`),
    coefficient(`${id}_second_sample`, `${short}, second sample`),
  ];
}

const MEANS = [
  ...withBaselines("total_variation", "Total variation", "TV"),
  ...withBaselines("jensen_shannon", "Jensen-Shannon", "JS"),
  ...withBaselines("wasserstein_scaled", "Scaled Wasserstein", "W"),
];
const OF_ITEM = [
  ...[CONDITION, ITEM, BASIS, ...ON_SCALE],
  coefficient("total_variation", "Total variation"),
  coefficient("jensen_shannon", "Jensen-Shannon"),
  coefficient("wasserstein_scaled", "Scaled Wasserstein"),
  ...[REFERENCE, EFFECTIVE_N, ...SIDES_WEIGHTED],
];

const DISTANCES =
  "Total variation (TV), the Jensen-Shannon divergence (JS) and the scaled Wasserstein distance (W) run from 0, the same, to 1.";
const BASELINES = "Uniform = a guess that all answers are equally common; second sample = more people, as many again.";

/** Groups items by the source of their distributions (such as counts or log-probabilities), to average each apart. */
const alikeUnits = (units: Measured[]) => [
  ...groupBy(units, (one) => `${one.model.basis} ${one.people.basis}`).values(),
];

function groupTables(samples: Samples, items: ClosedItem[], empty: string) {
  const remarks: string[] = [];
  const named = groupingsOf(samples, (remark) => remarks.push(remark));
  const ofMargins = populationGroupings(samples.study).filter(({ by }) => !named.some((one) => one.by === by));
  const measured = [...named, ...ofMargins].flatMap((grouping) => {
    const groups = grouping.groups.map(({ id }) => ({ id, targets: targetsOf(samples, items, { grouping, id }) }));
    return samples.models.map((model) => {
      const hasGroups = model.backgrounds.some((background) => grouping.groupOf(background) !== undefined);
      const found = groups.map(({ id, targets }) => ({
        group: id,
        units: measure(model, targets, hasGroups ? { grouping, id } : undefined),
      }));
      const shared = { ...model.compared, by: grouping.by, own_group: hasGroups };
      return { shared, groups: found.filter(({ units }) => units.length > 0) };
    });
  });
  const columns = [...SETUP, BY, GROUP, yesNo("own_group", "Own group")];
  const notes = [
    `A group needs ${LEAST_PEOPLE} answers to an item. Own group = the group's people are set against the personas or twins of that group, and not against all the model's answers.`,
    DISTANCES,
  ];
  return [
    tabulate(
      {
        id: "distance_by_group",
        title: "Mean distance between answer distributions in each group",
        columns: [...columns, UNITS, ...MEANS, text("served", "Served"), ...SIDES_WEIGHTED],
        notes: [
          ...notes,
          BASELINES,
          "Served = the groups with the least and the most total variation. Small groups lie further off by chance.",
        ],
        empty,
      },
      (note) => {
        for (const remark of remarks) note(remark);
        return measured.map(({ shared, groups }) => {
          const rows = groups.map(({ group, units }) => ({ group, ...meanCells(units) }));
          const totals = rows.map((row) => row.total_variation ?? 0);
          const [least, most] = [Math.min(...totals), Math.max(...totals)];
          const served = (total: number | null) => (total === least ? "best" : total === most ? "worst" : null);
          return block(
            shared,
            rows.map((row) => ({ ...row, served: least < most ? served(row.total_variation) : null })),
          );
        });
      },
    ),
    tabulate(
      {
        id: "distance_by_group_and_item",
        title: "Distance between answer distributions by group and item",
        detail: true,
        columns: [...columns, ...OF_ITEM],
        ...{ notes, empty },
      },
      () =>
        measured.flatMap(({ shared, groups }) =>
          groups.map(({ group, units }) => block({ ...shared, group }, units.map(itemCells))),
        ),
    ),
  ];
}

function shareRows({ condition, item, options }: ClosedItem, found: Distribution) {
  const { basis, n, weighted } = found;
  return sharesOf(found).map((share, place) => {
    return { condition, item: item.id, value: String(options[place]?.value), share, basis, effective_n: n, weighted };
  });
}

export function distanceTables(samples: Samples) {
  const { study, dataset, models } = samples;
  const items = closedItems(study).filter(({ item }) => !item.check);
  if (items.length === 0) return [];
  const targets = targetsOf(samples, items);
  const measured = models.map((model) => ({ model, units: measure(model, targets) }));
  const alike = itemsShareUnit(items.map(({ item }) => item).filter(({ measure }) => measure === "rating"));
  const empty = targets.length === 0 ? NO_PEOPLE : models.length === 0 ? NO_MODELS : `No setup has ${NEEDED}.`;
  const isPublished = targets.some(({ people }) => people.basis === "published");
  const source = `Published shares are from ${study.definition.analysis.published?.source}, and stand in for fewer than ${LEAST_PEOPLE} participants.`;
  const notes = [
    "The Wasserstein distance is in scale points, and the SD ratio is the model's SD over the people's.",
    DISTANCES,
    ...(isPublished ? [source] : []),
  ];
  return [
    tabulate(
      {
        id: "distribution_distance",
        title: "Mean distance between models' and people's answer distributions",
        columns: [...SETUP, BASIS, UNITS, ...ON_SCALE, ...MEANS, REFERENCE, ...SIDES_WEIGHTED, ...SETUP_QUALITY],
        notes: [...notes, BASELINES],
        expected: targets.length > 0 && models.length > 0,
        empty,
      },
      () =>
        measured.map(({ model, units }) =>
          block(
            model.compared,
            alikeUnits(units).map((own) => {
              const cells = own.map(itemCells);
              return {
                ...{ basis: own[0].model.basis, reference: own[0].people.basis, ...meanCells(own) },
                wasserstein: alike ? mean(cells.map(({ wasserstein }) => wasserstein)) : null,
                sd_ratio: mean(cells.map(({ sd_ratio }) => sd_ratio)),
                outside: mean(cells.map(({ outside }) => outside)),
              };
            }),
          ),
        ),
    ),
    tabulate(
      {
        id: "distribution_distance_by_item",
        title: "Distance between answer distributions by item",
        detail: true,
        columns: [...SETUP, ...OF_ITEM],
        ...{ notes, empty },
      },
      () => measured.map(({ model, units }) => block(model.compared, units.map(itemCells))),
    ),
    tabulate(
      {
        id: "answer_shares",
        title: "The shares that are compared",
        detail: true,
        columns: [
          ...SETUP,
          CONDITION,
          ITEM,
          text("value", "Answer"),
          share("share", "Share"),
          BASIS,
          EFFECTIVE_N,
          WEIGHTED,
        ],
        notes: [
          "Rows without a setup are the people's. Twins carry their people's weights. Effective n is Kish's.",
          ...(isPublished ? [source] : []),
        ],
        empty: NO_PEOPLE,
      },
      () => [
        ...targets.map(({ closed, people }) =>
          block({ origin: people.basis === "published" ? "real" : dataset.origin }, shareRows(closed, people)),
        ),
        ...measured.flatMap(({ model, units }) =>
          units.map((one) => block(model.alone, shareRows(one.closed, one.model))),
        ),
      ],
    ),
    ...(groupingIds(samples).length > 0 || study.definition.population ? groupTables(samples, items, empty) : []),
  ];
}

export const distanceRows = rowsFrom<typeof distanceTables>();
