import { listOf, paragraph } from "../../analysis/prose/prose.js";
import { counted } from "../../base/words/counted.js";
import { valuesOf } from "../../instrument/draws.js";
import { itemRule, withoutQuotes } from "../../instrument/flow.js";
import { profileNames } from "../../instrument/schema/conjoint.js";
import { conjointColumns } from "../../study/attribute-designs.js";
import { longConjoints } from "../../study/long-format.js";
import { withoutMarks } from "../../study/prose.js";
import type { Study } from "../../study/study.js";
import { neverInWords } from "../data/codebook-design.js";

const MOST_NAMED = 8;

/** A methods paragraph on the design: factors, random placeholders, shuffling and branching. */
export function designMethods(study: Study): string {
  const { definition, factors, questionnaires, items } = study;
  const levels = factors.map(
    ({ label, levels }) =>
      `${label} (${listOf(
        levels.map((level) => level.label),
        MOST_NAMED,
      )})`,
  );
  const draws = (questionnaires[0]?.draws ?? [])
    .filter(({ id }) => !conjointColumns(study).has(id))
    .map(({ label, values }) => `${label} (${counted(values.length, "value")})`);
  const pages = questionnaires.flatMap((questionnaire) => [...questionnaire.pages.values()]);
  const conditional = items.filter(({ id }) =>
    questionnaires.some((questionnaire) => withoutQuotes(itemRule(questionnaire, id)) !== true),
  );
  const shuffled = [
    definition.sections.some(({ shuffle }) => shuffle) && "pages",
    pages.some(({ groups }) => groups.some(({ shuffle }) => shuffle)) && "items",
    items.some((item) => "shuffle" in item && item.shuffle) && "options",
  ].flatMap((part) => part || []);
  return paragraph(
    factors.length > 1 &&
      `The conditions cross ${listOf(levels)} in a ${factors.map((factor) => factor.levels.length).join(" × ")} design.`,
    draws.length > 0 &&
      `The study draws ${listOf(draws, MOST_NAMED)} at random for each respondent, crossed with nothing.`,
    ...conjointSentences(study),
    shuffled.length > 0 && `The study puts some ${listOf(shuffled)} in a random order.`,
    conditional.length > 0 &&
      `${counted(conditional.length, "item")} appeared only in some conditions or after certain answers, and an item that was not shown has no value.`,
    pages.some(({ screenOutIf }) => screenOutIf !== undefined) && "Certain answers ended the questionnaire early.",
  );
}

/** How each conjoint's profiles are made and shown, and what is asked about them. */
export function conjointSentences(study: Study): string[] {
  return longConjoints(study).map(({ section, written }) => {
    const { tasks, attributes, choice, rating, never, vignette, shuffleAttributes } = written;
    const profiles = profileNames(written).length;
    const labels = attributes.map(
      ({ id, label = id, values }) => `${withoutMarks(study, label)} (${counted(values.length, "value")})`,
    );
    const isWeighted = attributes.flatMap(valuesOf).some(({ weight = 1 }) => weight !== 1);
    const asked = [choice && "chooses one", rating && (profiles > 1 ? "rates each" : "rates it")].flatMap(
      (part) => part ?? [],
    );
    const order = shuffleAttributes ? "one random order for each respondent" : "a fixed order";
    return paragraph(
      `In section “${section}”, a ${profiles > 1 ? "conjoint experiment" : "factorial survey"}, a respondent gets ${counted(tasks, "task")} with ${counted(profiles, "profile")}, and ${listOf(asked)}.`,
      `The attributes ${listOf(labels)} are drawn afresh for each profile, with ${isWeighted ? "unequal" : "equal"} chances for ${never?.length ? "the allowed combinations" : "their values"}.`,
      !!never?.length && `No profile has ${neverInWords(never)}.`,
      vignette === undefined ? `They are shown in a table, in ${order}.` : "They are shown in a vignette.",
    );
  });
}
