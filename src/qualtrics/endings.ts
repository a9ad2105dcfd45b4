import type { Conversion } from "./conversion.js";
import { nameOf } from "./notes.js";
import type { QsfQuestion } from "./survey-file.js";
import { testsAnswers, testsOf, type When } from "./when.js";

/** A way out of the survey: an "end of survey" step, or the skip logic of `question`. */
interface Ending {
  id: string;
  question?: QsfQuestion;
  when: When;
  /** Whether Qualtrics itself marks those who take it as screened out or over quota. */
  isFlagged: boolean;
  progress(): Progress;
}

/** How many questions those who take an ending have had, how many of these were for them alone, and how many they miss. */
export interface Progress {
  behind: number;
  own: number;
  ahead: number;
}

/** A branch that asks this many questions before it ends is a way through the survey, and no way out. */
const OWN_QUESTIONS = 3;
/** Those who leave with at most this share of the questions behind them were turned away, or with it ahead, are done. */
const EARLY = 0.25;

/**
 * Whether those who take an ending are screened out, or have finished. Qualtrics counts them as complete unless they are
 * flagged, but many screeners are not.
 */
export function isScreenOut({ id, question, when, isFlagged, progress }: Ending, conversion: Conversion): boolean {
  if (typeof when === "boolean" || (!isFlagged && !testsAnswers(when))) return false;
  if (isFlagged) return true;
  const { behind, own, ahead } = progress();
  if (ahead === 0) return false;
  const share = behind / (behind + ahead);
  const isOut = share <= EARLY && own === 0;
  const items = new Set(testsOf(when).map(({ item }) => item));
  const tested = [...conversion.survey.questions.values()].filter(({ QuestionID }) =>
    conversion.carried
      .get(QuestionID)
      ?.rows.some(({ columns }) => Object.keys(columns).some((variable) => items.has(variable))),
  );
  const deciding = question ? [question] : tested;
  const about = deciding.map(({ QuestionID }) => QuestionID);
  if (isOut || share >= 1 - EARLY || own >= OWN_QUESTIONS) {
    conversion.notes.changed(
      question ?? { about: "An early end in the survey flow", questions: about },
      isOut
        ? "Some answers end the survey near its start. Here those people count as screened out, and are not analysed. Check that this is what you meant."
        : "Some answers end the survey before its last question. Here those people count as finished, and are analysed. Check that this is what you meant.",
    );
    return isOut;
  }
  const names = deciding.slice(-3).map(nameOf).join(", ");
  return (
    conversion.decisions.ask({
      id: `ending-${id}`,
      about,
      question: `The survey ends early for some answers to ${names}, after ${behind} of ${behind + ahead} questions. Are those people analysed?`,
      options: { finished: "Yes, they have finished", "screened-out": "No, they were screened out" },
      proposal: share <= 0.5 ? "screened-out" : "finished",
      // An import can notice these people only if they are screened out.
      meanwhile: "screened-out",
      holdsImport: {},
    }) === "screened-out"
  );
}
