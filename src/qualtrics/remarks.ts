// Wordings that a conversion's notes share. Questions with the very same note share an entry of the to-do list.
import type { QsfQuestion } from "./survey-file.js";

/** `loss` is one of the things that Markdown cannot show, such as "a video". */
export const lossNote = (loss: string, holder = "it") =>
  `In Qualtrics, ${holder} held ${loss}, which is missing here. Describe in words what people saw, or replace it.`;

export const PREFILLED =
  "In Qualtrics, it came with an answer filled in. Here it starts empty. If that default was part of your design, state it in the text.";

export const REVERSED =
  "In Qualtrics, some people got its answers in reverse order. Here everyone gets one order. Check that your design does not need both.";

export const ADD_RULE = "Add a rule for who is shown it.";

/** The kinds of question that Twinpanel lacks, as Qualtrics's editor calls them. */
const LACKING = new Map([
  ["HeatMap", "a heat map"],
  ["HotSpot", "a hot spot question"],
  ["FileUpload", "a file upload"],
  ["Draw", "a signature"],
  ["DD", "a drill down question"],
  ["PGR", "a pick, group and rank question"],
  ["HL", "a highlight question"],
  ["SS", "a graphic slider"],
  ["GAP", "a gap analysis"],
]);

export function unfitNote({ QuestionType }: QsfQuestion): string {
  const kind = LACKING.get(QuestionType);
  const cause = kind
    ? `It was ${kind}, which Twinpanel does not have.`
    : "Twinpanel has no question of its kind, or it has too few or too many answers.";
  return `${cause} If you need it, ask it with another kind of question.`;
}

export const SHOWN_TO_NOBODY =
  "By the survey's logic, nobody is shown it who consents and comes by the usual link, so it is left out. If someone should see it, add it again.";
