import { UserError } from "../base/user-error.js";
import { LABELLED_BLANK } from "../instrument/blanks.js";
import { MAX_YAML_MEGABYTES } from "../study/yaml-file.js";
import { Conversion, type ConversionInput } from "./conversion.js";
import type { Decision } from "./decisions.js";
import { restateRules } from "./final-rules.js";
import { followFlow } from "./flow.js";
import { importMap } from "./import-map.js";
import { StudyLinks } from "./links.js";
import { fromHtml, PIPE } from "./markdown.js";
import { withEachQuestionOnce } from "./merging.js";
import { type ConversionNote, describeNotes, quoted } from "./notes.js";
import type { WantedPicture } from "./pictures.js";
import type { Lottery } from "./randomisers.js";
import { SHOWN_TO_NOBODY } from "./remarks.js";
import { itemsIn, partsIn, repair, type Written } from "./repair.js";
import { SectionWriter } from "./sections.js";
import { isAsking, type QsfSurvey, questionsIn } from "./survey-file.js";
import { todoList } from "./todo.js";
import { addTranslations } from "./translations.js";
import { testsOf, type When } from "./when.js";
import { yamlOf } from "./yaml-text.js";

export interface ConvertedSurvey {
  study: string;
  map: string;
  /** The text of each further language's sheet, by its tag. */
  sheets: Map<string, string>;
  notes: ConversionNote[];

  decisions: Decision[];
  /** The pictures that its texts show, whether or not they were at hand. */
  pictures: WantedPicture[];
  /** How many questions the survey has, not counting texts and timers; how many came over; and of those, unsettled. */
  questions: { live: number; carried: number; unsettled: number };
}

/** A draw with more values than this is taken for a sample of stimuli, whose effects are not reported by default. */
const MOST_ARMS = 8;

function writeSurvey(conversion: Conversion, id: string) {
  const { survey, lotteries, piping } = conversion;
  const writer = new SectionWriter(conversion);
  const main = writer.list(withEachQuestionOnce(followFlow(conversion), conversion));
  const drawn = lotteries.all.filter(({ kind }) => kind === "draw");
  const factors = lotteries.all
    .filter(({ kind }) => kind === "factor")
    .map(({ id, levels }) => ({
      id,
      levels: levels.map(({ id, label, vars }) => ({ id, label, vars: unlessEmpty(vars) })),
    }));
  const quotes = [...piping.quotes].map(([answer, id]) => ({ id, answer, otherwise: "" }));
  const scales = [...conversion.converter.scales.values()].map(({ id, scale }) => [id, scale]);
  const study: Written = {
    id,
    title: fromHtml(survey.title).plain || id,
    language: /^[a-z]{2,3}/.exec(survey.language?.toLowerCase() ?? "")?.[0] ?? "en",
    languages: undefined,
    markdown: true,
    consent: consentText(conversion),
    debriefing: "Thank you for taking part.",
    factors: unlessEmpty(factors),
    draws: unlessEmpty([...quotes, ...piping.numbers, ...drawn.map(drawOf), ...conversion.embedded.cases]),
    scales: unlessEmpty(
      Object.fromEntries([...scales, ...[...writer.conjoints].flatMap((found) => Object.entries(found.scales))]),
    ),
    sections: main?.order ? [main] : main?.sections,
    fielding: survey.options.BackButton ? { back: true } : undefined,
  };
  restateRules(study, writer.placer, conversion);
  return { study, conversion, writer, factors, drawn };
}

export function convertSurvey(
  survey: QsfSurvey,
  fileName: string,
  id: string,
  input: ConversionInput,
): ConvertedSurvey {
  const { study, conversion, writer, factors, drawn } = writeSurvey(new Conversion(survey, input), id);
  const { notes, piping } = conversion;
  const arms = armsAmong(drawn, study);
  const written = new Set(itemsIn(study).map(({ id }) => id));
  // Everyone who is analysed has passed the screeners, so their answers hardly vary.
  for (const { screenOutIf = false } of partsIn(study))
    for (const { item } of testsOf(screenOutIf as When)) written.delete(item);
  const outcomes = writer.outcomes.filter((id) => written.has(id));
  const primary = factors.length + arms.length > 0 && writer.conjoints.size === 0 ? unlessEmpty(outcomes) : undefined;
  if (primary || arms.length > 0) study.analysis = { primary, effects: unlessEmpty(arms) && { draws: arms } };

  // A task that a script runs may leave only texts, or nothing, and a study needs an item.
  const isEmpty = questionsIn(survey, survey.flow).length === 0;
  if (!isEmpty && itemsIn(study).length + writer.conjoints.size === 0) {
    const item: Written = { id: "question", type: "text", text: LABELLED_BLANK };
    item.unsettled = notes.unsettled(
      { about: "The survey", parts: [item] },
      "None of the survey's questions could be carried over. Write them here.",
    );
    const pages = [{ id: "questions", groups: [{ items: [item] }] }];
    study.sections = [...((study.sections ?? []) as object[]), { id: "questions_to_write", pages }];
  }
  if (JSON.stringify(study).length > MAX_YAML_MEGABYTES * 1e6) throw tooLarge(fileName);
  if (!isEmpty && !repair(study, writer.placer.questions, notes) && !input.withoutFactors)
    return convertSurvey(survey, fileName, id, { ...input, withoutFactors: true });

  const items = new Map(itemsIn(study).map((item) => [String(item.id), item]));
  if (items.size + writer.conjoints.size === 0)
    throw new UserError(
      `${fileName}: the survey has no question that can be carried over.\n\n${describeNotes(notes.all)}`.trim(),
    );
  if (primary && study.analysis)
    notes.changed(
      { about: "The report", parts: primary.map((id) => items.get(id)).filter((item) => item !== undefined) },
      "It takes the ratings, numbers and single choices that follow your manipulation for the main outcomes, which is a guess. Check them, or choose your own, under Analysis.",
      "analysis.primary",
    );
  for (const { id, step } of drawn.filter(({ step }) => !step.standsFor?.isDrawn))
    notes.changed(
      { about: `The randomiser “${id}”`, randomiser: step },
      "Here it picks purely by chance for each person, so its groups may differ in size: it cannot be combined with the others into balanced conditions. Check it under Conditions, where it is called a draw.",
    );
  const sheets = input.withoutTranslations
    ? new Map<string, string>()
    : addTranslations({ study, conversion, writer }, input, (translated) => writeSurvey(translated, id));
  const links = new StudyLinks(study, writer, conversion);
  const questions = accountFor(conversion, links);
  const decisions = conversion.decisions.all;
  const todo = todoList(conversion, links);
  return {
    study: yamlOf({ ...study, todo }, "Converted from a Qualtrics survey."),
    map: yamlOf(
      importMap(conversion, writer, new Set(items.keys())),
      "Reads this survey's export from Qualtrics, with codes or with choice text. docs/qualtrics.md explains each part.",
    ),
    ...{ notes: notes.all, sheets, decisions, questions, pictures: [...piping.wanted.values()] },
  };
}

function tooLarge(fileName: string) {
  return new UserError(
    `${fileName}: its texts and logic pass the limit of ${MAX_YAML_MEGABYTES} MB for a study file. Convert a copy with fewer blocks.`,
  );
}

/** Turns an empty collection into undefined, which leaves its key out of the YAML. */
function unlessEmpty<T extends object>(collection: T): T | undefined {
  return Object.keys(collection).length > 0 ? collection : undefined;
}

function drawOf({ id, levels }: Lottery): object {
  const least = Math.min(...levels.map(({ chance }) => chance));
  const weight = (chance: number) => (chance === least ? undefined : Number((chance / least).toPrecision(12)));
  return {
    id,
    values: levels.map((level) => ({ id: level.id, weight: weight(level.chance), vars: unlessEmpty(level.vars) })),
  };
}

function consentText({ consent, notes }: Conversion): string {
  const paragraphs = [...consent.questions].flatMap((question) => {
    const { paragraphs, lost } = fromHtml(question.QuestionText);
    notes.changed(
      question,
      `It is the consent page now${lost.length > 0 ? `, without ${lost.join(" and ")}` : ""}. That page has its own buttons to agree and to decline. Read the consent text, and check that it still fits.`,
    );
    return paragraphs.map((paragraph) => paragraph.replace(PIPE, LABELLED_BLANK));
  });
  if (paragraphs.length === 0)
    notes.changed(
      { about: "The consent page", setting: "consent" },
      "No consent question was found. Write the consent text.",
    );
  return paragraphs.join("\n\n") || "[Write the consent text here.]";
}

/** The draws that decide what people are shown or read, as a factor does. */
function armsAmong(drawn: Lottery[], study: Written): string[] {
  const tested = new Set(
    partsIn(study).flatMap(({ showIf }) => testsOf((showIf ?? true) as When).map(({ draw }) => draw)),
  );
  return drawn
    .filter(
      ({ id, levels, step }) =>
        levels.length <= MOST_ARMS &&
        !step.standsFor?.isDrawn &&
        (tested.has(id) || unlessEmpty(levels[0]?.vars ?? {})),
    )
    .map(({ id }) => id);
}

/** Lists whatever has not reached the study and has no note yet, and counts the questions. */
function accountFor({ survey, notes, consent, conjoints, carried, shown }: Conversion, links: StudyLinks) {
  const questions = [...survey.questions.values()].filter(({ partOf }) => !partOf);
  for (const question of questions)
    if (
      carried.has(question.QuestionID) &&
      (!shown.has(question.QuestionID) || shown.get(question.QuestionID) === false)
    )
      notes.leftOut(question, SHOWN_TO_NOBODY);
  for (const part of survey.lacking)
    notes.leftOut(
      part,
      "The survey names it, but its file does not hold it. It may have been deleted, or be in a Qualtrics library. If people saw it, add it.",
    );
  notes.changed(
    { about: "The last page", setting: "debriefing" },
    "Qualtrics's closing message and any redirect are not carried over. Write the debriefing. If you recruit on a panel such as Prolific, add its completion link under Recruiting.",
  );
  for (const part of ["Header", "Footer"] as const) {
    const { plain, lost } = fromHtml(survey.options[part]);
    if (plain || lost.length > 0)
      notes.leftOut(
        `The ${part.toLowerCase()} of every page`,
        `It held ${[...(plain ? [quoted(survey.options[part]?.replace(PIPE, "…"), 200)] : []), ...lost].join(" and ")}. Pages have no ${part.toLowerCase()} here. Check whether people need it.`,
      );
  }
  notes.changed(
    { about: "The title", setting: "title" },
    "Participants see the study's title at the top of every page. Change it if it gives your hypothesis away.",
  );

  const live = questions.filter(isAsking);
  const kept = live.filter(
    (one) => consent.questions.has(one) || conjoints.has(one.QuestionID) || links.itemsOf(one.QuestionID).length > 0,
  );
  const unsettled = kept.filter(({ QuestionID }) => links.itemsOf(QuestionID).some((item) => item.unsettled));
  return { live: live.length, carried: kept.length, unsettled: unsettled.length };
}
