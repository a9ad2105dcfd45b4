import { plannedEffects } from "../../analysis/amce/estimates.js";
import { count } from "../../analysis/prose/numbers.js";
import { paragraph } from "../../analysis/prose/prose.js";
import { groupBy } from "../../base/group-by.js";
import { sumOf } from "../../base/sum-of.js";
import { UserError } from "../../base/user-error.js";
import { notes, type PlanBlock, table } from "../../report/document/blocks.js";
import { tMargin } from "../../stats/distributions.js";
import { meanPower, slopeInflation, solveIncreasing } from "../../stats/power.js";
import { attributeDesigns } from "../../study/attribute-designs.js";
import type { Study } from "../../study/study.js";
import { type Assumptions, alphasFor, assumed, LARGEST_D, MOST_PEOPLE } from "./assumptions.js";
import { corrected, holmNote, inPoints, inSds, named, people } from "./power-words.js";

/** The effects shown where none is stated: changes in the chance of being chosen, and SDs of a rating. */
const USUAL = { choice: [0.03, 0.05, 0.1], rating: [0.1, 0.2] };

/** With fewer respondents, clustered errors are too uncertain for the stated power to hold. */
const FEWEST_PEOPLE = 20;

/** Each primary outcome's attributes, with what decides the power for their least precise value. */
function attributesOf(study: Study) {
  return attributeDesigns(study).flatMap((design) => {
    const { slopes = 0, attributes = [] } = plannedEffects(design) ?? {};
    return design.outcomes.flatMap(({ id, kind, primary }) => {
      const judged = design.profiles.filter(({ answers }) => answers.has(id));
      // A forced choice picks one profile of each task. For a choice about one profile, a half is the safe guess.
      const chance = 1 / Math.max(2, ...judged.map(({ profile }) => profile));
      return attributes.flatMap(({ attribute, effects }) => {
        if (!primary || effects.length === 0) return [];
        const variance = Math.max(...effects.map((effect) => effect.variance));
        const precision = { outcome: id, kind, profiles: judged.length, chance, slopes, variance };
        return { label: attribute.label, tests: effects.length, precision };
      });
    });
  });
}

/** The sample sizes for average marginal component effects (AMCEs), after Schuessler and Freitag (2020). */
export function amceSizes(study: Study, given: Assumptions) {
  const { amce, effect, power, alpha, target } = assumed(study, given);
  const attributes = attributesOf(study);
  const tests = sumOf(attributes, (one) => one.tests);
  const alphas = alphasFor(tests, alpha);
  const rows = [...groupBy(attributes, ({ precision }) => JSON.stringify(precision)).values()].map((same) => {
    const { outcome, kind, profiles, chance, slopes, variance } = same[0].precision;
    // Attributes are drawn afresh for each profile, so a respondent's profiles add up as if they were independent.
    const ofRespondent = (size: number, total: number) =>
      ((kind === "choice" ? chance * (1 - chance) - size ** 2 / 4 : 1) *
        variance *
        slopeInflation(slopes - 1, total * profiles - slopes - 1)) /
      profiles;
    const powerOf = (size: number, total: number, alpha: number) =>
      meanPower([{ share: 1, variance: ofRespondent(size, total) }], size, { total, alpha });
    const stated = kind === "choice" ? amce : effect;
    const largest = kind === "choice" ? 1.99 * chance : LARGEST_D;
    const peopleFor = (size: number, alpha: number) => {
      if (size > largest)
        throw new UserError(
          `With ${Math.round(1 / chance)} profiles in a task, an AMCE cannot be as large as ${size}.`,
        );
      const total = solveIncreasing(power, (total) => powerOf(size, total, alpha), FEWEST_PEOPLE, MOST_PEOPLE);
      return total === null ? null : Math.ceil(total - 1e-9);
    };
    const isEnough = target !== undefined && target >= FEWEST_PEOPLE;
    return {
      ...{ outcome, kind, profiles, attributes: same.map(({ label }) => label) },
      needed: (stated === undefined ? USUAL[kind] : [stated]).map((size) => ({
        size,
        total: alphas.map((alpha) => peopleFor(size, alpha)),
      })),
      smallest: alphas.map((alpha) =>
        isEnough ? solveIncreasing(power, (size) => powerOf(size, target, alpha), 0, largest) : null,
      ),
      /** Half the width of the 95% interval at the target size. */
      margin: isEnough ? tMargin(Math.sqrt(ofRespondent(0, target) / target), target - 1, 0.95) : null,
    };
  });
  return { rows, tests, target };
}

export function amceSizeBlocks(study: Study, given: Assumptions): PlanBlock[] {
  const { rows, tests, target } = amceSizes(study, given);
  if (rows.length === 0) return [];
  type Row = (typeof rows)[number];
  const effectOf = ({ kind }: Row, size: number | null) =>
    size === null ? "none" : kind === "choice" ? inPoints(size) : inSds(size);
  const stubs = ["Outcome", "Attributes", "Profiles each"];
  const stubsOf = (row: Row) => [row.outcome, named(row.attributes), count(row.profiles)];
  const needed = rows.flatMap((row) =>
    row.needed.map(({ size, total }, index) => [
      ...stubsOf(row).map((stub) => (index === 0 ? stub : "")),
      effectOf(row, size),
      ...total.map((each) => people(each)),
    ]),
  );
  return [
    ...table(
      "Participants needed for the effects of attributes",
      [...stubs, "Effect", "In all", ...corrected(tests, "In all")],
      needed,
      2,
    ),
    ...(target === undefined
      ? []
      : table(
          `The smallest effect of an attribute that ${count(target)} participants can detect`,
          [...stubs, "95% CI, plus or minus", "Effect", ...corrected(tests, "Effect")],
          rows.map((row) => [...stubsOf(row), ...[row.margin, ...row.smallest].map((size) => effectOf(row, size))]),
          2,
        )),
    ...notes(
      paragraph(
        "An effect is that of one value against its attribute's first: in percentage points of being chosen, or in SDs of a rating (d). Each row is for the attribute's rarest value, and for people who judge every profile.",
        `The figures follow Schuessler and Freitag (2020), with a t test over at least ${FEWEST_PEOPLE} respondents. They take an effect to be the same for everyone. If people's preferences differ much, more people are needed, and further tasks help less.`,
        holmNote(tests),
      ),
    ),
  ];
}
