import type { Score } from "../../instrument/score.js";
import { estimateOf } from "../../stats/estimate/estimate.js";
import { infer } from "../../stats/estimate/inference.js";
import type { Mean } from "../../stats/estimate/means.js";
import type { AttributeDesign, AttributeOutcome } from "../../study/attribute-designs.js";
import { attributeDesigns } from "../../study/attribute-designs.js";
import type { Study } from "../../study/study.js";
import { number, OUTCOME, text } from "../columns.js";
import { setupTables } from "../compare/across-setups.js";
import { marginOf, SHARE_MARGIN } from "../compare/margins.js";
import { COMPARED, comparedRows, HOLM } from "../compare/rows.js";
import type { Filter } from "../frame/frame.js";
import { selectionKey } from "../frame/frame.js";
import { groupingIds, groupingsOf, inScope, SCOPE, SCOPE_NOTE, scopeCells, scopesOf } from "../groups.js";
import type { RowIn } from "../results.js";
import { rowsFrom } from "../results.js";
import type { Sample, Samples } from "../samples.js";
import { tabulate } from "../tabulate.js";
import { componentEffects } from "./estimates.js";

const NAMES = [text("section", "Section"), OUTCOME, text("attribute", "Attribute"), text("level", "Value")];

const METHOD = [
  "Effect = the change in a rating, or in the chance of being chosen, against the attribute's first value (AMCE); a marginal mean is over the profiles that show the value.",
  HOLM,
];

const TIED =
  "Where combinations are ruled out, a value is compared with the first only in profiles that allow both. Marginal means then also reflect what each value is combined with.";

/** A profile's rating as a score of one item, which decides its margin. */
export function scoreOfRating({ variables }: Study, design: AttributeDesign, outcome: AttributeOutcome): Score {
  const asked = design.profiles[0]?.answers.get(outcome.id)?.variable;
  return { ...outcome, items: variables.filter(({ id }) => id === asked), facets: {}, minAnswered: 1 };
}

function marginIn(samples: Samples, design: AttributeDesign, outcome: AttributeOutcome, sd: () => number | null) {
  return outcome.kind === "choice"
    ? SHARE_MARGIN
    : marginOf(samples, scoreOfRating(samples.study, design, outcome), sd);
}

/** Every value of every attribute, for each outcome of each design. */
function* valuesOf(samples: Samples) {
  for (const design of attributeDesigns(samples.study)) {
    for (const outcome of design.outcomes) {
      const known = new Map<string, ReturnType<typeof componentEffects>>();
      const among = (filters: Filter[]) => {
        const key = selectionKey({ condition: null, filters });
        const found = known.get(key) ?? componentEffects(design, outcome.id, filters);
        known.set(key, found);
        return found;
      };
      const margin = marginIn(samples, design, outcome, () => among([]).sdIn(samples.people));
      for (const [attribute, { id, values }] of design.attributes.entries()) {
        for (const [level, value] of values.entries()) {
          const names = { section: design.section, outcome: outcome.id, attribute: id, level: value.id };
          yield { names, margin, primary: outcome.primary, among, attribute, level };
        }
      }
    }
  }
}

function marginalCells(mean: Mean | null) {
  const { ciLow = null, ciHigh = null } = mean ? infer(estimateOf(mean)) : {};
  return { marginal_mean: mean?.value ?? null, mean_ci_low: ciLow, mean_ci_high: ciHigh };
}

export function amceTables(samples: Samples) {
  const { study } = samples;
  const designs = attributeDesigns(study);
  if (designs.length === 0) return [];
  const means = [
    number("marginal_mean", "Marginal mean"),
    number("mean_ci_low", "Mean lower"),
    number("mean_ci_high", "Mean upper"),
  ];
  const notes = [
    ...METHOD,

    ...(designs.some(({ ties }) => ties.length > 0) ? [TIED] : []),
  ];
  const empty = "Nobody has judged a profile.";

  const overall = tabulate(
    {
      id: "amce",
      title: "Effects of the attributes",
      columns: [...NAMES, ...COMPARED, ...means],
      notes,
      empty,
      expected: true,
    },
    (note) => {
      function* questions() {
        for (const { among, attribute, level, ...question } of valuesOf(samples)) {
          const { effect, marginalMean } = among([]);
          const beside = (sample: Sample) => marginalCells(marginalMean(sample, attribute, level));
          yield { ...question, beside, quantity: effect(attribute, level) };
        }
      }
      return comparedRows(samples, questions(), note);
    },
  );
  const bySetup = setupTables(
    { id: "amce_by_setup", keys: NAMES.map(({ id }) => id) },
    samples,
    overall.rows,
    (filter) =>
      [...valuesOf(samples)].flatMap(({ names, primary, among, attribute, level }) =>
        primary ? { names, quantity: among([filter]).effect(attribute, level) } : [],
      ),
  );
  if (study.conditions.length < 2 && groupingIds(samples).length === 0) return [overall, ...bySetup];

  const byGroup = tabulate(
    {
      id: "amce_by_group",
      title: "Effects of the attributes in each condition or group, and their differences",
      detail: true,
      columns: [...NAMES, ...SCOPE, ...COMPARED, ...means],
      notes: [SCOPE_NOTE, ...notes],
      empty,
    },
    (note) => {
      const conditions = {
        ...{ by: "condition", groups: study.conditions.length > 1 ? study.conditions : [] },
        filter: (id: string): Filter => ({ key: `condition ${id}`, holds: ({ condition }) => condition === id }),
      };
      const scopes = scopesOf(samples, [conditions, ...groupingsOf(samples, note)]);
      function* questions() {
        for (const { among, attribute, level, names, ...question } of valuesOf(samples)) {
          for (const scope of question.primary ? scopes : []) {
            if (level === 0 && scope.minus !== undefined) continue;
            const { marginalMean } = among([scope.grouping.filter(scope.group)]);
            yield {
              ...{ ...question, names: { ...names, ...scopeCells(scope) } },
              beside: (sample: Sample) =>
                marginalCells(scope.minus === undefined ? marginalMean(sample, attribute, level) : null),
              quantity: inScope(scope, (filters) => among(filters).effect(attribute, level)),
            };
          }
        }
      }
      return comparedRows(samples, questions(), note);
    },
  );
  return [overall, ...bySetup, byGroup];
}

export const amceRows = rowsFrom<typeof amceTables>();
export type AmceRow = RowIn<typeof amceTables, "amce">;
