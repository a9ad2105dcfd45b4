import { count } from "../../analysis/prose/numbers.js";
import { questionLabel } from "../../analysis/prose/outcome-names.js";
import { listOf, paragraph, rangeOf, spoken } from "../../analysis/prose/prose.js";
import { groupBy } from "../../base/group-by.js";
import { entryOf } from "../../base/record.js";
import { counted } from "../../base/words/counted.js";
import { percent } from "../../base/words/percent.js";
import { valuesOf } from "../../instrument/draws.js";
import { itemRule, withoutQuotes } from "../../instrument/flow.js";
import { itemsBehind } from "../../instrument/rule.js";
import { profileNames } from "../../instrument/schema/conjoint.js";
import { isReversed } from "../../instrument/variable.js";
import { conjointColumns } from "../../study/attribute-designs.js";
import { longConjoints } from "../../study/long-format.js";
import { withoutMarks } from "../../study/prose.js";
import type { Study } from "../../study/study.js";
import { neverInWords } from "../data/codebook-design.js";
import { fillIn } from "./methods-section.js";

const MOST_NAMED = 8;

/** The paragraphs on the design, the questionnaire and its scores. */
export function designMethods(study: Study): string[] {
  return [
    paragraph(conditionSentence(study), ...conjointSentences(study, "past"), randomisation(study)),
    measures(study),
  ];
}

const labelsOf = (named: { label: string }[]) =>
  listOf(
    named.map(({ label }) => label),
    MOST_NAMED,
  );

function conditionSentence({ conditions, factors }: Study): string | false {
  if (factors.length < 2)
    return conditions.length > 1 && `The study had ${conditions.length} conditions: ${labelsOf(conditions)}.`;
  const crossed = listOf(factors.map(({ label, levels }) => `${spoken(label)} (${labelsOf(levels)})`));
  return `The study's ${conditions.length} conditions crossed ${crossed} in a ${factors.map(({ levels }) => levels.length).join(" × ")} design.`;
}

/** Also a sentence of the plan, which is in the present tense. */
export function goingBackSentence({ definition, questionnaires }: Study, tense: "past" | "present"): string | false {
  if (!definition.fielding.back) return false;
  const [can, apply, are] = tense === "past" ? ["could", "applied", "were"] : ["can", "apply", "are"];
  const timed = questionnaires.some(({ pages }) => [...pages.values()].some(({ maxSeconds }) => maxSeconds));
  const except = timed ? ", though not to or past a page with a time limit" : "";
  return `People ${can} go back to earlier pages of the questionnaire and change their answers${except}. Answers that then no longer ${apply} ${are} dropped.`;
}

function randomisation(study: Study): string {
  const { definition, questionnaires, items } = study;
  const draws = (questionnaires[0]?.draws ?? [])
    .filter(({ id }) => !conjointColumns(study).has(id))
    .map(({ label, values }) => `${spoken(label)} (${counted(values.length, "value")})`);
  const pages = questionnaires.flatMap((questionnaire) => [...questionnaire.pages.values()]);
  const limits = pages.flatMap(({ maxSeconds }) => maxSeconds ?? []);
  const conditional = items.filter(({ id }) =>
    questionnaires.some((questionnaire) => withoutQuotes(itemRule(questionnaire, id)) !== true),
  );
  const deciding = conditional.flatMap(({ id }) =>
    questionnaires.flatMap((questionnaire) => itemsBehind(withoutQuotes(itemRule(questionnaire, id)))),
  );
  const quoted = (ids: string[]) => listOf(new Set(ids.map((id) => `“${questionLabel(study, id)}”`)), MOST_NAMED);
  const shuffled = [
    definition.sections.some(({ shuffle }) => shuffle) && "pages",
    pages.some(({ groups }) => groups.some(({ shuffle }) => shuffle)) && "items",
    items.some((item) => "shuffle" in item && item.shuffle) && "answer options",
  ].flatMap((part) => part || []);
  const sampled = (questionnaires[0]?.sections ?? []).flatMap(({ sample, blocks }) => {
    const balance = listOf(sample?.balanceBy.map(spoken) ?? []);
    return sample
      ? `Each participant got a random ${sample.size} of ${count(blocks.length)} situations${balance && `, balanced by ${balance}`}.`
      : [];
  });
  return paragraph(
    draws.length > 0 &&
      `For each respondent, and independently of their condition, a value was drawn at random and put into the text for ${listOf(draws, MOST_NAMED)}.`,
    ...sampled,
    shuffled.length > 0 && `Some ${listOf(shuffled)} came in a random order.`,
    conditional.length > 0 &&
      `A respondent's ${deciding.length > 0 ? `answer to ${quoted(deciding)}` : "condition, or a value drawn for them,"} decided whether they were asked ${quoted(conditional.map(({ id }) => id))} as well.`,
    pages.some(({ screenOutIf }) => screenOutIf !== undefined) && "Certain answers ended the questionnaire early.",
    limits.length > 0 &&
      `People had a time limit of ${rangeOf(limits, String)} seconds on some pages, after which unanswered items counted as skipped. Models were not timed.`,
    goingBackSentence(study, "past"),
    [...items, ...study.demographics].some(({ validIf }) => validIf !== undefined) &&
      "Some items let people go on only with an answer that met a rule. Models got no second try, and their answers were kept whether or not they met it.",
  );
}

function measures(study: Study): string {
  const { items, scores, demographics } = study;
  const point = (value: number, label?: string) => (label ? `${value} (${label})` : value);
  const ranges = new Set(
    study.variables.flatMap((variable) => {
      if (variable.measure !== "rating") return [];
      const { min, max, labels } = variable.scale;
      return `from ${point(min, labels[0])} to ${point(max, labels.at(-1))}`;
    }),
  );
  const sizes = scores.map(({ label, items }) => `${spoken(label)} (${counted(items.length, "item")})`);
  const isReversing = scores.some((score) => score.items.some(isReversed));
  const least = scores.map(({ minAnswered }) => minAnswered);
  return paragraph(
    `The questionnaire had ${counted(items.length, "item")}${longConjoints(study).length > 0 ? " in all, counting those of the tasks" : ""}${demographics.length > 0 ? `, besides ${counted(demographics.length, "question")} about the participant` : ""}.`,
    ranges.size > 0 && `Ratings ran ${listOf(ranges, MOST_NAMED)}.`,
    scores.length > 0 &&
      `The ${scores.length === 1 ? "score was" : `${scores.length} scores were`} ${listOf(sizes, 2 * MOST_NAMED)}. A score was the mean of its items${isReversing ? ", after reversing those that are worded the other way" : ""}, and was missing if fewer than ${rangeOf(least, percent)} of them were answered.`,
    sources(study),
  );
}

const SOURCES = {
  published: "quoted from earlier work",
  adapted: "adapted from earlier work",
  original: "written for this study",
};

/** Where the wordings come from, as the study file marks them. */
function sources({ questionnaires, definition }: Study): string | false {
  const worded = questionnaires.flatMap((questionnaire) => [...questionnaire.items.values()]);
  const groups = [...groupBy(worded, ({ item }) => item.source)];
  if (groups.every(([source]) => source === "original")) return false;
  const told = (source = "") => entryOf(SOURCES, source) ?? source;
  const parts = groups.map(
    ([source, { length }]) => `${count(length)} ${length === 1 ? "was" : "were"} ${told(source)}`,
  );
  return paragraph(
    groups.length === 1
      ? `All wordings were ${told(groups[0]?.[0])}.`
      : `Of the ${count(worded.length)} item wordings${questionnaires.length > 1 ? " over all conditions" : ""}, ${listOf(parts)}.`,
    definition.references.length > 0 ? "The sources are listed at the end." : fillIn("the sources of the items"),
  );
}

/** How each conjoint's profiles are made and shown, and what is asked about them. A plan has the present tense. */
export function conjointSentences(study: Study, tense: "present" | "past" = "present"): string[] {
  const verb = (present: string, past: string) => (tense === "past" ? past : present);
  const are = verb("are", "were");
  return longConjoints(study).map(({ section, written }, _, { length }) => {
    const { tasks, attributes, choice, rating, never, vignette, shuffleAttributes } = written;
    const profiles = profileNames(written).length;
    const labels = attributes.map(
      ({ id, label = id, values }) => `${withoutMarks(study, label)} (${counted(values.length, "value")})`,
    );
    const isWeighted = attributes.flatMap(valuesOf).some(({ weight = 1 }) => weight !== 1);
    const asked = [
      choice && `${verb("choose", "chose")} one of ${counted(profiles, "profile")}`,
      rating &&
        `${verb("rate", "rated")} ${profiles === 1 ? "one profile" : choice ? "each profile" : counted(profiles, "profile")}`,
    ].flatMap((part) => part ?? []);
    const order = shuffleAttributes ? "one random order for each respondent" : "a fixed order";
    const place = tense === "present" || length > 1 ? `section “${section}”, ` : "";
    return paragraph(
      `In ${place}a ${profiles > 1 ? "conjoint experiment" : "factorial survey"}, each respondent ${verb("gets", "got")} ${counted(tasks, "task")}. In ${tasks > 1 ? "each" : "that"} task, they ${listOf(asked)}.`,
      `The attributes ${listOf(labels)} ${are} drawn afresh for each profile, with ${isWeighted ? "unequal" : "equal"} chances for ${never?.length ? "the allowed combinations" : "their values"}.`,
      !!never?.length &&
        `No profile ${verb("has", "had")} ${neverInWords(tense === "past" ? never.map((rule) => labelled(study, written, rule)) : never)}.`,
      vignette === undefined ? `They ${are} shown in a table, in ${order}.` : `They ${are} shown in a vignette.`,
    );
  });
}

type Conjoint = ReturnType<typeof longConjoints>[number]["written"];

/** A forbidden combination with the words of its attributes and values in place of their ids. */
function labelled(study: Study, { attributes }: Conjoint, rule: Record<string, string | string[]>) {
  return Object.fromEntries(
    Object.entries(rule).map(([name, ids]) => {
      const attribute = attributes.find(({ id }) => id === name);
      const values = attribute ? valuesOf(attribute) : [];
      const textOf = (value: string) => {
        const found = values.find(({ id }) => id === value);
        return found && "text" in found && typeof found.text === "string" ? found.text : value;
      };
      return [
        withoutMarks(study, attribute?.label ?? name),
        [ids].flat().map((id) => `“${withoutMarks(study, textOf(id))}”`),
      ];
    }),
  );
}
