import type { Finding } from "../analysis.js";
import { decimal } from "../prose/numbers.js";
import { paragraph } from "../prose/prose.js";
import { setupNamer } from "../prose/setup-names.js";
import { mostReal, withNumbers } from "../results.js";
import { shareUnit, unitOf } from "../units.js";
import { survivalSentences } from "./survival.js";
import { sensitivityRows } from "./tables.js";

export const sensitivityFinding: Finding = {
  topic: "Prompt sensitivity",
  part: "setups",
  table: "pss",
  say(results) {
    const shifts = mostReal(withNumbers(sensitivityRows(results, "pss"), "largest_shift"));
    const { scores } = results.dataset.study;
    // Shifts in different units cannot be compared, so then use `pss`, which is relative to the scale's range.
    const size = (row: (typeof shifts)[number]) => Number(shareUnit(scores) ? row.largest_shift : row.pss);
    const [worst] = shifts.toSorted((left, right) => size(right) - size(left));
    const score = scores.find(({ id }) => id === worst?.score);
    const untested = sensitivityRows(results, "pss").some(({ prompts }) => prompts === 1);
    return paragraph(
      ...survivalSentences(results),
      worst &&
        score &&
        (shifts.some(({ largest_shift }) => largest_shift > 0)
          ? `${shareUnit(scores) ? "The largest" : "One"} shift${worst.weighted ? " of a weighted mean" : ""} was ${decimal(worst.largest_shift)} ${unitOf(score)}, in ${score.label} for ${setupNamer(shifts)(worst)} under a change of ${worst.category}.`
          : "No change moved any score."),
      untested && "Where a variant left a score's prompts as they were, it says nothing about robustness.",
    );
  },
};
