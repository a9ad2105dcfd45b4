import { entryOf } from "../base/record.js";
import { answerInWords, answerTo } from "../instrument/answer.js";
import { type Item, variablesOf } from "../instrument/item.js";
import type { Answer } from "../instrument/items/item-type.js";
import type { ItemGroup } from "../instrument/questionnaire.js";
import type { Answers, Value } from "../instrument/variable.js";
import { wordingOf } from "../study/prompt-variants.js";
import { withPicturesDescribed } from "../study/prose.js";
import type { Study } from "../study/study.js";
import { givenToTwins } from "../study/twins.js";
import { viewOf } from "./asking/views.js";
import type { Persona } from "./personas.js";
import { withoutEscapes } from "./prompts/escapes.js";
import { namedLanguage } from "./setups/by-edition.js";
import type { Twin } from "./twin.js";

interface Person extends Pick<Twin, "origin" | "presentation"> {
  id: string;
  /** All answers, including those to demographic questions. */
  answers: Answers;
  /** The demographic questions in the words that this person read. */
  demographics: Item[];
}

/**
 * The persona with which a model answers as one participant. Its system message lists their answers to selected items.
 * `study` is the edition in their language.
 */
export function twinOf(study: Study, person: Person): Persona {
  const { id, origin, presentation, answers } = person;
  const givenItems = new Set(givenToTwins(study).map((item) => item.id));
  const known = new Map(
    [...person.demographics, ...study.items]
      .filter((item) => givenItems.has(item.id))
      .flatMap((item) => Object.entries(answerTo(item, answers) ?? {}))
      .map(([variable, value]) => [variable, asPlainText(value)]),
  );
  const twin = { of: id, origin, presentation, givenItems, known };
  const questions: { item: Item; group?: ItemGroup }[] = [
    ...person.demographics.map((item) => ({ item })),
    ...viewOf(study, presentation, twin).items.values(),
  ];
  // A system message cannot hold pictures.
  const worded = <Part>(part: Part) => withoutEscapes(study, withPicturesDescribed(study, part));
  const lines = questions.flatMap(({ item, group }) => {
    const answer = answerTo(item, known);
    const question = worded([group?.leadIn, group?.instruction, item.text]).filter(Boolean).join(" ");
    // As JSON strings, so that nothing which a person typed can pass for a line of the prompt.
    return answer ? `${JSON.stringify(question)}: ${JSON.stringify(inWords(worded(item), answer))}` : [];
  });
  const { persona, twinAnswers } = wordingOf(study.definition.models);
  const system = [`${persona} ${twinAnswers}`, ...lines].join("\n");
  return { id: `twin of ${id}`, system, twin, language: namedLanguage(study) };
}

/**
 * Puts a typed answer on one line and replaces its angle brackets, which could pass for a prompt's tags or a chat
 * template's tokens.
 */
function asPlainText(value: Value): Value {
  if (typeof value === "number") return value;
  return value
    .replace(/[\s\p{Cc}]+/gu, " ")
    .replaceAll("<", "＜")
    .replaceAll(">", "＞");
}

/** An answer as text. A rating comes with the ends of its scale, as in `4 (1 = Never … 5 = Always)`. */
function inWords(item: Item, answer: Answer) {
  const words = answerInWords(item, answer).join(", ");
  const [variable] = variablesOf(item);
  const value = entryOf(answer, item.id);
  if (variable?.measure !== "rating" || value === undefined) return words;
  const { min, max, labels } = variable.scale;
  const point = (at: number) => [String(at), labels[at - min]].filter(Boolean).join(" = ");
  return `${point(Number(value))} (${point(min)} … ${point(max)})`;
}
