import { type Dataset, includedParticipants } from "../../analysis/dataset.js";
import { count } from "../../analysis/prose/numbers.js";
import { listOf, paragraph } from "../../analysis/prose/prose.js";
import { describeChanges } from "../../base/words/changed-words.js";
import { counted } from "../../base/words/counted.js";
import { languageName } from "../../base/words/language-name.js";
import { editionsOf } from "../../study/languages/editions.js";
import { severalLanguages } from "../../study/languages/variable.js";
import type { Study } from "../../study/study.js";

/** A methods paragraph on corrections to the wording, and who answered before and after each. */
export function correctionMethods(dataset: Dataset): string {
  return paragraph(...editionsOf(dataset.study).map((edition) => correctionsIn(dataset, edition)));
}

function correctionsIn(dataset: Dataset, { versions, definition: { language } }: Study): string {
  const { corrections, study, setups } = dataset;
  const steps = corrections?.steps.filter(({ from }) => versions.includes(from)) ?? [];
  const replaced = corrections?.replaced.filter(({ version }) => versions.includes(version)) ?? [];
  if (steps.length === 0) return "";
  const order = [steps[0]?.from, ...steps.map(({ to }) => to)];
  const people = includedParticipants(dataset).flatMap(({ version = study.version }) =>
    versions.includes(version) ? order.indexOf(version) : [],
  );
  const numbered = (version?: string) => `wording ${order.indexOf(version) + 1}`;
  const answering = (version?: string) =>
    new Set(
      setups.flatMap(({ model, respondents }) =>
        respondents.some((one) => (one.version ?? study.version) === version) ? model : [],
      ),
    );
  return paragraph(
    `The wording${severalLanguages(study).length > 0 ? ` in ${languageName(language)}` : ""} was corrected ${steps.length === 1 ? "once" : `${steps.length} times`}, and the researchers chose to analyse the answers before and after as one sample.`,
    ...steps.map(({ from, to, changes }, step) => {
      const before = people.filter((place) => place <= step).length;
      const numbers = ` Of the participants analysed, ${count(before)} answered before this correction and ${count(people.length - before)} after it.`;
      return `From ${numbered(from)} to ${numbered(to)},  ${describeChanges(changes, ({ length }) => counted(length, "place"))}.${people.length > 0 ? numbers : ""}`;
    }),
    ...order.map(
      (version) =>
        answering(version).size > 0 && `Answers of ${listOf(answering(version))} were given to ${numbered(version)}.`,
    ),
    ...replaced.map(
      ({ model, version, setups, repeats }) =>
        `${model} was asked under more than one wording. So that nothing counts twice, its answers to ${order.includes(version) ? numbered(version) : "another wording"} (${counted(setups, "setup")}, with up to ${counted(repeats, "repeat")}) and any codes given to them were left out.`,
    ),
  );
}
