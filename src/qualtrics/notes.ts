import { groupBy } from "../base/group-by.js";
import { fromHtml, PIPE } from "./markdown.js";
import type { FlowStep, QsfBlock, QsfQuestion } from "./survey-file.js";

/** What a note is about, if not one question. The rest of its keys say where the to-do list links it. */
export interface Topic {
  about: string;
  /** The top-level setting of the study that it is about, such as `consent`. */
  setting?: string;
  /** Qualtrics's ids of questions, which lead to their items. */
  questions?: string[];
  /** Qualtrics's ids of questions, which lead to their pages. */
  pagesOf?: string[];
  /** Items, groups, pages or sections of the study. */
  parts?: object[];
  /** A randomiser, which leads to whatever depends on it. */
  randomiser?: FlowStep;
}

export type Subject = QsfQuestion | Topic;

export const isQuestion = (subject: Subject): subject is QsfQuestion => "QuestionID" in subject;

/** Something that was changed, was left out, or needs checking. */
export interface ConversionNote {
  /** `unsettled`: the item differs from the Qualtrics original, so models are not asked it until it is reviewed. */
  kind: "unsettled" | "changed" | "left out";
  /** The question's export tag and id, or the topic. */
  about: string;
  /** What differs and what to do, for someone who uses the editor and has never seen a study file. */
  text: string;
  /** What only someone who edits the file can use. The terminal prints it. */
  detail?: string;
}

const oneLine = (words: string) => words.replace(/[\s\p{Cc}]+/gu, " ").trim();

export const tagOf = ({ DataExportTag = "" }: QsfQuestion) => oneLine(DataExportTag).slice(0, 60);

export const nameOf = (question: QsfQuestion) => `${tagOf(question)} (${question.QuestionID})`.trim();

/** The words of some HTML in quotation marks, shortened to their end, where a question usually stands. */
export function quoted(html: string | undefined, most = 70): string {
  const { plain } = fromHtml(html);
  return `“${plain.length > most ? `…${plain.slice(-most).replace(/^\S*\s/, "")}` : plain}”`;
}

const FIRST_WORDS = 45;

/** A name with the first words of a plain text, by which a researcher knows it. */
export function withFirstWords(name: string, text: string): string {
  const words = oneLine(text.replace(PIPE, "…").replace(/\{\w+\}/g, "…"));
  const cut = words.length > FIRST_WORDS ? `${words.slice(0, FIRST_WORDS).replace(/\s\S*$/, "")}…` : words;
  return cut ? `${name} “${cut.toWellFormed()}”` : name;
}

export const titleOf = (question: QsfQuestion, name = tagOf(question) || question.QuestionID) =>
  withFirstWords(name, fromHtml(question.QuestionText).plain);

export const blockName = (block: QsfBlock | undefined) => `block “${oneLine(block?.Description ?? "").slice(0, 60)}”`;

export const questionIdsOf = (block: QsfBlock | undefined) =>
  block?.BlockElements.flatMap(({ QuestionID }) => QuestionID ?? []) ?? [];

export const blockTopic = (block: QsfBlock | undefined): Topic => ({
  about: `The ${blockName(block)}`,
  pagesOf: questionIdsOf(block),
});

export class ConversionNotes {
  private readonly byText = new Map<string, { note: ConversionNote; subjects: Set<Subject> }>();

  readonly unsettled = this.recorder("unsettled");
  readonly changed = this.recorder("changed");
  readonly leftOut = this.recorder("left out");

  /** Makes a function that records a note, without duplicates, and returns its text. */
  private recorder(kind: ConversionNote["kind"]) {
    return (given: Subject | string, text: string, detail?: string) => {
      const subject = typeof given === "string" ? { about: given } : given;
      const about = oneLine(isQuestion(subject) ? nameOf(subject) : subject.about);
      const note = { kind, about, text: oneLine(text), ...(detail && { detail }) };
      const key = `${note.about} ${note.text}`;
      // Two blocks may have one name, and each needs its link.
      this.byText.set(key, { note, subjects: (this.byText.get(key)?.subjects ?? new Set<Subject>()).add(subject) });
      return note.text;
    };
  }

  get withSubjects() {
    const recorded = [...this.byText.values()];
    return ["unsettled", "changed", "left out"].flatMap((kind) => recorded.filter(({ note }) => note.kind === kind));
  }

  get all(): ConversionNote[] {
    return this.withSubjects.map(({ note }) => note);
  }
}

const HEADINGS = {
  unsettled: "To settle. Models are not asked these items until you delete their `unsettled` lines:",
  changed: "Changed:",
  "left out": "Left out:",
};

/** The list for the terminal. Questions of which the same is said share a line. */
export function describeNotes(notes: ConversionNote[]): string {
  return Object.entries(HEADINGS)
    .flatMap(([kind, heading]) => {
      const alike = groupBy(
        notes.filter((note) => note.kind === kind),
        inFull,
      );
      const lines = [...alike].map(([text, own]) => `- ${own.map(({ about }) => about).join(", ")}: ${text}`);
      return lines.length > 0 ? [[heading, ...lines].join("\n")] : [];
    })
    .join("\n\n");
}

export const inFull = ({ text, detail }: ConversionNote) => (detail ? `${text} (${detail})` : text);
