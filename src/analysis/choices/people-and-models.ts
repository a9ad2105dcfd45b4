import { groupBy } from "../../base/group-by.js";
import { mean, pearson } from "../../stats/index.js";
import {
  coefficient,
  DIFFERENCE,
  integer,
  interval,
  MEAN,
  number,
  SETUP_QUALITY,
  share,
  text,
  unprinted,
  WEIGHTED,
} from "../columns.js";
import { minus, present } from "../samples.js";
import { NO_PEOPLE, tabulate } from "../tabulate.js";
import { about, type ChoiceSample, type Choices } from "./choice-samples.js";
import { preference } from "./decisions.js";
import { completeMean } from "./design-mean.js";
import { estimatesOf } from "./estimates.js";
import {
  COMPLETE,
  estimateCells,
  gapNote,
  INTERVAL_NOTE,
  JUDGE,
  MEASURE,
  MEASURES_NOTE,
  NO_CHOICES,
  PANEL,
  PRECISION,
  SAMPLES,
} from "./layout.js";

const PREFERENCE_NOTE =
  "A preference is the share of decisions for the party that a contrast names first, where both parties have equally many members.";

/** The identifying values of a row that compares a model with people. It is marked simulated if the people are. */
function besidePeople({ entry }: ChoiceSample, { people }: Choices) {
  return entry.origin === "real" && people ? { ...entry, origin: people.entry.origin } : entry;
}

function measuresBesidePeople(choices: Choices) {
  const { people, samples } = choices;
  const gapColumns = [DIFFERENCE, number("difference_low", "95% CI lower"), number("difference_high", "95% CI upper")];
  const layout = {
    id: "choices_beside_people" as const,
    title: "People's choices and reasons beside the models'",
    columns: [
      ...PANEL,
      MEASURE,
      SAMPLES,
      MEAN,
      ...interval(),
      ...gapColumns,
      COMPLETE,
      ...SETUP_QUALITY,
      ...JUDGE,
      ...PRECISION,
      unprinted(number("difference_se", "SE of the difference")),
      unprinted(number("unweighted_difference", "Unweighted difference")),
    ],
    notes: [MEASURES_NOTE, gapNote(choices)],
    empty: NO_PEOPLE,
  };
  return tabulate(layout, () =>
    (["utility", "cdgap", "first_option"] as const).flatMap((measure) => {
      const theirs = people?.measure(measure);
      if (!theirs || theirs.mean === null) return [];
      return samples.flatMap((sample) => {
        const own = sample.measure(measure);
        const row = { ...about(measure, besidePeople(sample, choices), choices), ...estimateCells(own) };
        if (own.mean === null) return [];
        const { gap, unweightedGap } = own;
        const bounds = gap && {
          difference: gap.estimate,
          difference_low: gap.ciLow,
          difference_high: gap.ciHigh,
          difference_se: gap.se,
        };
        return { ...row, ...bounds, unweighted_difference: unweightedGap };
      });
    }),
  );
}

export function peopleAndModelTables(choices: Choices) {
  const { source, design, people, models, samples } = choices;
  const balanced = design.choices.filter(({ balance }) => balance === "balanced");
  const contrasts = [...groupBy(balanced, ({ dimension, contrast }) => `${dimension} ${contrast}`).values()];
  const preferences = contrasts.map((members) => estimatesOf(source, preference(source.conditions, design, members)));
  const sharesOf = ({ sample }: ChoiceSample) =>
    preferences.map((estimates) => completeMean(estimates.get(sample) ?? null));
  const each = {
    id: "preferences" as const,
    title: "Preference between each two parties",
    detail: true,
    columns: [
      ...PANEL,
      text("dimension", "Dimension"),
      text("contrast", "Contrast"),
      MEAN,
      ...interval(),
      SAMPLES,
      COMPLETE,
      ...PRECISION,
    ],
    notes: [PREFERENCE_NOTE, INTERVAL_NOTE],
    empty: NO_CHOICES,
  };
  const agreement = {
    id: "preference_agreement" as const,
    title: "How far models prefer the parties that people prefer",
    columns: [
      ...PANEL.slice(1),
      integer("contrasts", "Contrasts"),
      share("distance", "Distance"),
      coefficient("r", "r"),
      ...SETUP_QUALITY,
      WEIGHTED,
    ],
    notes: [
      PREFERENCE_NOTE,
      "Distance = mean absolute difference from people's preferences, and r is Pearson's; sampling error alone raises the distance and lowers r.",
    ],
    empty: people ? "No model has answered a contrast that people have." : NO_PEOPLE,
  };
  return [
    measuresBesidePeople(choices),
    tabulate(each, () =>
      samples.flatMap((sample) =>
        contrasts.flatMap(([{ dimension, contrast }], index) => {
          const value = preferences[index]?.get(sample.sample);
          return value?.samples ? { ...sample.entry, dimension, contrast, ...estimateCells(value) } : [];
        }),
      ),
    ),
    tabulate(agreement, () =>
      models.flatMap((model) => {
        if (!people) return [];
        const [x, y] = [sharesOf(model), sharesOf(people)];
        const distances = present(x.map((own, index) => minus(own, y[index] ?? null))).map(Math.abs);
        const { n, r } = pearson({ x, y });
        if (n === 0) return [];
        const weighted = [model, people].some(({ sample }) => sample.weights);
        return {
          ...besidePeople(model, choices),
          weighted,
          contrasts: n,
          distance: mean(distances),
          r: n < 3 ? null : r,
        };
      }),
    ),
  ];
}
