import { joinedSamples } from "../../analysis/languages/joined-samples.js";
import { primaryOutcomes } from "../../analysis/languages/tables.js";
import type { Samples } from "../../analysis/samples.js";
import { marginFields } from "./design-settings.js";
import { list, logical, outcomeList, quoted, sampleName, vector } from "./values.js";

export function languageSettings(samples: Samples): string {
  const { study } = samples;
  const outcomes = primaryOutcomes(study).map(({ id, measures }) => {
    const [{ option, score }] = measures;
    const fields = `share = ${logical(option !== null)}, ${marginFields(study, option === null ? score : null)}`;
    return `${quoted(id)} = list(${fields}, levels = list(list(${measures.map(outcomeList).join(", ")})))`;
  });
  const joined = joinedSamples(samples).map(
    ({ alone, members }) => `list(model = ${quoted(alone.model)}, members = ${vector(members.map(sampleName))})`,
  );
  return `# The outcomes that are compared between languages, and the setups that are one model in several languages.
language_outcomes <- ${list(outcomes)}
joined_setups <- ${list(joined)}`;
}
