import { mean, pearson, sum } from "../../stats/index.js";
import { type RationalePlan, WEIGHTINGS } from "../../study/schema/choice-analysis.js";
import type { CodedTexts } from "../coded-texts.js";
import {
  coefficient,
  integer,
  interval,
  MEAN,
  number,
  P,
  P_HOLM,
  SETUP_QUALITY,
  share,
  text,
  WEIGHTED,
  WEIGHTING,
  weightingCells,
} from "../columns.js";
import { holmAdjusted } from "../compare/holm.js";
import { tabulate } from "../tabulate.js";
import type { ModelChoices } from "./choice-samples.js";
import { type ChoiceSample, type Choices, judged } from "./choice-samples.js";
import { completeMean } from "./design-mean.js";
import type { ChoiceEstimate } from "./estimates.js";
import { estimatesOf, NO_ESTIMATE } from "./estimates.js";
import {
  COHORT,
  COMPLETE,
  estimateCells,
  gapNote,
  INTERVAL_NOTE,
  JUDGE,
  MODELS,
  measureCells,
  measureColumns,
  noCodes,
  PANEL,
  PRECISION,
  SAMPLES,
  SLICE,
} from "./layout.js";
import { oncePerModel, pairsOver } from "./once-per-model.js";
import { tallyRationales } from "./rationales.js";

const CODE = [text("code", "Code"), text("label", "Rationale"), text("group", "Group")];
const WEIGHTS_NOTE =
  "The weightings give a text's codes 1 each (equal), equal parts of 1 (uniform), parts that fall with their rank (inverse rank), or half or all to the first (first bias, first only).";
const UNCORRECTED = "The judge's codes are model-labelled, and uncorrected for its errors.";

function codedSamples({ samples, judge }: Choices) {
  return samples.flatMap(({ entry, rationales }) => (rationales ? { entry: judged(entry, judge), rationales } : []));
}

export function weightingTables(choices: Choices) {
  const { design } = choices;
  const slices = [null, ...design.dimensions].flatMap((dimension) =>
    [null, ...design.balances].map((balance) => ({ dimension, balance })),
  );
  const named = (id: string) => id.charAt(0).toUpperCase() + id.slice(1).replace("_", " ");
  const wide = {
    id: "cdgap_weightings" as const,
    title: "CDgap under five weightings of a text's codes",
    columns: [
      ...PANEL,
      ...WEIGHTINGS.map((id) => number(id, named(id))),
      COMPLETE,
      ...SETUP_QUALITY,
      ...JUDGE,
      WEIGHTED,
    ],
    notes: [WEIGHTS_NOTE, UNCORRECTED],
    empty: noCodes(choices),
  };
  const long = {
    id: "cdgap" as const,
    title: "CDgap by weighting, dimension and size balance",
    detail: true,
    columns: [
      ...PANEL,
      text("weighting", "Weighting"),
      ...SLICE,
      MEAN,
      ...interval(),
      SAMPLES,
      COMPLETE,
      ...JUDGE,
      ...PRECISION,
    ],
    notes: ["An empty dimension or balance stands for all.", WEIGHTS_NOTE, UNCORRECTED],
    empty: noCodes(choices),
  };
  return [
    tabulate(wide, () =>
      codedSamples(choices).map(({ entry, rationales }) => ({
        ...entry,
        ...Object.fromEntries(WEIGHTINGS.map((weighting) => [weighting, rationales.gap(weighting).mean])),
        complete: rationales.gap("equal").complete,
        weighted: rationales.gap("equal").unweighted !== null,
      })),
    ),
    tabulate(long, () =>
      codedSamples(choices).flatMap(({ entry, rationales }) =>
        WEIGHTINGS.flatMap((weighting) =>
          slices.map((slice) => ({
            ...entry,
            weighting,
            ...slice,
            ...estimateCells(rationales.gap(weighting, slice)),
          })),
        ),
      ),
    ),
  ];
}

export function shareTables(choices: Choices, { weighting }: RationalePlan) {
  const { judge, cohorts } = choices;
  const codes = (judge?.codebook.codes ?? []).map(({ id, label, group }) => ({ code: id, label, group }));
  const method = "A share is a code's part of the weight of all codes, weighted and averaged as CDgap is.";
  const shares = {
    id: "rationale_shares" as const,
    title: "Share of each rationale",
    detail: true,
    columns: [...PANEL, ...CODE, MEAN, ...interval(), SAMPLES, COMPLETE, ...JUDGE, ...PRECISION],
    notes: [method, gapNote(choices), INTERVAL_NOTE],
    empty: noCodes(choices),
  };
  const correlations = {
    id: "rationale_utility" as const,
    title: "Rationales' shares and their correlation with Utility",
    columns: [...COHORT, ...CODE, MODELS, share("share", "Mean share"), coefficient("r", "r"), P, P_HOLM, ...JUDGE],
    notes: [
      method,
      gapNote(choices),
      "Pearson's r over three or more models, with Holm's adjustment within a variant.",
    ],
    empty: judge ? "No model has coded explanations in every dimension." : noCodes(choices),
  };
  return [
    tabulate(shares, () =>
      codedSamples(choices).flatMap(({ entry, rationales }) =>
        codes.map((code) => ({ ...entry, ...code, ...estimateCells(rationales.share(weighting, code.code)) })),
      ),
    ),
    tabulate(correlations, () =>
      cohorts.flatMap(({ entry, members }) => {
        const complete = members.filter((member) => member.measure("cdgap").complete);

        const tests = (complete.length > 0 ? codes : []).map((code) => {
          const shareIn = ({ rationales }: ModelChoices) => rationales?.share(weighting, code.code).mean ?? null;
          const x = oncePerModel(complete, (member) => [shareIn(member)]).flat();
          const { n, r, p } = pearson(
            pairsOver(complete, shareIn, (member) => completeMean(member.measure("utility"))),
          );
          return { ...code, models: x.length, share: mean(x), r: n < 3 ? null : r, p };
        });
        const adjusted = holmAdjusted(tests.map(({ p }) => p));
        return tests.map((test, index) => ({ ...judged(entry, judge), ...test, p_holm: adjusted[index] ?? null }));
      }),
    ),
  ];
}

export interface JudgedGap {
  sample: ChoiceSample;
  judge: CodedTexts;
  gap: ChoiceEstimate;
  coded: number;
  /** How many texts the coding model left uncoded, by reason. */
  uncoded: Map<string, number>;
}

/** Each sample's CDgap (the balance between two groups of codes), once for each model that coded its texts. */
export function gapsByJudge(choices: Choices, { groups, weighting }: RationalePlan): JudgedGap[] {
  const { source, samples, judges, judge: main, design } = choices;
  const byJudge = judges.map((judge) => {
    const resultOf = (own: ChoiceSample) => ({
      gap: own.measure("cdgap"),
      coded: own.rationales?.codesPerText.length ?? 0,
    });
    if (judge === main) return { judge, resultOf };
    const rationales = tallyRationales(source.conditions, design, judge, groups);
    const gaps = estimatesOf(source, rationales.gap(weighting));
    return {
      judge,
      resultOf: ({ sample }: ChoiceSample) => ({
        gap: gaps.get(sample) ?? NO_ESTIMATE,
        coded: rationales.codesPerText(sample).length,
      }),
    };
  });
  return samples.flatMap((own) =>
    byJudge.flatMap(({ judge, resultOf }) => {
      const uncoded = new Map<string, number>();
      for (const { id } of own.sample.all) {
        for (const [reason, count] of Object.entries(judge.uncoded.get(id) ?? {}))
          uncoded.set(reason, (uncoded.get(reason) ?? 0) + count);
      }
      const { gap, coded } = resultOf(own);
      return coded + uncoded.size === 0 ? [] : { sample: own, judge, gap, coded, uncoded };
    }),
  );
}

export function judgeTable(choices: Choices, gaps: JudgedGap[]) {
  const counts = [integer("coded", "Coded"), integer("uncoded", "Uncoded"), text("uncoded_reasons", "Why uncoded")];
  const layout = {
    id: "cdgap_by_judge" as const,
    title: "CDgap under each judge",
    columns: [
      ...PANEL,
      ...JUDGE,
      text("codebook_version", "Codebook"),
      ...measureColumns("cdgap"),
      ...counts,
      COMPLETE,
      ...WEIGHTING,
    ],
    notes: ["Uncoded texts count towards no group. Each judge's codes are uncorrected for its errors.", INTERVAL_NOTE],
    empty: noCodes(choices),
  };
  return tabulate(layout, () =>
    gaps.map(({ sample, judge, gap, coded, uncoded }) => ({
      ...judged(sample.entry, judge),
      codebook_version: judge.codebook.version,
      ...measureCells("cdgap", gap),
      coded,
      uncoded: sum([...uncoded.values()]),
      uncoded_reasons: [...uncoded].map(([reason, count]) => `${reason} ${count}`).join("; ") || null,
      complete: gap.complete,
      ...weightingCells(gap.unweighted),
    })),
  );
}
