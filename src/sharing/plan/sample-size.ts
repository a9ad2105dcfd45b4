import { covariatesFor } from "../../analysis/compare/covariates.js";
import type { PlannedContrast } from "../../analysis/effects/contrasts.js";
import { effectsPlan } from "../../analysis/effects/plan.js";
import { count } from "../../analysis/prose/numbers.js";
import { paragraph } from "../../analysis/prose/prose.js";
import { groupBy } from "../../base/group-by.js";
import { sumOf } from "../../base/sum-of.js";
import { heading, notes, type PlanBlock, paragraphs, table } from "../../report/document/blocks.js";
import { leastSharePower, meanPower, type PlannedGroup, sharePower, solveIncreasing } from "../../stats/power.js";
import type { Study } from "../../study/study.js";
import { amceSizeBlocks } from "./amce-sample-size.js";
import type { Assumptions } from "./assumptions.js";
import { alphasFor, assumed, LARGEST_D, MOST_PEOPLE } from "./assumptions.js";
import { corrected, holmNote, inPoints, inSds, named, people, percent, roundedUp } from "./power-words.js";

/** Defaults: Cohen's (1988) small, medium and large d, and proportions near 50%, which need the most people. */
const USUAL = { effects: [0.2, 0.5, 0.8], shares: [0.5, 0.6] as [number, number] };
/** Shares of variance explained: by no useful covariate, a fair one, and a good pretest. */
const USUAL_EXPLAINED = [0, 0.25, 0.5];

/** The properties of a contrast that determine its power. */
interface ContrastDesign {
  groups: PlannedGroup[];
  /** The two sides, if the contrast is the mean of some groups minus the mean of others. */
  sides: [PlannedGroup[], PlannedGroup[]] | null;
}

/** A covariate is the same in all of a person's cells, so it cancels in a contrast within people. */
function isBetweenPeople({ terms }: PlannedContrast): boolean {
  return [...groupsOf(terms)].some((own) => Math.abs(sumOf(own, ({ weight }) => weight)) > 1e-9);
}

const groupsOf = (terms: PlannedContrast["terms"]) =>
  groupBy(terms, ({ cell }) => cell.draw?.value ?? cell.condition).values();

function designOf(
  { conditions, questionnaires }: Study,
  { terms }: PlannedContrast,
  correlation: number,
  explained: number,
): ContrastDesign {
  const strata = [...groupsOf(terms)].map((ofGroup) => {
    const { draw } = ofGroup[0].cell;
    const values = questionnaires[0]?.draws.find(({ id }) => id === draw?.id)?.values ?? [];
    const drawn = values.find(({ id }) => id === draw?.value);
    const weight = sumOf(ofGroup, (term) => term.weight);
    const share = drawn ? drawn.weight / sumOf(values, (value) => value.weight) : 1 / conditions.length;
    // Of a person's several answers, covariates can explain no more than those have in common.
    const common = correlation - (ofGroup.length > 1 ? Math.min(explained, correlation) : explained);
    const variance = (1 - correlation) * sumOf(ofGroup, (term) => term.weight ** 2) + common * weight ** 2;
    return { weight, group: { share, variance } };
  });
  const side = (sign: number) => strata.flatMap(({ weight, group }) => (weight * sign > 0 ? group : []));
  const isDifference =
    strata.length === terms.length && Math.abs(sumOf(terms, ({ weight }) => Math.abs(weight)) - 2) < 1e-9;
  return { groups: strata.map(({ group }) => group), sides: isDifference ? [side(-1), side(1)] : null };
}

export function sampleSizes(study: Study, given: Assumptions) {
  const stated = assumed(study, given);
  const { effect, shares = USUAL.shares, power, alpha, correlation, target } = stated;
  const tests = effectsPlan(study)
    .outcomes.filter(({ primary }) => primary)
    .flatMap(({ isShare, contrasts, levels }) => {
      const columns = sumOf(
        covariatesFor(study, levels.flat()),
        ({ measures, isChoice }) => measures.length - Number(isChoice),
      );
      return contrasts.map((contrast) => ({ isShare, contrast, covariates: isBetweenPeople(contrast) ? columns : 0 }));
    });
  const sharesExplained = stated.explained === undefined ? USUAL_EXPLAINED : [stated.explained];
  const designed = tests.flatMap((test) =>
    (test.covariates > 0 ? sharesExplained : [null]).map((explained) => ({
      ...{ ...test, explained },
      design: designOf(study, test.contrast, correlation, explained ?? 0),
    })),
  );
  const levels = alphasFor(tests.length, alpha);
  const [from, to] = shares;

  const rows = [...groupBy(designed, ({ contrast: _, ...rest }) => JSON.stringify(rest)).values()].map((same) => {
    const { isShare, design, covariates, explained } = same[0];
    const { groups, sides } = design;
    const powerOf = (size: number, total: number, alpha: number) => {
      if (!isShare) return meanPower(groups, size, { total, alpha, covariates });
      const second = Math.max(0, Math.min(1, from + Math.sign(to - from) * size));
      return sides
        ? sharePower(sides, [from, second], { total, alpha, covariates })
        : leastSharePower(groups, size, { total, alpha, covariates });
    };
    const fewest = (2 + covariates) / Math.min(...groups.map(({ share }) => share));
    const perCondition = (size: number, alpha: number) => {
      const total = solveIncreasing(power, (total) => powerOf(size, total, alpha), fewest, MOST_PEOPLE);
      return total === null ? null : Math.ceil(total / study.conditions.length - 1e-9);
    };
    const largest = isShare ? (sides ? (to > from ? 1 - from : from) : 1) : LARGEST_D;
    const smallest = (alpha: number) =>
      target && target >= fewest ? solveIncreasing(power, (size) => powerOf(size, target, alpha), 0, largest) : null;
    const sizes = isShare ? [Math.abs(to - from)] : effect === undefined ? USUAL.effects : [effect];
    return {
      isShare,
      isDifference: sides !== null,
      /** Null where no covariate helps. */
      explained,
      contrasts: [...new Set(same.map(({ contrast }) => contrast.label))],
      /** Sample sizes at alpha, and then at the strictest level of Holm's correction. */
      needed: sizes.map((size) => ({ size, perCondition: levels.map((alpha) => perCondition(size, alpha)) })),
      smallest: levels.map(smallest),
    };
  });
  const isPaired = tests.some(({ contrast }) => contrast.terms.some(({ cell }) => cell.level > 0));
  return { ...stated, rows, tests: tests.length, isPaired };
}

export function sampleSizeBlocks(study: Study, given: Assumptions): PlanBlock[] {
  const { rows, tests, isPaired, effect, shares, power, alpha, correlation, target, explained } = sampleSizes(
    study,
    given,
  );
  const aim = target !== undefined && `The target is ${count(target)} participants in all.`;
  const ofAttributes = amceSizeBlocks(study, given);
  if (tests === 0 && ofAttributes.length === 0)
    return [
      ...heading("Sample size"),
      ...paragraphs(paragraph(aim, "No primary contrast is planned, so no power is computed.")),
    ];
  const [from, to] = shares ?? USUAL.shares;
  type Row = (typeof rows)[number];
  const effectOf = ({ isShare, isDifference }: Row, size: number) => {
    if (!isShare) return inSds(size);
    return isDifference
      ? `${percent(from)} against ${percent(from + Math.sign(to - from) * roundedUp(size, 3))}`
      : inPoints(size);
  };
  const isAdjusted = rows.some((row) => row.explained !== null);
  const stubs = ["Contrast", ...(isAdjusted ? ["Explained by covariates"] : [])];
  const stubsOf = (row: Row) =>
    [named(row.contrasts), row.explained === null ? "" : percent(row.explained)].slice(0, stubs.length);
  const conditions = study.conditions.length;
  const needed = rows.flatMap((row) =>
    row.needed.map(({ size, perCondition }, index) => [
      ...stubsOf(row).map((stub) => (index === 0 ? stub : "")),
      effectOf(row, size),
      people(perCondition[0]),
      ...perCondition.map((each) => people(each, conditions)),
    ]),
  );
  const smallest = rows.map((row) => [
    ...stubsOf(row),
    ...row.smallest.map((size) => (size === null ? "none" : effectOf(row, size))),
  ]);
  const has = (isShare: boolean) => rows.some((row) => row.isShare === isShare);
  return [
    ...heading("Sample size"),
    ...paragraphs(
      paragraph(
        aim,
        `These figures are for ${percent(power)} power in a two-sided test at alpha = ${alpha}, with conditions of equal size.`,
        "They count participants who are analysed and have a value for the outcome. More must be recruited to allow for exclusions, and for items that not everyone is shown.",
        has(false) &&
          effect === undefined &&
          "No effect was stated, so Cohen's small, medium and large ones are shown.",
        has(true) && !shares && "No shares were stated, so those shown are an example.",
        isAdjusted &&
          explained === undefined &&
          "How much the covariates explain was not stated, so three values are shown.",
      ),
    ),
    ...table(
      "Participants needed",
      [...stubs, "Effect", "Per condition", "In all", ...corrected(tests, "In all")],
      needed,
      stubs.length + 1,
    ),
    ...(target === undefined
      ? []
      : table(
          `The smallest effect that ${count(target)} participants can detect`,
          [...stubs, "Effect", ...corrected(tests, "Effect")],
          smallest,
          stubs.length,
        )),
    ...notes(
      paragraph(
        has(false) &&
          "d = the contrast of means over the SD within a cell, which is taken to be the same in all. For two groups without covariates the figures are those of R's power.t.test.",
        has(true) &&
          "For one share against another, without covariates, they are those of R's power.prop.test. For other contrasts of shares, given in percentage points, every cell is taken to vary as a share of 50% does, which errs on the safe side.",
        rows.some(({ contrasts }) => contrasts.some((label) => label.includes(") × ("))) &&
          "A main effect pools the levels of the other factors. An interaction is a difference between two differences: it is as large as an effect that is present at one level and absent at the other. In a 2 × 2 design between participants it takes about four times as many people as a main effect of that size.",
        isPaired && `One person's answers at different levels are taken to correlate at ${correlation}.`,
        isAdjusted &&
          "Explained = the share of the outcome's variance within conditions that the covariates explain (R²). The effect stays in unadjusted SDs. Adjusted sizes allow for estimating the covariates' slopes. A contrast within people gains nothing from them.",
        holmNote(tests),
      ),
    ),
    ...ofAttributes,
  ];
}
