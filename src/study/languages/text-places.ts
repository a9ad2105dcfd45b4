// Where a text stands, for a translator who has never seen the study file.
import type { Path } from "../../base/problem.js";
import { entryOf } from "../../base/record.js";
import type { Definition } from "../schema/definition.js";
import type { TranslatedText } from "./translator.js";

/** The study's parts as people meet them, then the words that fill them in, then what only models read. */
const PARTS =
  "title consent fielding demographics introduction sections conditions factors vars draws scales debriefing models".split(
    " ",
  );
/** What comes first within a part. Anything else follows, in the order in which it was met. */
const INNER = "title text image leadIn instruction pages sections groups items conjoint".split(" ");

/** Whether the text is one of Twinpanel's buttons, messages or prompt words. */
export const isBuiltIn = ([part, inner]: Path) => part === "interface" || (part === "models" && inner === "wording");

export function inReadingOrder(texts: TranslatedText[]): TranslatedText[] {
  const met: string[] = [];
  const rankOf = (step: PropertyKey, depth: number) => {
    if (typeof step === "number") return step;
    const [order, key] = [depth === 0 ? PARTS : INNER, String(step)];
    if (order.includes(key)) return order.indexOf(key);
    if (!met.includes(key)) met.push(key);
    return order.length + met.indexOf(key);
  };
  const ranked = texts.map((text) => ({
    text,
    ranks: isBuiltIn(text.path) ? [text.path[0] === "interface" ? 1 : 2] : [0, ...text.path.map(rankOf)],
  }));
  const compare = (a: number[], b: number[]) =>
    a.map((rank, depth) => rank - (b[depth] ?? -1)).find((gap) => gap !== 0) ?? a.length - b.length;
  return ranked.sort((a, b) => compare(a.ranks, b.ranks)).map(({ text }) => text);
}

const WORDS: Record<string, string> = {
  alt: "description for those who cannot see it",
  consent: "consent form",
  demographics: "question about the person",
  disclosure: "sentence for the consent form",
  draws: "random value",
  each: "row",
  fielding: "",
  image: "picture",
  items: "question",
  label: "",
  leadIn: "text above the questions",
  models: "for models",
  nonAnswers: "non-answer",
  options: "answer",
  quality: "quality check",
  refusals: "refusal",
  system: "system prompt",
  validIf: "accepted answers",
  vars: "",
  wording: "prompt words",
};

const spaced = (key: string) => key.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);

/**
 * Such as "Page closing, question rules, answer never". It goes by ids where there are any, since it also tells which
 * row of an earlier sheet an edited text had.
 */
export function placeInWords(definition: Definition, { path, source }: TranslatedText): string {
  const [part, name = ""] = path.map(String);
  if (part === "interface") return `Buttons and messages: ${spaced(name)}`;
  if (part === "title") return "Title of the study";
  if (isBuiltIn(path) && path.length === 3) return `Prompt words: ${spaced(String(path[2]))}`;
  const scale = part === "scales" ? entryOf(definition.scales, name) : undefined;
  if (scale) {
    const at = (scale.labels ?? scale.ends ?? []).findIndex((label) => label.trim() === source);
    return `Scale ${name}, ${at < 0 ? "a label" : `point ${!scale.labels && at > 0 ? scale.max : scale.min + at}`}`;
  }

  const words: string[] = [];
  let value: unknown = definition;
  for (const [depth, step] of path.entries()) {
    value = Object(value)[step];
    const [key, later] = [String(step), path.slice(depth + 1)];
    if (typeof step === "number") {
      const { id } = Object(value);
      const noun = words.pop() ?? "";
      // A page needs no section to be found, and a question no group.
      const isImplied = (noun === "sections" && later.includes("pages")) || (noun === "groups" && later[0] === "items");
      if (!isImplied) words.push(`${noun.replace(/(?<!e)s$|(?<=[^i]e)s$/, "")} ${id ?? step + 1}`);
    } else if (path[depth - 1] === "vars" || path[depth - 2] === "each") words.push(`words that fill in {${key}}`);
    else if (key !== "text" || !["items", "demographics"].includes(String(path[depth - 2])))
      words.push(entryOf(WORDS, key) ?? spaced(key));
  }
  const place = words.filter(Boolean).join(", ");
  return place.charAt(0).toUpperCase() + place.slice(1);
}
