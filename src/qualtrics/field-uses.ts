import { PIPE } from "./markdown.js";
import { fieldsSetIn, usesChance } from "./scripts.js";
import {
  type Expression,
  everyStep,
  isAsking,
  type Logic,
  type QsfQuestion,
  type QsfSurvey,
  questionsIn,
  textsIn,
} from "./survey-file.js";

/** Where a field of embedded data gets its value. `chance` is a script that draws lots, or a web service. */
type Source = "flow" | "link" | "chance" | "script";

export interface FieldUse {
  source: Source;
  isPiped: boolean;
  tests: Expression[];
  /** Whether its tests decide what people read, and not only whether they are turned away. */
  steers: boolean;
}

const pipedIn = (part: unknown, pattern: RegExp) =>
  [...textsIn(part)].flatMap((text) =>
    (text.match(PIPE) ?? []).flatMap((pipe) => [...pipe.matchAll(pattern)].map(([, name = ""]) => name)),
  );

/** The questions whose answers stand in a later text, or give a loop its rounds. */
export function quotedQuestions({ questions, blocks, flow }: QsfSurvey): Set<string> {
  const loops = [...blocks.values()].map(({ Options }) => Options.LoopingOptions.Locator?.split("/")[2] ?? "");
  return new Set([...pipedIn([questions, blocks, flow], /q:\/\/([^/]+)/g), ...loops]);
}

/** What the survey does with each field that it tests or shows. Which `consent` text people read decides nothing. */
export function fieldUses(survey: QsfSurvey, consent = new Set<QsfQuestion>()): Map<string, FieldUse> {
  const steps = everyStep(survey.flow);
  const questions = [...survey.questions.values()];
  const settings = steps.flatMap(({ EmbeddedData }) => EmbeddedData).filter(({ Value }) => Value !== undefined);
  const served = new Set(steps.flatMap(({ ResponseMap }) => ResponseMap.map(({ value }) => value)));
  const scripts = [
    survey.options.Header,
    ...questions.flatMap(({ QuestionJS, QuestionText }) => [QuestionJS, QuestionText]),
  ]
    .map((script = "") => ({ sets: fieldsSetIn(script), script }))
    .filter(({ sets }) => sets.length > 0)
    .map(({ sets, script }) => ({ sets, isRandom: usesChance(script) }));

  function sourceOf(field: string): Source {
    const values = new Set(settings.flatMap(({ Field, Value }) => (Field === field ? Value : [])));
    const setters = scripts.filter(({ sets }) =>
      sets.some(({ name, isWhole }) => (isWhole ? field === name : field.startsWith(name))),
    );
    // A single value in the flow is only where a script starts from.
    if (values.size > 1 || (values.size === 1 && setters.length === 0 && !served.has(field))) return "flow";
    if (setters.length > 0) return setters.every(({ isRandom }) => isRandom) ? "chance" : "script";
    return served.has(field) ? "chance" : "link";
  }

  const uses = new Map<string, FieldUse>();
  const useOf = (field: string) => {
    const use = uses.get(field) ?? { source: sourceOf(field), isPiped: false, tests: [], steers: false };
    uses.set(field, use);
    return use;
  };
  const addTests = (logic: Logic, steers: boolean) => {
    for (const test of logic.flatMap(({ expressions }) => expressions)) {
      const use = test.LogicType === "EmbeddedField" && test.LeftOperand ? useOf(test.LeftOperand) : null;
      use?.tests.push(test);
      if (use && steers) use.steers = true;
    }
  };
  for (const field of pipedIn([survey.questions, survey.blocks, settings], /e:\/\/Field\/([^\s}][^}]*)/g))
    useOf(field).isPiped = true;
  for (const { DisplayLogic, InPageDisplayLogic, Choices } of questions)
    for (const logic of [DisplayLogic, InPageDisplayLogic, ...[...Choices.values()].map((row) => row.DisplayLogic)])
      addTests(logic, true);
  // A branch may set a field that a later one tests, so the later ones are read first.
  for (const { BranchLogic, Flow } of steps.toReversed()) {
    if (BranchLogic.length === 0) continue;
    const inside = questionsIn(survey, Flow).filter(
      (question) => !consent.has(question) && question.QuestionType !== "Timing",
    );
    const turnsAway = Flow.some(({ Type }) => Type === "EndSurvey") && !inside.some(isAsking);
    const sets = everyStep(Flow).flatMap(({ EmbeddedData }) =>
      EmbeddedData.flatMap(({ Field = "" }) => uses.get(Field) ?? []),
    );
    addTests(BranchLogic, !turnsAway && (inside.length > 0 || sets.some(({ isPiped, steers }) => isPiped || steers)));
  }
  return uses;
}
