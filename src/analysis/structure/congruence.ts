import { seededRandom } from "../../base/random.js";
import { type CongruenceRange, congruenceRanges, resampleCount } from "../../stats/comparison/congruence-range.js";
import { coefficient, integer, N, SETUP, text, unprinted } from "../columns.js";
import { unweightedNote } from "../prose/unweighted.js";
import { MOST_ITEMS } from "../reliability/consistency.js";
import type { ModelSample, Samples } from "../samples.js";
import { block, NO_PEOPLE, tabulate } from "../tabulate.js";
import {
  componentNames,
  independentCount,
  LEAST_RESPONDENTS,
  likeness,
  likenessOfHalves,
  POOLED,
  type Structures,
  scoredItems,
} from "./components.js";

/** From this congruence up, two principal components count as equal (Lorenzo-Seva & ten Berge, 2006). */
export const SAME_COMPONENT = 0.95;

/** From here up, they call two components fairly similar. */
const SIMILAR_COMPONENT = 0.85;

function verdictOf(congruence: number | null, range: CongruenceRange | undefined) {
  if (congruence === null) return null;
  if (congruence >= SAME_COMPONENT) return "same";
  if (range && congruence < range.least) return "different";
  // Where so few people would not recover their own component, doing as well as they do is no evidence of a likeness.
  return range && range.median >= SIMILAR_COMPONENT ? "same" : "undecided";
}

export function congruenceTable(samples: Samples, models: ModelSample[], structures: Structures, tooFew: string) {
  const { study, people } = samples;
  const items = scoredItems(study.scores).length;
  return tabulate(
    {
      id: "structure",
      title: "How the items go together in models and in people",
      columns: [
        ...[...SETUP, N, integer("component", "Component"), text("score", "Mostly")],
        coefficient("congruence", "Congruence"),
        unprinted(coefficient("baseline_congruence", "Baseline")),
        coefficient("correlation_difference", "Difference in r"),
        coefficient("baseline_difference", "Baseline difference"),
        integer("constant_items", "Constant items"),
        coefficient("expected_congruence", "People reach"),
        coefficient("least_congruence", "People reach at least"),

        text("verdict", "Verdict"),
      ],
      notes: [
        POOLED,
        "Congruence is Tucker's, between the people's principal components and the model's; the difference in r is between the items' correlations, with two halves of the people as its baseline.",
        `People reach = the median congruence in ${resampleCount(items)} samples of people of the model's size; at least = what 95% of them reach.`,
        ...unweightedNote(people, ...models),
      ],
      expected: people.all.length > 0 && samples.models.length > 0,
      empty: people.all.length === 0 ? NO_PEOPLE : models.length === 0 ? tooFew : "The structures cannot be compared.",
    },
    (note) => {
      if (models.length === 0 || people.all.length === 0) return [];
      if (items > MOST_ITEMS) {
        note(`The scores have ${items} items, and the limit is ${MOST_ITEMS}.`);
        return [];
      }
      const { answers, structure: ofPeople, target } = structures.people();
      if (!target)
        note(`Components need ${LEAST_RESPONDENTS} people who answered every scored item, and items that all vary.`);
      if (!ofPeople.correlations) return [];
      const halves = likenessOfHalves(answers, target, study.scores.length);
      const randomFor = (name: string) => seededRandom(`structure:${study.definition.analysis.seed}:${name}`);
      const rangesAt = target && congruenceRanges({ items: answers, target, randomFor });
      const names = target ? componentNames(study.scores, target) : [null];

      return models.map((model) => {
        const structure = structures.ofModel(model);
        const { difference, congruence } = likeness(ofPeople, target, structure);
        const isEnough = structure.n >= LEAST_RESPONDENTS;
        if (!isEnough) note(`A setup needs ${LEAST_RESPONDENTS} respondents who answered every scored item.`);
        else if (difference === null) note("An item that never varies has no correlations.");
        const ranges = congruence && rangesAt?.(independentCount(model, structure.n));
        if (congruence && !ranges) note("Most resamples of so few people have no components, so they give no range.");
        const rows = names.map((score, index) => {
          const [own, range] = [congruence?.[index] ?? null, ranges?.[index]];
          return {
            ...{ n: structure.n, component: target && index + 1, score, congruence: own },
            baseline_congruence: halves.congruence?.[index] ?? null,
            correlation_difference: difference,
            baseline_difference: halves.difference,
            constant_items: structure.constantItems,
            expected_congruence: range?.median ?? null,
            least_congruence: range?.least ?? null,

            verdict: verdictOf(own, range),
          };
        });
        return block(model.compared, isEnough ? rows : []);
      });
    },
  );
}
