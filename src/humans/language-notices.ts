// What `check` and `serve` say about the languages that a study lists but cannot offer.
import { existsSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { UserError } from "../base/user-error.js";
import { type Translation, translationsOf } from "../study/languages/editions.js";
import { openSheet, sheetName, sheetPath } from "../study/languages/sheet-file.js";
import { entryFor } from "../study/languages/spreadsheet-cells.js";
import { placeInWords } from "../study/languages/text-places.js";
import { fileOf } from "../study/load.js";
import type { Study } from "../study/study.js";

const MOST_SHOWN = 5;

/** Why a language is not offered, each reason with its row in the sheet. */
async function reasons(study: Study, { language, texts, problems }: Translation): Promise<string[]> {
  const [file, name] = [fileOf(study), sheetName(language)];
  const command = `\`twinpanel translate STUDY ${language}\``;
  const sheet = file
    ? await openSheet(file, language).catch((error: unknown) => {
        if (!(error instanceof UserError)) throw error;
      })
    : null;
  if (!sheet && !study.definition.translations?.[language]) return [`It has no sheet. ${command} writes ${name}.`];

  const entries = new Map(sheet?.entries.map((entry) => [entry.source, entry]));
  // Many texts can share a place, as a scale's labels do, but each text with a fault is one problem, in the same order.
  const faulty = texts.filter(({ fault }) => fault);
  const found = problems.map(({ path, message }, index) => {
    const text = faulty[index] ?? texts.find((one) => isDeepStrictEqual(one.path, path));
    const row = text && entryFor(entries, text.source)?.row;
    const place = text ? placeInWords(study.definition, text) : path.join(".");
    return { row, isAbsent: text && !row, line: `${row ? `${name}, row ${row}` : place}: ${message}.` };
  });
  const lines = found.sort((a, b) => (a.row ?? 0) - (b.row ?? 0)).map(({ line }) => line);
  if (lines.length > MOST_SHOWN) lines.splice(MOST_SHOWN, Infinity, `and ${lines.length - MOST_SHOWN} more.`);
  if (found.some(({ isAbsent }) => isAbsent)) lines.push(`${command} brings the sheet up to date.`);
  for (const ending of ["xlsx", "ods"])
    if (file && existsSync(sheetPath(file, language).replace(/csv$/, ending)))
      lines.push(`${language}.${ending} is not read. Save it as ${language}.csv, in the format CSV UTF-8.`);
  return lines;
}

/** A paragraph for each language that is not offered. */
export function languageNotices(study: Study): Promise<string[]> {
  const heldBack = translationsOf(study).filter(({ problems }) => problems.length > 0);
  return Promise.all(
    heldBack.map(async (one) =>
      [`${study.id} is not offered in ${one.language}:`, ...(await reasons(study, one))].join("\n  "),
    ),
  );
}
