import { entryOf } from "../../base/record.js";
import { featuredSetups } from "../drawing/featured-setups.js";
import { amount, withInterval } from "../prose/apa.js";
import { paragraph } from "../prose/prose.js";
import { setupKey } from "../prose/setup-names.js";
import type { Results } from "../results.js";
import type { NamedEffect } from "./named-effects.js";
import type { ComparedRow } from "./rows.js";
import type { Verdict } from "./verdict.js";

/** A verdict for a table's cell or a figure's margin. */
const VERDICT_WORDS: Record<Verdict, string> = {
  matched: "matches people",
  undecided: "cannot tell",
  invented: "only the model shows it",
  missed: "only people show it",
  reversed: "opposite direction",
  larger: "larger in the model",
  smaller: "smaller in the model",
};

type Gap = Partial<Pick<ComparedRow, "verdict" | "gap_ci_low" | "gap_ci_high">>;

/** The gap's interval can exclude 0 though no verdict applies, as when neither sample shows an effect by itself. */
export const isApart = ({ verdict, gap_ci_low, gap_ci_high }: Gap) =>
  verdict === "undecided" && (gap_ci_low ?? 0) * (gap_ci_high ?? 0) > 0;

export const differsFromPeople = (row: ComparedRow) =>
  isApart(row) || (row.verdict !== null && row.verdict !== "undecided" && row.verdict !== "matched");

export const verdictWords = (row: Gap = {}) =>
  isApart(row) ? "differs from people" : (entryOf(VERDICT_WORDS, row.verdict ?? "") ?? "");

const VERDICT_NOTE =
  "The words compare the model's effect with the people's by the 95% CI of their difference. “Matches people” means that this CI lies within the margin on either side of 0, and “cannot tell” that it includes 0 but reaches beyond the margin; all other words mean that the two clearly differ.";

/** The columns of a table of effects: the people, and then each featured model with its verdict. */
export function effectColumns(effects: NamedEffect[], results: Results, most = 3) {
  const { featured, others } = featuredSetups(
    effects.flatMap(({ models }) => models),
    results,
    most,
  );
  const hasPeople = effects.some(({ people }) => people);
  const hasVerdicts = effects.some(({ models }) => models.some(({ verdict }) => verdict));
  const hasOwnColumn = hasVerdicts && featured.length === 1;
  return {
    head: [
      ...(hasPeople ? ["People"] : []),
      ...(hasVerdicts ? ["Margin"] : []),
      ...featured.map(({ name }) => name),
      ...(hasOwnColumn ? ["Comparison"] : []),
    ],
    /** Whether the verdicts have a last column of their own. */
    hasOwnColumn,
    cellsOf: ({ printed, people, models }: NamedEffect) => [
      ...(hasPeople ? [withInterval(printed, people)] : []),
      ...(hasVerdicts ? [amount(printed, models.find(({ margin }) => margin !== null)?.margin)] : []),
      ...featured.flatMap(({ key }) => {
        const row = models.find((one) => setupKey(one) === key);
        const parts = [withInterval(printed, row), verdictWords(row)];
        return hasOwnColumn ? parts : parts.filter(Boolean).join("\n");
      }),
    ],
    note: paragraph(hasVerdicts && VERDICT_NOTE, others > 0 && "The supplement has the other setups."),
  };
}
