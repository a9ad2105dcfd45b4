import { entriesOf, type ListedChoice } from "./choices.js";
import { CLOSING_LENGTH, type ConsentQuestions, consentOptions, DECLINING } from "./consent.js";
import type { Decisions } from "./decisions.js";
import { fromHtml } from "./markdown.js";
import { nameOf, quoted } from "./notes.js";
import type { QsfQuestion, QsfSurvey } from "./survey-file.js";

const OWN_DATA =
  /\b(your|my) (\w+ )?(data|answers|responses)\b|\b(ihre|deine|meine) (daten|antworten)|\b(vos|mes) (données|réponses)|\b(sus|mis|tus) (datos|respuestas)/i;
const USING =
  /\b(use[ds]?|includ|exclud|delet|withdr|discard|keep|retain|remov|analy[sz]|verwend|lösch|nutz|utili[sz]|supprim|elimin)/i;
const REFUSING = /delet|withdr|discard|remov|exclud|lösch|supprim|elimin/i;

/** The questions, such as after a debriefing, by which people let their data be used, with the choice that does so. */
export function findLaterConsent(survey: QsfSurvey, { questions }: ConsentQuestions, decisions: Decisions) {
  return [...survey.questions.values()].flatMap((question): [QsfQuestion, ListedChoice[]][] => {
    const { entries } = entriesOf(question, "Choices");
    const isSingle = question.QuestionType === "MC" && /^S|^DL/.test(question.Selector ?? "");
    const id = `consent-${question.QuestionID}`;
    if (!isSingle || entries.length !== 2 || questions.has(question) || decisions.has(id)) return [];
    const asked = fromHtml(question.QuestionText).plain.slice(-CLOSING_LENGTH);
    const parts = [asked, ...entries.map(({ plain }) => plain)];
    if (!parts.some((words) => OWN_DATA.test(words) && USING.test(words))) return [];
    const isTurned = REFUSING.test(asked) && !entries.some(({ plain }) => REFUSING.test(plain));
    const [likely, other] = entries.filter(({ plain }) =>
      entries.some((one) => REFUSING.test(one.plain)) ? !REFUSING.test(plain) : DECLINING.test(plain) === isTurned,
    );
    const isOfThisStudy =
      /\b(we|us|our|this (study|survey|research)|wir|nous)\b/i.test(asked) ||
      parts.slice(1).some((words) => OWN_DATA.test(words));
    const decided = decisions.ask<string>({
      id,
      about: [question.QuestionID],
      question: `Does ${nameOf(question)}, ${quoted(question.QuestionText)}, ask whether you may use people's data?`,
      options: consentOptions(entries),
      proposal: likely && !other && isOfThisStudy ? likely.key : "no",
      holdsImport: { column: question.QuestionID },
    });
    return decided === "no" ? [] : [[question, entries.filter(({ key }) => key === decided)]];
  });
}
