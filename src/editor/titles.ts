import { parseDocument } from "yaml";
import { UserError } from "../base/user-error.js";
import { lastStep } from "../store/dashboard/drafts.js";
import type { Db } from "../store/tables.js";
import { StudyDocument } from "./document.js";
import { readText } from "./study-files.js";

export function withTitle(text: string, title: string): string {
  const document = new StudyDocument(text);
  document.set(["title"], title);
  return document.toString();
}

export function titleIn(text: string): string | undefined {
  const title = parseDocument(text, { logLevel: "silent" }).get("title");
  return typeof title === "string" && title.trim() !== "" ? title : undefined;
}

/** The title of a study that is not served, or its id if none can be read. */
export async function draftTitle(db: Db, id: string, file?: string): Promise<string> {
  try {
    const text = (await lastStep(db, id))?.text ?? (file && (await readText(file)));
    return (text && titleIn(text)) || id;
  } catch (error) {
    if (error instanceof UserError) return id;
    throw error;
  }
}
