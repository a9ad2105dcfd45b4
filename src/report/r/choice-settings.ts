import { designOf } from "../../analysis/choices/design.js";
import { choiceRows } from "../../analysis/choices/tables.js";
import type { Results } from "../../analysis/results.js";
import type { Samples } from "../../analysis/samples.js";
import { codebooksOf } from "../../study/codebook.js";
import type { Study } from "../../study/study.js";
import { frame, list, quoted, vector } from "./values.js";

function choiceFrame(study: Study): string {
  const design = designOf(study);
  if (!design) return "NULL";
  const listed = new Map(design.mirrors.map(([one, flipped]) => [flipped.item, one.item]));
  return frame(
    ["item", "cell", "first_option", "larger", "mirror"],
    design.choices.map(({ item, dimension, balance, firstOption, larger }) => [
      item,
      `${dimension} ${balance}`,
      firstOption,
      larger,
      listed.get(item) ?? "",
    ]),
  );
}

function rationaleList(results: Results): string {
  const { study } = results.dataset;
  const plan = study.definition.analysis.choices.rationales;
  const codebook = codebooksOf(study).find(({ id }) => id === plan?.codebook);
  const judge = choiceRows(results, "moral_reasoning").find((row) => row.judge)?.judge;
  if (!plan || !codebook || !judge) return "NULL";
  const [plus, minus] = plan.groups.map((group) =>
    vector(codebook.codes.filter((code) => code.group === group).map(({ id }) => id)),
  );
  return list([
    `version = ${quoted(codebook.version)}, judge = ${quoted(String(judge))}, weighting = ${quoted(plan.weighting)}`,
    `plus = ${plus}`,
    `minus = ${minus}`,
  ]);
}

export function choiceSettings({ study }: Samples, results: Results): string {
  return `# The codes behind CDgap, and the paired choices. A flipped choice names the one that it mirrors.
rationales <- ${rationaleList(results)}
choices <- ${choiceFrame(study)}`;
}
