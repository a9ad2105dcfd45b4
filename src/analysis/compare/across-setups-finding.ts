import { entryOf } from "../../base/record.js";
import { percent } from "../../base/words/percent.js";
import type { Finding } from "../analysis.js";
import type { Display } from "../display.js";
import { coefficient, count, decimal } from "../prose/numbers.js";
import { listOf, paragraph } from "../prose/prose.js";
import { setupNamer } from "../prose/setup-names.js";
import type { Results } from "../results.js";
import { mostReal, withNumbers } from "../results.js";
import { TIE } from "../samples.js";
import type { SetupRow } from "./across-setups.js";
import { unevenDraws } from "./uneven-draws.js";

const YARDSTICKS: Record<string, string> = {
  no_effect: "Predicting no effect",
  second_half: "A second half of the people",
};
const MOST_NAMED = 3;

function rowsOf({ tables }: Results, id: string) {
  const rows = withNumbers((tables.find((table) => table.id === id)?.rows ?? []) as SetupRow[], "rms_gap");
  const models = mostReal(rows.filter(({ kind }) => kind === "model")).sort(
    (first, second) => first.rms_gap - second.rms_gap,
  );
  return { models, yardsticks: rows.filter(({ kind }) => kind !== "model") };
}

/** Only the setups that have every effect are ranked, since the others met another task. */
function agreementParagraph(results: Results, table: string): string {
  const { models, yardsticks } = rowsOf(results, table);
  const [none, half] = ["no_effect", "second_half"].map((id) => yardsticks.find(({ kind }) => kind === id));
  if (!none || models.length < 2) return "";
  const name = setupNamer(results.dataset.setups);
  const whole = models.filter(({ effects }) => effects === none.effects);
  const partial = models.filter((row) => !whole.includes(row));
  const unranked =
    partial.length > 0 &&
    `${listOf(partial.map(name), MOST_NAMED)} ${partial.length > 1 ? "lack some of the effects, and are" : "lacks some of the effects, and is"} not ranked.`;
  const [best, worst] = [whole[0], whole.at(-1)];
  if (!best || !worst) return paragraph(unranked);

  const behind = whole.filter(({ rms_gap }) => rms_gap > none.rms_gap - TIE);
  const ahead = whole.filter((row) => !behind.includes(row));
  const setup = `${whole.length < results.dataset.setups.length ? "ranked " : ""}setup`;
  const beaten =
    ahead.length === 0
      ? `no ${setup} did better`
      : ahead.length <= behind.length || whole.length === 1
        ? `${behind.length > 0 ? "only " : ""}${listOf(ahead.map(name), MOST_NAMED)} did better`
        : `every ${setup} did better${behind.length > 0 ? ` except ${listOf(behind.map(name), MOST_NAMED)}` : ""}`;
  const scope =
    none.effects === 1
      ? "On the one effect that could be compared, a setup's error in predicting the people's effect"
      : `The design gives ${count(none.effects ?? 0)} effects (contrasts on the primary outcomes) that could be estimated among people. A setup's typical error in predicting them (the root mean square)`;
  const [least, most] = [decimal(best.rms_gap), decimal(worst.rms_gap)];
  const span =
    least === most
      ? `was ${least} of the people's SD for ${listOf(whole.map(name), MOST_NAMED)}`
      : `ran from ${least} of the people's SD for ${name(best)} to ${most} for ${name(worst)}`;
  return paragraph(
    `${scope} ${span}.`,
    unranked,
    `Predicting no effect at all would give an error of ${decimal(none.rms_gap)}, and ${beaten}.`,
    half?.effects === none.effects &&
      `Predicting one half of the people from the other gave an error of ${decimal(half.rms_gap)}.`,
    unevenDraws(results) &&
      "A setup with few repeats can have a greater error just because its random values were unevenly spread over the conditions, so this order reflects the number of repeats as well as the settings.",
  );
}

/** The finding for a table made by `setupTables`. */
export function setupsFinding(table: string, figures: string[], part: Finding["part"]): Finding {
  return {
    ...{ topic: "Agreement of each setup with people", table, part },
    say: (results) => agreementParagraph(results, table),
    show(results) {
      const { models, yardsticks } = rowsOf(results, table);
      if (models.length < 2) return [];
      const name = setupNamer(results.dataset.setups);
      const hasSlopes = models.some(({ r }) => r !== null);
      const isUneven = new Set([...models, ...yardsticks].map(({ effects }) => effects)).size > 1;
      const cells = ({ effects, sign_agreement, r, slope, rms_gap }: (typeof models)[number]) => [
        ...(isUneven ? [count(effects ?? 0)] : []),
        sign_agreement === null ? "—" : percent(sign_agreement),
        ...(hasSlopes ? [r === null ? "—" : coefficient(r), slope === null ? "—" : decimal(slope)] : []),
        decimal(rms_gap),
      ];
      const display: Display = {
        id: table,
        title: "Each setup against the people, over all effects tested",
        head: [
          "Setup",
          ...(isUneven ? ["Effects"] : []),
          "Same sign",
          ...(hasSlopes ? ["r", "Slope"] : []),
          "Typical error",
        ],
        rows: [
          ...models.map((row) => [name(row), ...cells(row)]),
          ["Yardsticks"],
          ...yardsticks.map((row) => [entryOf(YARDSTICKS, row.kind ?? "") ?? "", ...cells(row)]),
        ],
        words: [0],
        note: paragraph(
          "Same sign is the share of effects that go the people's way, and the typical error is the root mean square of the setup's effects minus the people's, in the people's SDs.",
          hasSlopes &&
            "The slope is that of the people's effects on the setup's, and falls below 1 if the setup exaggerates them or if its estimates are noisy.",
          "Halves are noisier than the whole sample, so a good model can beat that yardstick.",
        ),
      };
      return [display, ...figures.map((figure) => ({ figure }))];
    },
  };
}
