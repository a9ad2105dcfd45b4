import { groupBy } from "../base/group-by.js";
import { fromHtml } from "./markdown.js";
import type { QsfQuestion } from "./survey-file.js";

/** A line of the conversion report: something that was changed, was left out, or needs checking. */
export interface ConversionNote {
  /** `unsettled`: the item differs from the Qualtrics original, so models are not asked it until it is reviewed. */
  kind: "unsettled" | "changed" | "left out";
  /** The question's export tag and id, or the place in the flow. */
  about: string;
  text: string;
}

const oneLine = (words: string) => words.replace(/[\s\p{Cc}]+/gu, " ").trim();

export const nameOf = ({ DataExportTag = "", QuestionID }: QsfQuestion) =>
  `${oneLine(DataExportTag).slice(0, 60)} (${QuestionID})`.trim();

/** The words of some HTML in quotation marks, shortened to their end, where a question usually stands. */
export function quoted(html: string | undefined, most = 70): string {
  const { plain } = fromHtml(html);
  return `“${plain.length > most ? `…${plain.slice(-most).replace(/^\S*\s/, "")}` : plain}”`;
}

export class ConversionNotes {
  private readonly byText = new Map<string, ConversionNote>();

  readonly unsettled = this.recorder("unsettled");
  readonly changed = this.recorder("changed");
  readonly leftOut = this.recorder("left out");

  /** Makes a function that records a note, without duplicates, and returns its text. */
  private recorder(kind: ConversionNote["kind"]) {
    return (subject: QsfQuestion | string, text: string) => {
      const about = oneLine(typeof subject === "string" ? subject : nameOf(subject)).slice(0, 100);
      const note = { kind, about, text: oneLine(text) };
      this.byText.set(`${note.about} ${note.text}`, note);
      return note.text;
    };
  }

  get all(): ConversionNote[] {
    const notes = [...this.byText.values()];
    return ["unsettled", "changed", "left out"].flatMap((kind) => notes.filter((note) => note.kind === kind));
  }
}

const HEADINGS = {
  unsettled: "To settle. Models are not asked these items until you delete their `unsettled` lines:",
  changed: "Changed:",
  "left out": "Left out:",
};

/** The list for a reader. Questions of which the same is said share a line. */
export function describeNotes(notes: ConversionNote[]): string {
  return Object.entries(HEADINGS)
    .flatMap(([kind, heading]) => {
      const alike = groupBy(
        notes.filter((note) => note.kind === kind),
        ({ text }) => text,
      );
      const lines = [...alike].map(([text, own]) => `- ${own.map(({ about }) => about).join(", ")}: ${text}`);
      return lines.length > 0 ? [[heading, ...lines].join("\n")] : [];
    })
    .join("\n\n");
}
