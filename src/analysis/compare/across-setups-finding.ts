import { entryOf } from "../../base/record.js";
import { percent } from "../../base/words/percent.js";
import type { Finding } from "../analysis.js";
import type { Display } from "../display.js";
import { coefficient, count, decimal } from "../prose/numbers.js";
import { listOf, paragraph } from "../prose/prose.js";
import { setupNamer } from "../prose/setup-names.js";
import type { Results } from "../results.js";
import { mostReal, withNumbers } from "../results.js";
import type { SetupRow } from "./across-setups.js";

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

/** The finding for a table made by `setupTables`. */
export function setupsFinding(table: string, figures: string[], part: Finding["part"]): Finding {
  return {
    ...{ topic: "Agreement of each setup with people", table, part },
    say(results) {
      const { models, yardsticks } = rowsOf(results, table);
      const [best, worst] = [models[0], models.at(-1)];
      if (!best || !worst || best === worst) return "";
      const name = setupNamer(results.dataset.setups);
      const [none, half] = ["no_effect", "second_half"].map((id) => yardsticks.find(({ kind }) => kind === id));
      const behind = models.filter(({ rms_gap }) => none && rms_gap >= none.rms_gap);
      const beaten =
        behind.length === 0
          ? "every setup did better"
          : behind.length === models.length
            ? "no setup did better"
            : `every setup did better except ${listOf(behind.map(name), MOST_NAMED)}`;
      const scope =
        best.effects === 1
          ? "On the one primary effect, the gap from people"
          : `Over the ${count(best.effects ?? 0)} primary effects, the typical gap from people (its root mean square)`;
      return paragraph(
        `${scope} ran from ${decimal(best.rms_gap)} of the people's SD for ${name(best)} to ${decimal(worst.rms_gap)} for ${name(worst)}.`,
        none && `Predicting no effect at all would leave a gap of ${decimal(none.rms_gap)}, and ${beaten}.`,
        half && `Between two halves of the people it was ${decimal(half.rms_gap)}.`,
      );
    },
    show(results) {
      const { models, yardsticks } = rowsOf(results, table);
      if (models.length < 2) return [];
      const name = setupNamer(results.dataset.setups);
      const hasSlopes = models.some(({ r }) => r !== null);
      const cells = ({ sign_agreement, r, slope, rms_gap }: (typeof models)[number]) => [
        sign_agreement === null ? "—" : percent(sign_agreement),
        ...(hasSlopes ? [r === null ? "—" : coefficient(r), slope === null ? "—" : decimal(slope)] : []),
        decimal(rms_gap),
      ];
      const display: Display = {
        id: table,
        title: "Each setup against the people, over all primary effects",
        head: ["Setup", "Same sign", ...(hasSlopes ? ["r", "Slope"] : []), "Typical gap"],
        rows: [
          ...models.map((row) => [name(row), ...cells(row)]),
          ["Yardsticks"],
          ...yardsticks.map((row) => [entryOf(YARDSTICKS, row.kind ?? "") ?? "", ...cells(row)]),
        ],
        words: [0],
        note: paragraph(
          "Same sign is the share of effects that go the people's way, and the typical gap is the root mean square, in the people's SDs.",
          hasSlopes && "The slope is that of the people's effects on the setup's, so below 1 the setup exaggerates.",
          "Halves are noisier than the whole sample, so a good model can beat that yardstick.",
        ),
      };
      return [display, ...figures.map((figure) => ({ figure }))];
    },
  };
}
