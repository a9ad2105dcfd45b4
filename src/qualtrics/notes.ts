import type { Question } from "./survey-file.js";

/** One thing that did not come over as it was. */
export interface Note {
  /** `unsettled`: respondents would see something else, so models are not asked until the researcher has looked. */
  kind: "unsettled" | "changed" | "left out";
  /** The question's export tag and id, or the place in the flow. */
  about: string;
  /** What happened, and what to do. */
  text: string;
}

export class Notes {
  private readonly byText = new Map<string, Note>();

  /** Returns the text, to be kept with the items that it concerns. */
  add(kind: Note["kind"], subject: Question | string, text: string): string {
    const about = typeof subject === "string" ? subject : `${subject.DataExportTag ?? ""} (${subject.QuestionID})`;
    const line = (words: string) => words.replace(/[\s\p{Cc}]+/gu, " ").trim();
    const note = { kind, about: line(about).slice(0, 100), text: line(text) };
    this.byText.set(`${note.about} ${note.text}`, note);
    return note.text;
  }

  get all(): Note[] {
    const notes = [...this.byText.values()];
    return ["unsettled", "changed", "left out"].flatMap((kind) => notes.filter((note) => note.kind === kind));
  }
}

const HEADINGS = {
  unsettled: "To settle. Models are not asked these items until you delete their `unsettled` lines:",
  changed: "Changed:",
  "left out": "Left out:",
};

export function describeNotes(notes: Note[]): string {
  return Object.entries(HEADINGS)
    .flatMap(([kind, heading]) => {
      const lines = notes.filter((note) => note.kind === kind).map(({ about, text }) => `- ${about}: ${text}`);
      return lines.length > 0 ? [[heading, ...lines].join("\n")] : [];
    })
    .join("\n\n");
}
