// Finds the survey's consent by what its flow does. Words only tell consent from a screener, or lead to a question.
import { entriesOf, type ListedChoice } from "./choices.js";
import type { Decisions } from "./decisions.js";
import { type LogicLookup, ruleOf, testOf } from "./logic.js";
import { fromHtml } from "./markdown.js";
import { nameOf, quoted } from "./notes.js";
import {
  everyStep,
  isAsking,
  type QsfQuestion,
  type QsfSurvey,
  questionsIn,
  questionsOf,
  readsAsEnglish,
} from "./survey-file.js";
import { skipTest } from "./survey-schema.js";

const PANEL_ID =
  /\b(prolific|m-?turk|mechanical turk|worker|sona|connect|cloudresearch)[^.?]{0,30}\bid\b|PROLIFIC_PID/i;

/** Why a question is no part of the study, although it could be converted. */
export function whyLeftOut(question: QsfQuestion): string | null {
  const { QuestionType: type, QuestionText, DataExportTag = "" } = question;
  if (type === "Timing")
    return "No timer is needed, since every page is timed here. If it made people wait or set a time limit, check that the page has those times.";
  if (type === "Meta")
    return "It recorded people's browser and device, which Twinpanel does not collect. If you need the device, ask for it.";
  if (type === "Captcha")
    return "It was a captcha, which Twinpanel does not have. If you worry about bots, add an attention check.";
  if (type === "TE" && PANEL_ID.test(`${DataExportTag}. ${fromHtml(QuestionText).plain.slice(0, 300)}`))
    return "It asked people to type their panel ID. Add your panel, such as Prolific, under Recruiting, and the ID comes with the link.";
  return null;
}

export interface ConsentQuestions {
  questions: Set<QsfQuestion>;
  /** For each consent question that has choices, the choices that give consent. */
  agreeing: Map<QsfQuestion, ListedChoice[]>;
}

/** Consent is looked for only in the first questions: a later "I agree" is part of the study itself. */
const OPENING_QUESTIONS = 6;
const MOST_CHOICES = 3;
/** The length from which a text may be an information sheet. */
const SHEET_LENGTH = 400;
/** How much of a question's end is taken for the question itself. */
export const CLOSING_LENGTH = 150;

const CONSENTING = /consent|consens|einwillig|einverst|toestemming|samtyck|samtykke|zgod[aęy]|同意|동의|соглас/i;
const TAKING_PART = /particip|partecip|take part|teil(zu)?n[ea]hm|nehme.{0,20}teil|deelnem|deltag/i;
const AGREEING = /^(yes\W+)?I (do )?(not |don['’]t )?(agree|accept)\b.{0,80}$/i;
export const DECLINING = /^(no|non|nein|nee|nej|não)\b|\b(not|don['’]t|disagree|decline|nicht|pas|niet)\b|不|ない|않/i;
/** What information sheets speak of. A story about consent has one of these at most. */
const SHEET_TOPICS = [
  CONSENTING,
  /volunt|volont|freiwillig|vrijwillig/i,
  /withdraw|widerruf|abbrechen|retir/i,
  /\bIRB\b|review board|eth?i[ck]s?[ -]?(comm|komm|board)/i,
  /confiden[tc]ial|vertraulich|anon[yi]m/i,
];

export const consentOptions = (entries: ListedChoice[]) => ({
  ...Object.fromEntries(
    entries.map(({ key, plain }) => [key, `Yes: analyse only those who chose “${plain.slice(0, 60)}”`]),
  ),
  no: "No: it is a question like any other",
});

/** Answers logic for someone who has chosen `key` in `question`, and nothing else. */
function havingChosen(question: string, key: string): LogicLookup {
  return {
    question: () => null,
    field: () => null,
    consented: (id, choice) => (id === question ? choice === key : null),
  };
}

/** Whether the flow lets someone who made this choice answer the survey. */
function letsIn(survey: QsfSurvey, question: QsfQuestion, key: string): boolean {
  const lookup = havingChosen(question.QuestionID, key);
  const elements = [...survey.blocks.values()].flatMap(({ BlockElements }) => BlockElements);
  const skips = elements.flatMap(({ QuestionID, SkipLogic }) => (QuestionID === question.QuestionID ? SkipLogic : []));
  if (skips.some((skip) => skip.SkipToDestination === "ENDOFSURVEY" && testOf(skipTest(skip), lookup) === true))
    return false;
  const { Type, CustomValidation } = question.Validation.Settings;
  if (Type === "CustomValidation" && ruleOf(CustomValidation.Logic, lookup) === false) return false;

  const total = questionsIn(survey, survey.flow).filter(isAsking).length;
  return everyStep(survey.flow).every(({ Type, BranchLogic, Flow }) => {
    const isTaken = Type === "Branch" ? ruleOf(BranchLogic, lookup) : null;
    if (typeof isTaken !== "boolean" || !JSON.stringify(BranchLogic).includes(`/${question.QuestionID}/`)) return true;
    const inside = questionsIn(survey, Flow).filter(isAsking).length;
    const holdsTheRest = inside > 0 && total - inside <= Math.max(1, total / 5);
    return isTaken ? holdsTheRest || !Flow.some((step) => step.Type === "EndSurvey") : !holdsTheRest;
  });
}

export function findConsent(survey: QsfSurvey, decisions: Decisions): ConsentQuestions {
  const consent: ConsentQuestions = { questions: new Set(), agreeing: new Map() };
  let asked = 0;

  function agreeingIn(question: QsfQuestion, blockName: string, before: QsfQuestion[]): ListedChoice[] | null {
    const { entries } = entriesOf(question, "Choices");
    const isSingle = entries.length === 1 || /^S|^DL/.test(question.Selector ?? "");
    if (question.QuestionType !== "MC" || !isSingle || entries.length === 0 || entries.length > MOST_CHOICES)
      return null;
    const own = fromHtml(question.QuestionText).plain;
    const read = [...before.map(({ QuestionText }) => fromHtml(QuestionText).plain), own].join(" ");
    const closing = own.slice(-CLOSING_LENGTH);
    const isCalled =
      CONSENTING.test(question.DataExportTag ?? "") ||
      entries.some(
        ({ plain }) => CONSENTING.test(plain) || AGREEING.test(plain) || (asked === 0 && TAKING_PART.test(plain)),
      ) ||
      (TAKING_PART.test(closing) && (CONSENTING.test(closing) || /\b(agree|willing)\b/i.test(closing)));
    // A block of consent may also ask other things, such as how to be paid.
    const isYesOrNo = entries.length === 1 || entries.some(({ plain }) => DECLINING.test(plain));
    const isNamed = isCalled || (isYesOrNo && (CONSENTING.test(blockName) || (asked === 0 && isSheet(read))));
    const mayBeSheet = read.length >= SHEET_LENGTH && (!readsAsEnglish(survey) || topicsIn(read) > 1);
    const isFirstAfterText = asked === 0 && entries.length === 2 && mayBeSheet;

    const admitted = entries.filter(({ key }) => letsIn(survey, question, key));
    if (entries.length === 1) return isNamed ? entries : null;
    // Where several answers let people go on, the question tells them apart, and so is part of the study.
    if (admitted.length < entries.length)
      return admitted.length === 1 && (isNamed || isFirstAfterText) ? admitted : null;
    if (!isNamed && !isFirstAfterText) return null;

    const likely = entries.find(({ plain }) => !DECLINING.test(plain)) ?? entries[0];
    const decided = decisions.ask<string>({
      id: `consent-${question.QuestionID}`,
      about: [question.QuestionID],
      question: `Does ${nameOf(question)}, ${quoted(question.QuestionText)}, ask for consent? The survey goes on after any answer.`,
      options: consentOptions(entries),
      proposal: isNamed && likely ? likely.key : "no",
      holdsImport: { column: question.QuestionID },
    });
    return decided === "no" ? null : entries.filter(({ key }) => key === decided);
  }

  let seen = 0;
  for (const block of survey.blocks.values()) {
    const { Description = "" } = block;
    const breaks = new Set(
      block.BlockElements.flatMap(
        ({ Type }, index, all) => (Type === "Page Break" && all[index + 1]?.QuestionID) || [],
      ),
    );
    let before: QsfQuestion[] = [];
    for (const question of questionsOf(survey, block).filter((one) => !whyLeftOut(one))) {
      if (seen >= OPENING_QUESTIONS) return consent;
      if (breaks.has(question.QuestionID)) before = [];
      if (question.QuestionType === "DB") {
        const isNamed = CONSENTING.test(`${Description} ${question.DataExportTag}`) && consent.agreeing.size === 0;
        const isForAll = question.DisplayLogic.length === 0;
        if (isForAll && asked === 0 && (isNamed || isSheet(fromHtml(question.QuestionText).plain)))
          consent.questions.add(question);
        if (isForAll) before.push(question);
        continue;
      }
      seen++;
      const agreeing = agreeingIn(question, Description, before);
      if (agreeing) consent.agreeing.set(question, agreeing);
      else asked++;
      for (const part of agreeing ? [...before, question] : []) consent.questions.add(part);
      before = [];
    }
  }
  return consent;
}

const topicsIn = (text: string) => SHEET_TOPICS.filter((topic) => topic.test(text)).length;
const isSheet = (text: string) => text.length >= SHEET_LENGTH && topicsIn(text) > 2;
