import { groupBy } from "../../base/group-by.js";
import type { Interval } from "../prose/apa.js";
import { amount, brackets, confidence, unsigned, withInterval } from "../prose/apa.js";
import { count, decimal } from "../prose/numbers.js";
import { listOf, paragraph } from "../prose/prose.js";
import type { MeanComparison } from "./cells.js";
import type { MeanRow } from "./tables.js";

const MOST = { outcomes: 3, named: 5, brief: 2 };

/** One model's row for one mean. */
export interface ModelMean {
  one: MeanComparison;
  row: MeanRow;
}

const gapOf = ({ gap, gap_ci_low, gap_ci_high }: MeanRow): Interval => ({
  estimate: gap,
  ci_low: gap_ci_low,
  ci_high: gap_ci_high,
});
const sideOf = ({ gap_ci_low, gap_ci_high }: MeanRow) => ((gap_ci_low ?? 0) > 0 ? 1 : (gap_ci_high ?? 0) < 0 ? -1 : 0);

/** One sample's answers to each question of a study without conditions. A question's options share a clause. */
export function answerClauses(
  all: MeanComparison[],
  rowOf: (one: MeanComparison) => MeanRow | undefined,
  isBrief: boolean,
): string[] {
  const given = all.flatMap((one) => {
    const row = rowOf(one);
    return row ? { printed: one.printed, row } : [];
  });
  return [...groupBy(given, ({ printed }) => printed.ofOption?.question ?? printed).values()].map((own) => {
    const [{ printed, row }] = own;
    if (!printed.ofOption) {
      const [mean, { phrase, range }] = [amount(printed, row.estimate), printed];
      if (isBrief) return `${phrase} averaged ${mean}${range ? ` on a scale from ${range}` : ""}`;
      return `${phrase}${range ? ` (${range})` : ""} averaged ${mean}${row.sd === null ? "" : ` (SD = ${decimal(row.sd)})`}${confidence(printed, row)}`;
    }
    const { question, verb } = printed.ofOption;
    const order = verb === "ranked" ? 1 : -1;
    const leading = own
      .toSorted((first, second) => order * ((first.row.estimate ?? 0) - (second.row.estimate ?? 0)))
      .slice(0, isBrief ? MOST.brief : MOST.named);
    const parts = leading.map((one, place) => {
      const range = isBrief ? null : brackets(printed, one.row);
      const value = `${amount(printed, one.row.estimate)}${printed.isShare ? "%" : ""}${range ? ` ${place === 0 ? `(95% CI ${range})` : range}` : ""}`;
      return `${value} ${verb === "ranked" ? "for" : verb} “${one.printed.ofOption?.option}”`;
    });
    const rest = !isBrief && own.length > leading.length ? "; the table has the other options" : "";
    return `in answer to “${question}”, ${verb === "ranked" ? "the mean rank (1 = first) was " : ""}${listOf(parts)}${rest}`;
  });
}

/** How a model's answers to one question with options differ from the people's, as a clause. */
function ofOptions(own: [ModelMean, ...ModelMean[]], size: (mean: ModelMean) => string): string {
  const { question, verb } = own[0].one.printed.ofOption ?? {};
  const ways = verb === "ranked" ? ["further back", "further forward"] : ["more often", "less often"];
  const parts = [1, -1].flatMap((side, place) => {
    const options = own.filter(({ row }) => sideOf(row) === side);
    const named = options.map((mean) => `“${mean.one.printed.ofOption?.option}”${size(mean)}`);
    return named.length > 0 ? `${listOf(named, MOST.named)} ${ways[place]}` : [];
  });
  return `${verb} ${[`${parts[0]} than people did`, ...parts.slice(1)].join(", and ")}, in answer to “${question}”`;
}

/** Where one model's means lie above and below the people's, in a study without conditions. */
export function besidePeople(name: string, means: ModelMean[], isBrief: boolean): string {
  const known = means.filter(({ row }) => row.gap_ci_low !== null);
  if (known.length === 0) return `${name} could not be compared with people.`;
  const most = isBrief ? MOST.brief : MOST.named;
  const size = ({ one: { printed }, row }: ModelMean) =>
    isBrief ? "" : ` (by ${withInterval(printed, unsigned(gapOf(row)))}${printed.unit})`;
  const apart = known.filter(({ row }) => sideOf(row) !== 0);
  const alike = known.filter((mean) => !apart.includes(mean)).map(({ one }) => one.printed.phrase);
  const levels = [1, -1].flatMap((side) => {
    const own = apart.filter(({ one, row }) => !one.printed.ofOption && sideOf(row) === side);
    const named = own.map((mean) => `${mean.one.printed.phrase}${size(mean)}`);
    return own.length > 0 ? `had a ${side > 0 ? "higher" : "lower"} mean than people on ${listOf(named, most)}` : [];
  });
  const questions = [
    ...groupBy(
      apart.filter(({ one }) => one.printed.ofOption),
      ({ one }) => one.printed.ofOption?.question,
    ).values(),
  ];
  const claims = [...levels, ...questions.slice(0, most).map((own) => ofOptions(own, size))];
  if (claims.length === 0)
    return `The mean answers of ${name} did not clearly differ from the people's on ${alike.length > MOST.brief ? `any of the ${count(alike.length)} outcomes compared` : listOf(alike)}.`;
  return paragraph(
    isBrief
      ? `${name} ${claims.join("; it ")}${questions.length > most ? "; it differed on further questions" : ""}.`
      : paragraph(...claims.map((claim, place) => `${place === 0 ? name : "It"} ${claim}.`)),
    !isBrief && questions.length > most && "The table has the further questions on which it differed.",
    !isBrief && alike.length > 0 && `It did not clearly differ from them on ${listOf(alike, most)}.`,
  );
}

/** In which conditions of an experiment one model's mean lies above or below the people's, whatever its effects. */
export function byCondition(name: string, means: ModelMean[], all: MeanComparison[][]): string {
  // A study whose only factor is a draw also has a mean over all its values, which is no condition.
  const outcomes = all.map((cells) => cells.filter(({ label }) => label || cells.length === 1));
  const known = means.filter(({ row }) => row.gap_ci_low !== null);
  const parts = outcomes.flatMap((cells) => {
    const own = known.filter(({ one }) => cells.includes(one));
    const sides = [1, -1].flatMap((side) => {
      const labels = own.filter(({ row }) => sideOf(row) === side).map(({ one }) => `“${one.label}”`);
      const where =
        labels.length === cells.length && cells[0]?.isWhole
          ? "every condition"
          : `the ${labels.length > 1 ? "conditions" : "condition"} ${listOf(labels, MOST.named)}`;
      return labels.length > 0
        ? `clearly ${side > 0 ? "higher" : "lower"} than among people${cells[0]?.label && ` in ${where}`}`
        : [];
    });
    return sides.length > 0 ? `${cells[0]?.printed.phrase} was ${sides.join(", and ")}` : [];
  });
  if (parts.length === 0)
    return known.length > 0
      ? `The means of ${name} did not clearly differ from the people's in any condition${known.length < all.flat().length ? " in which they could be compared" : ""}.`
      : "";
  return `For ${name}, ${parts.slice(0, MOST.outcomes).join("; ")}${parts.length > MOST.outcomes ? "; the table has further outcomes" : ""}.`;
}
