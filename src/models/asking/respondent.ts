import { seededRandom } from "../../base/random.js";
import { readNumber } from "../../base/written-number.js";
import { wellFormedAnswer } from "../../instrument/answer.js";
import { decisiveItems } from "../../instrument/flow.js";
import { type Item, variablesOf } from "../../instrument/item.js";
import type { Answer } from "../../instrument/items/item-type.js";
import { drawPresentation, type Presentation } from "../../instrument/presentation.js";
import { type Questionnaire, questionnaire } from "../../instrument/questionnaire.js";
import { type Answers, allowedValue, categoriesOf, isNumeric, type Value } from "../../instrument/variable.js";
import { untranslatedCategories } from "../../study/languages/untranslated.js";
import type { Instrument, Study } from "../../study/study.js";
import type { Persona } from "../personas.js";
import { type AskingWay, WAYS } from "./ways.js";

/** One pass of a model through a questionnaire. */
export interface PlannedRespondent {
  role: Persona;
  repeat: number;
  presentation: Presentation;
  /** Answers given in advance, from a persona file or a real participant. Branching treats them as the model's. */
  known: Answers;
  /** Whether it is asked the manipulation checks. */
  checks?: boolean;
}

/**
 * Randomises the questionnaire for a model respondent. The seed omits the model and the prompt variant, so all are
 * compared on the same randomisation. A twin (a model that answers as one participant) reuses that person's draws.
 */
export function seededRespondent(
  study: Study,
  { role, asking, checks }: { role: Persona; asking: AskingWay; checks?: boolean },
  condition: string,
  repeat: number,
): PlannedRespondent {
  if (role.twin) return { role, repeat, checks, presentation: role.twin.presentation, known: role.twin.known };
  const asked = questionnaire(study, condition);
  const random = seededRandom(JSON.stringify([study.id, role.id, condition, repeat]));
  if (WAYS[asking].inTurns)
    return { role, repeat, checks, presentation: drawPresentation(asked, random), known: givenBy(study, role, asked) };
  // Separate requests have no order of items, and they cover all pages, even where people get only a sample.
  const drawn = drawPresentation(asked, random, [...asked.pages.keys()]);
  const ofAttributes = [...drawn.items].filter(([id]) => !asked.pages.has(id));
  const presentation = { ...drawn, items: new Map(ofAttributes) };
  return { role, repeat, checks, presentation, known: new Map() };
}

export function decisiveDemographics(study: Instrument, asked: Questionnaire): Item[] {
  return study.demographics.filter(({ id }) => decisiveItems(asked).has(id));
}

/**
 * The answers that a persona's row supplies for the check items and demographic questions on which branching or wording
 * depends. Each comes from the column named like the question. Without a valid value, the model is asked.
 */
export function givenBy(study: Instrument, role: Persona, asked: Questionnaire): Answers {
  const items = [...decisiveItems(asked)].flatMap((id) => asked.items.get(id)?.item ?? []);
  return personaAnswers(study, role, [...decisiveDemographics(study, asked), ...items.filter(({ check }) => check)]);
}

/** A cell may hold an id, or a label in the edition's language or in the study's own. */
export function personaAnswers(study: Instrument, { columns = {} }: Persona, items: Item[]): Answers {
  const cells = new Map(Object.entries(columns).map(([name, text]) => [name.toLowerCase(), text]));
  return new Map(items.flatMap((item) => Object.entries(answerIn(study, cells, item) ?? {})));
}

function answerIn(study: Instrument, cells: Map<string, string>, item: Item): Answer | null {
  const given: Record<string, Value> = {};
  for (const variable of variablesOf(item)) {
    const text = cells.get(variable.id.toLowerCase());
    if (text === undefined) continue;
    const labelled = [...untranslatedCategories(study, variable), ...categoriesOf(variable)].find(
      ({ label }) => label.toLowerCase() === text.toLowerCase(),
    );
    const read = isNumeric(variable) ? readNumber(text) : null;
    const value = allowedValue(variable, read?.kind === "number" ? read.plain : text) ?? labelled?.value;
    if (value === undefined) return null;
    given[variable.id] = value;
  }
  const completed = Object.keys(given).length > 0 ? wellFormedAnswer(item, given) : null;
  return completed && "answer" in completed ? completed.answer : null;
}
