import { UserError } from "../base/user-error.js";
import { LABELLED_BLANK } from "../instrument/blanks.js";
import { MAX_YAML_MEGABYTES } from "../study/yaml-file.js";
import { Conversion, type ConversionInput } from "./conversion.js";
import { type Decision, describeDecision } from "./decisions.js";
import { restateRules } from "./final-rules.js";
import { followFlow } from "./flow.js";
import { importMap } from "./import-map.js";
import { fromHtml, PIPE } from "./markdown.js";
import { withEachQuestionOnce } from "./merging.js";
import { type ConversionNote, describeNotes, quoted } from "./notes.js";
import type { WantedPicture } from "./pictures.js";
import type { Lottery } from "./randomisers.js";
import { itemsIn, partsIn, repair, type Written } from "./repair.js";
import { SectionWriter } from "./sections.js";
import { isAsking, type QsfSurvey } from "./survey-file.js";
import { testsOf, type When } from "./when.js";
import { yamlOf } from "./yaml-text.js";

export interface ConvertedSurvey {
  study: string;
  map: string;
  notes: ConversionNote[];
  decisions: Decision[];
  /** The pictures that its texts show, whether or not they were at hand. */
  pictures: WantedPicture[];
  /** How many questions the survey has, not counting texts and timers; how many came over; and of those, unsettled. */
  questions: { live: number; carried: number; unsettled: number };
}

/** A draw with more values than this is taken for a sample of stimuli, whose effects are not reported by default. */
const MOST_ARMS = 8;

export function convertSurvey(
  survey: QsfSurvey,
  fileName: string,
  id: string,
  input: ConversionInput,
): ConvertedSurvey {
  const conversion = new Conversion(survey, input);
  const { notes, lotteries, piping } = conversion;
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
    markdown: true,
    consent: consentText(conversion),
    debriefing: "Thank you for taking part.",
    factors: unlessEmpty(factors),
    draws: unlessEmpty([...quotes, ...piping.numbers, ...drawn.map(drawOf), ...conversion.embedded.cases]),
    scales: unlessEmpty(
      Object.fromEntries([...scales, ...[...writer.conjoints].flatMap((found) => Object.entries(found.scales))]),
    ),
    sections: main?.order ? [main] : main?.sections,
  };
  restateRules(study, writer.placer, conversion);
  const arms = armsAmong(drawn, study);
  const written = new Set(itemsIn(study).map(({ id }) => id));
  // Everyone who is analysed has passed the screeners, so their answers hardly vary.
  for (const { screenOutIf = false } of partsIn(study))
    for (const { item } of testsOf(screenOutIf as When)) written.delete(item);
  const outcomes = writer.outcomes.filter((id) => written.has(id));
  const primary = factors.length + arms.length > 0 && writer.conjoints.size === 0 ? unlessEmpty(outcomes) : undefined;
  if (primary || arms.length > 0) study.analysis = { primary, effects: unlessEmpty(arms) && { draws: arms } };
  if (primary)
    notes.changed(
      "The report",
      "It leads with the questions that follow where the arms differ. Name your own outcomes under analysis.primary.",
    );
  // A task that a script runs may leave only texts, and a study needs an item.
  if (main && itemsIn(study).length + writer.conjoints.size === 0) {
    const unsettled = notes.unsettled(
      "The survey",
      "None of its questions could be carried over, only its texts. Write them.",
    );
    const pages = [
      { id: "questions", groups: [{ items: [{ id: "question", type: "text", text: LABELLED_BLANK, unsettled }] }] },
    ];
    study.sections = [...(study.sections as object[]), { id: "questions_to_write", pages }];
  }
  if (JSON.stringify(study).length > MAX_YAML_MEGABYTES * 1e6) throw tooLarge(fileName);
  if (main && !repair(study, writer.placer.questions, notes) && !input.withoutFactors)
    return convertSurvey(survey, fileName, id, { ...input, withoutFactors: true });

  const items = new Map(itemsIn(study).map((item) => [String(item.id), item]));
  if (items.size + writer.conjoints.size === 0)
    throw new UserError(
      `${fileName}: the survey has no question that can be carried over.\n\n${describeNotes(notes.all)}`.trim(),
    );
  for (const { id, step } of drawn.filter(({ step }) => !step.standsFor?.isDrawn))
    notes.changed(
      `Randomiser ${id} ${step.FlowID ?? ""}`,
      "It is a draw, since it cannot be crossed with the others: its values come by chance, and are not balanced.",
    );
  const questions = accountFor(conversion, writer, items);
  const decisions = conversion.decisions.all;
  const open = decisions.filter(({ answer }) => answer === null).map(describeDecision);
  return {
    study: yamlOf(
      study,
      [
        "Converted from a Qualtrics survey.",
        open.length > 0 && ["To decide:", ...open].join("\n"),
        describeNotes(notes.all),
      ]
        .filter(Boolean)
        .join("\n\n"),
    ),
    map: yamlOf(
      importMap(conversion, writer, new Set(items.keys())),
      "Reads this survey's export from Qualtrics, with codes or with choice text. docs/qualtrics.md explains each part.",
    ),
    ...{ notes: notes.all, decisions, questions, pictures: [...piping.wanted.values()] },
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
      `It is the consent page now${lost.length > 0 ? `, without ${lost.join(" and ")}` : ""}. Read that text again.`,
    );
    return paragraphs.map((paragraph) => paragraph.replace(PIPE, LABELLED_BLANK));
  });
  if (paragraphs.length === 0) notes.changed("Consent", "No consent question was found. Write the consent text.");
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
function accountFor(
  { survey, notes, consent, conjoints, carried, shown }: Conversion,
  { placer }: SectionWriter,
  items: Map<string, Written>,
) {
  const itemsOf = new Map<string, Written[]>();
  for (const [id, item] of items) {
    const questions = placer.shared.get(id)?.map(({ question }) => question) ?? [
      placer.questions.get(id)?.QuestionID ?? "",
    ];
    for (const question of questions) itemsOf.set(question, [...(itemsOf.get(question) ?? []), item]);
  }
  const questions = [...survey.questions.values()].filter(({ partOf }) => !partOf);
  for (const question of questions)
    if (
      carried.has(question.QuestionID) &&
      (!shown.has(question.QuestionID) || shown.get(question.QuestionID) === false)
    )
      notes.leftOut(question, "By the survey's logic, nobody is shown it who consents and comes by the usual link.");
  for (const part of survey.lacking) notes.leftOut(part, "The survey names it, but the file does not hold it.");
  notes.changed(
    "The last page",
    "Its message and any redirect stay in Qualtrics. Write the debriefing, and add your panel (see docs/recruiting.md).",
  );
  if (questions.some(({ Language }) => Language.size > 0))
    notes.leftOut("Translations", "A study has one language. Make a copy for each.");
  for (const part of ["Header", "Footer"] as const) {
    const { plain, lost } = fromHtml(survey.options[part]);
    if (plain || lost.length > 0)
      notes.leftOut(
        `The ${part.toLowerCase()} of every page`,
        `It holds ${[...(plain ? [quoted(survey.options[part], 200)] : []), ...lost].join(" and ")}.`,
      );
  }
  notes.changed("The title", "It heads every page here. Change it if it gives your hypothesis away.");
  if (survey.options.BackButton) notes.changed("The back button", "People cannot go back here.");

  const live = questions.filter(isAsking);
  const kept = live.filter(
    (one) => consent.questions.has(one) || conjoints.has(one.QuestionID) || itemsOf.has(one.QuestionID),
  );
  const unsettled = kept.filter(({ QuestionID }) => itemsOf.get(QuestionID)?.some((item) => item.unsettled));
  return { live: live.length, carried: kept.length, unsettled: unsettled.length };
}
