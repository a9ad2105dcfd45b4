import { counted } from "../../base/words/counted.js";
import type { Finding } from "../analysis.js";
import { listOf, paragraph, spoken } from "../prose/prose.js";
import { settingWords, setupNamer } from "../prose/setup-names.js";
import type { Results } from "../results.js";
import type { Question } from "./decision.js";
import { type CheckedDecision, checkedDecisions, describeBasis, finalSetups } from "./decisions.js";

function named({ choice }: Pick<CheckedDecision, "choice">): string {
  return listOf(choice.map(({ label }) => label.replace(/\+images\b/, " with pictures")));
}

function values({ ruled }: CheckedDecision, column: string): string[] {
  return [...new Set(ruled.figures.flatMap((row) => (row[column] == null ? [] : String(row[column]))))];
}

const inRoles = (roles: string[]) =>
  listOf(roles.map((role) => (role === "none" ? "without a role" : `in the ${spoken(role)} role`)));

/** Describes each step of model selection from its stored decision, since the study file may have changed. */
const STEPS: Record<Question, (decision: CheckedDecision) => string> = {
  models: (decision) => {
    const { basis, repeats, choice, figures } = decision.ruled;
    const references = figures.filter(({ outcome }) => outcome === "reference").map(({ model }) => String(model));
    const seeing = figures.filter(({ images }) => images).length;
    // A model may have two rows, with and without pictures, under different names, so count each kind apart.
    const models = Math.max(seeing, figures.length - seeing);
    return paragraph(
      `In a selection phase, the questionnaire was given to ${counted(models, "model")} ${repeats === 1 ? "once" : `${repeats} times`}, ${inRoles(values(decision, "role"))} and at temperature ${listOf(values(decision, "temperature"))}.`,
      seeing > 0 && `${seeing === models ? "Each" : `Of these, ${seeing}`} also answered it with the pictures.`,
      basis &&
        `They were ranked by the sum of absolute errors (SAE) between their medians and ${describeBasis(basis)}.`,
      choice.length > 0 && `This selected ${named({ choice })}.`,
      references.length > 0 && `${listOf(references)} went on as a reference, regardless of rank.`,
    );
  },
  temperature: (decision) => {
    const { options, repeats, choice } = decision.ruled;
    const roles = values(decision, "role");
    return paragraph(
      `In a consistency phase, the chosen models answered ${repeats} times at each temperature (${listOf(options.map(({ label }) => label))}), ${inRoles(roles)}.`,
      choice.length > 0 &&
        `The temperature chosen, ${named({ choice })}, was the lowest of those at which the models gave identical answers over repeats most often.`,
    );
  },
  role: (decision) =>
    decision.ruled.choice.length > 0 && decision.ruled.options.length > 1
      ? `At temperature ${listOf(values(decision, "temperature"))}, most models had their lowest SAE ${settingWords("role", named(decision.ruled))}, so that setting was kept (a tie goes to the lower summed SAE).`
      : "",
  robustness: (decision) =>
    decision.ruled.figures.length > 0
      ? `In a sensitivity phase, the baseline prompt was compared with variants of its ${listOf(values(decision, "category"))}, with ${counted(decision.ruled.repeats, "repeat")} of each.`
      : "",
  closest: (decision) =>
    decision.ruled.choice.length > 0
      ? `The final comparison used the baseline prompt, ${inRoles(values(decision, "role"))} and at temperature ${listOf(values(decision, "temperature"))}.`
      : "",
};

export function protocolMethods({ dataset }: Results): string {
  const checked = checkedDecisions(dataset);
  const steps = checked.flatMap((decision) => {
    const { question, ruled, override } = decision;
    return [
      STEPS[question](decision),
      ruled.choice.length === 0 && ruled.reason,
      !ruled.complete && "Setups with calls pending were left out of this step.",
      override && `The researchers chose ${named(override)} instead, giving this reason: ${override.reason}`,
    ];
  });
  return paragraph(
    ...steps,
    checked.some(({ outdated }) => outdated.length > 0) &&
      "Some of these decisions were made before the data or an earlier choice changed.",
  );
}

export const protocolFinding: Finding = {
  topic: "Protocol",
  part: "participants",
  table: "protocol_decisions",
  say({ dataset }) {
    const checked = checkedDecisions(dataset);
    const of = (question: Question) => checked.find((one) => one.question === question && one.choice.length > 0);
    const by = ({ override }: CheckedDecision) => (override ? " (the researcher's choice)" : "");
    const [models, temperature, role, closest] = [of("models"), of("temperature"), of("role"), of("closest")];
    if (!models) return checked.length > 0 ? "The protocol could not select a model." : "";

    const settings = [
      role && `${settingWords("role", named(role))}${by(role)}`,
      temperature && `${settingWords("temperature", named(temperature))}${by(temperature)}`,
    ].flatMap((phrase) => phrase ?? []);
    const finalists = finalSetups(dataset).map(setupNamer(dataset.setups));
    return paragraph(
      `A stepwise selection, called the protocol, kept ${finalists.length > 0 && !models.override ? `these setups for a final comparison: ${listOf(finalists)}` : named(models)}${by(models)}.`,
      settings.length > 0 && `It settled on asking them ${listOf(settings)}.`,
      closest?.ruled.basis
        ? `Its final comparison set them against ${describeBasis(closest.ruled.basis)}.`
        : "It has not reached its final comparison.",
      checked.some(({ ruled }) => !ruled.complete) && "Some setups were left out, with calls pending.",
      checked.some(({ outdated }) => outdated.length > 0) &&
        "The data or a choice has changed since, so the protocol should be run again.",
    );
  },
};
