import { versionOf } from "../../base/digest.js";
import type { Origin } from "../../base/origin.js";
import type { Variable } from "../../instrument/variable.js";
import { type Phase, phasesOf } from "../../study/protocol-phases.js";
import type { Dataset, Setup } from "../dataset.js";
import { referenceOf } from "../sae/reference.js";
import { samplesOf } from "../samples.js";
import type { Basis, Decision, Option, Override, Question, Ruling } from "./decision.js";
import { QUESTIONS } from "./decision.js";

export const QUESTION_TITLES: Record<Question, string> = {
  models: "Models that go on",
  temperature: "Temperature",
  role: "Role",
  robustness: "Robustness",
  closest: "Closest to people",
};

export const PHASE_OF: Record<Question, Phase> = {
  models: "selection",
  temperature: "consistency",
  role: "consistency",
  robustness: "sensitivity",
  closest: "sensitivity",
};

/** The model-selection decisions that later steps depend on, in order. */
export const OVERRIDABLE = ["models", "temperature", "role"] as const satisfies Question[];

/** The state of one step of model selection: the automatic decision, any override, and the resulting choice. */
export interface CurrentDecision {
  question: Question;
  /** The latest automatic decision. */
  ruled: Ruling;
  override: Override | null;
  /** The choice that later steps use. Empty if neither the rule nor the researcher made one. */
  choice: Option[];
}

export function currentDecision(decisions: Decision[], question: Question): CurrentDecision | null {
  const own = decisions.filter((decision) => decision.question === question);
  const ruled = own.findLast((decision) => decision.by === "rule");
  if (!ruled) return null;
  const last = own.findLast((decision) => decision.by === "researcher");
  const override = last && last.choice.length > 0 ? last : null;
  return { question, ruled, override, choice: (override ?? ruled).choice };
}

/** A hash of the choices made in the steps before `question`. */
export function choicesBefore(decisions: Decision[], question: Question): string {
  const earlier = OVERRIDABLE.slice(0, QUESTIONS.indexOf(question));
  return versionOf(
    earlier.map((one) =>
      currentDecision(decisions, one)
        ?.choice.map(({ id }) => id)
        .sort(),
    ),
  );
}

/** The fields that stored decisions hash. Changing them or their names would mark every decision outdated. */
function digested(variable: Variable) {
  const { id, itemType: type, text, source, required, explain, facets, check } = variable;
  const question = { id, type, text, source, required, explain, facets, check };
  if (variable.measure === "rating") return { ...question, scale: variable.scale, reverse: variable.reverse };
  if (variable.measure !== "number") return question;
  const { min, max, integer, reverse } = variable;
  return { ...question, min, max, integer, ...(reverse && { reverse }) };
}

/** Describes the human data that models are compared with. Null without participants or published means. */
export function basisOf(dataset: Dataset): Basis | null {
  const samples = samplesOf({ ...dataset, setups: [] });
  const reference = referenceOf(samples);
  if (!reference) return null;
  const { study } = dataset;
  const scoring = study.scores.map(({ items, minAnswered }) => [items.map(digested), minAnswered]);
  return {
    source: reference.kind === "published" ? (study.definition.analysis.published?.source ?? null) : null,
    participants: reference.kind === "people" ? samples.people.all.length : 0,
    origin: reference.kind === "people" ? dataset.origin : "real",
    cells: reference.cells.length,
    allCells: study.scores.length * study.conditions.length,
    digest: versionOf([scoring, reference.cells.map(({ score, condition, value }) => [score.id, condition, value])]),
  };
}

export function describeBasis({ source, participants, origin, cells, allCells }: Basis): string {
  const partial = cells < allCells ? `, a partial reference of ${cells} of the ${allCells} cells` : "";
  if (source !== null) return `the means published in ${source}${partial}`;
  const people = `${origin === "real" ? "" : `${origin} `}participant${participants === 1 ? "" : "s"}`;
  return `the medians of ${participants} ${people}${partial}`;
}

/** A decision counts as simulated if the models or the participants were. */
export function originOf({ origin, basis }: Ruling): Origin {
  return origin === "real" ? (basis?.origin ?? origin) : origin;
}

export interface CheckedDecision extends CurrentDecision {
  /** Sentences on what has changed since the decision. */
  outdated: string[];
}

/** Each model-selection decision made so far, checked against the present data. */
export function checkedDecisions(dataset: Dataset): CheckedDecision[] {
  const { decisions = [], study } = dataset;
  const now = decisions.length > 0 ? basisOf(dataset) : null;
  const phases = phasesOf(study.definition);
  return QUESTIONS.flatMap((question) => {
    const decision = currentDecision(decisions, question);
    if (!decision) return [];
    const { basis, follows, parameters } = decision.ruled;
    const outdated: string[] = [];
    if (basis && versionOf(basis) !== versionOf(now)) {
      const [before, after] = [describeBasis(basis), now ? describeBasis(now) : "missing"];
      outdated.push(
        before === after
          ? "The scores or the participants have changed since."
          : `It rests on ${before}, and the reference is now ${after}.`,
      );
    }
    if (follows !== choicesBefore(decisions, question)) outdated.push("An earlier decision has changed since.");
    if (parameters !== versionOf(phases[PHASE_OF[question]]))
      outdated.push("The phase's parameters in the study file have changed since.");
    return [{ ...decision, outdated }];
  });
}

/** The finalists of model selection, the closest to people first. Empty until they have been compared. */
export function finalSetups({ decisions = [], setups }: Pick<Dataset, "decisions" | "setups">): Setup[] {
  const ruled = currentDecision(decisions, "closest")?.ruled;
  if (!ruled || ruled.follows !== choicesBefore(decisions, "closest")) return [];
  return ruled.figures.flatMap((row) => setups.find(({ id }) => id === row.setup) ?? []);
}

/** The setups, with the finalists marked, so that their settings count as the usual ones wherever a setup is named. */
export function withFinalists(setups: Setup[], decisions: Decision[]): Setup[] {
  const final = finalSetups({ setups, decisions });
  return setups.map((setup) => (final.includes(setup) ? { ...setup, finalist: true } : setup));
}

export function labelsOf(options: Option[]): string {
  return options.map(({ label }) => label).join("; ");
}
