// Tells the language of each imported row, and reads its cells in that language.

import { editionAnswered } from "../../study/languages/answered.js";
import { editionsOf, offeredEditions } from "../../study/languages/editions.js";
import { editionMeant } from "../../study/languages/matching.js";
import { tagOfCode } from "../../study/languages/qualtrics-codes.js";
import { LANGUAGE, severalLanguages } from "../../study/languages/variable.js";
import type { Study } from "../../study/study.js";
import { isFilled, type SheetRow } from "../../tables/sheet.js";
import type { ColumnFinder, FileColumn, FileLayout } from "./layout.js";
import type { ImportMap } from "./map/map-file.js";
import { excerpt, listed } from "./map/wording.js";
import { codeOf } from "./rows/cell-reader.js";

export interface LanguageSource {
  column?: FileColumn;
  /** Whether the file or the map tells the language. If not, everyone gets the study file's own. */
  isTold: boolean;
  /** A row's edition, or else what is wrong with its cell in `column`. */
  of(row: SheetRow): Study | string;
}

/** The edition that a tag or one of Qualtrics's codes names, or else why none can be used. */
function editionNamed(study: Study, name: string): Study | string {
  const editions = editionsOf(study);
  const edition = editionMeant(editions, name) ?? editionMeant(editions, tagOfCode(name) ?? "");
  const tags = listed(editions.map(({ definition }) => definition.language));
  if (!edition) return `is not one of the study's languages (${tags})`;
  if (offeredEditions(study).includes(edition)) return edition;
  return `needs the translation into ${edition.definition.language}, which is not ready; twinpanel check says why`;
}

export function languageSource(study: Study, layout: FileLayout, map: ImportMap, finder: ColumnFinder): LanguageSource {
  const written = typeof map.language === "string" ? { column: map.language } : map.language;
  const named = (name: string, ...path: string[]) => {
    const edition = editionNamed(study, name);
    if (typeof edition !== "string") return edition;
    finder.problems.push({ path: ["language", ...path], message: `${excerpt(name)} ${edition}` });
    return study;
  };
  if (written && "always" in written) {
    const edition = named(written.always, "always");
    return { isTold: true, of: () => edition };
  }
  if (!written && severalLanguages(study).length === 0) return { isTold: false, of: () => study };

  const usual = layout.platform === "Qualtrics" ? ["UserLanguage", "Q_Language", LANGUAGE] : [LANGUAGE];
  const column = written ? finder.bind(written.column, ["language"]) : finder.metadata(...usual);
  const cellOf = (row: SheetRow, from: FileColumn) => row.cells[from.index]?.trim() ?? "";
  if (!column) {
    // Each edition has versions of its own, so an export tells the language even without that column.
    const version = layout.platform === "plain" ? finder.metadata("version") : undefined;
    return { isTold: false, of: (row) => (version ? editionAnswered(study, cellOf(row, version)) : study) };
  }
  const known = new Map<string, Study | string>(
    Object.entries(written?.codes ?? {}).map(([code, tag]) => [codeOf(code), named(tag, "codes", code)]),
  );
  return {
    column,
    isTold: true,
    of(row) {
      const cell = cellOf(row, column);
      if (!isFilled(cell)) return "does not say in which language this row was answered";
      const edition = known.get(codeOf(cell)) ?? editionNamed(study, cell);
      known.set(codeOf(cell), edition);
      return edition;
    },
  };
}
