import { existsSync } from "node:fs";
import { UserError } from "../../../base/user-error.js";
import { counted } from "../../../base/words/counted.js";
import type { SpecOf } from "../../../jobs/spec.js";
import { findPersonaFile, listPersonaFiles } from "../../../store/dashboard/persona-files.js";
import type { Db } from "../../../store/tables.js";
import type { Study } from "../../../study/study.js";
import { field } from "../forms.js";

/** This file is offered too if it lies in the server's folder. Stored forms name it by `value`. */
const IN_FOLDER = { value: "yes", path: "personas.csv" };

export interface PersonasOffered {
  options: [value: string, label: string][];
  /** The value that the form has chosen, or empty. */
  value: string;
  /** Undefined if none are chosen, or they are gone. */
  chosen: SpecOf<"run">["personas"];
}

/** The personas that a run can be given. A form names stored ones by their digest, so it always means the same file. */
export async function personasOffered(db: Db, study: Study, form: unknown): Promise<PersonasOffered> {
  const [value, isInFolder] = [field(form, "personas"), existsSync(IN_FOLDER.path)];
  const options = (await listPersonaFiles(db, study.id)).map(({ digest, name, size }): [string, string] => [
    digest,
    `${counted(size, "persona")} of ${name}`,
  ]);
  if (isInFolder) options.push([IN_FOLDER.value, `Those of ${IN_FOLDER.path} in the server's folder`]);
  if (value === IN_FOLDER.value) return { options, value, chosen: isInFolder ? IN_FOLDER.path : undefined };
  const file = value === "" ? undefined : await findPersonaFile(db, study.id, value);
  return { options, value, chosen: file && { name: file.name, base64: Buffer.from(file.bytes).toString("base64") } };
}

export function chosenPersonas({ value, chosen }: PersonasOffered) {
  if (value !== "" && !chosen) throw new UserError("The file of personas is no longer there.");
  return chosen;
}
