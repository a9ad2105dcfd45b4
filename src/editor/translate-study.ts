// Writes a translator's sheet into a study's folder, and lists its language in the study file.
import { UserError } from "../base/user-error.js";
import { writeWhole } from "../base/write-whole.js";
import { translationOf } from "../study/languages/editions.js";
import { openSheet, sheetPath } from "../study/languages/sheet-file.js";
import { sheetRows, sheetText } from "../study/languages/sheet-rows.js";
import { BUNDLED, fileOf, findStudyFile, loadStudy, loadStudyText, textOf } from "../study/load.js";
import { languageTag } from "../study/schema/languages.js";
import { StudyDocument } from "./document.js";

/** A tag as it is usually written, as pt-BR for PT_br. It names a file, and most disks tell capitals apart. */
function usualTag(typed: string): string {
  const tag = typed
    .toLowerCase()
    .replaceAll("_", "-")
    .replace(/-[a-z]{2}\b|-[a-z](?=[a-z]{3}\b)/g, (part) => part.toUpperCase());
  if (!languageTag.safeParse(tag).success) throw new UserError(`"${typed}" is not a language tag such as es or pt-BR.`);
  return tag;
}

export async function translateStudy(name: string, typed: string) {
  const [tag, before] = [usualTag(typed), await loadStudy(name)];
  const [file = "", written = ""] = [findStudyFile(name) ?? undefined, textOf(before)];
  if (fileOf(before)?.startsWith(BUNDLED))
    throw new UserError(
      `${before.id} is bundled with Twinpanel. Translate a copy: \`twinpanel init FOLDER --from ${before.id}\` makes one.`,
    );
  const { language: own, languages = [own] } = before.definition;
  const listed = languages.find((one) => one.toLowerCase() === tag.toLowerCase());
  const language = listed ?? tag;
  if (language === own)
    throw new UserError(`${file} is itself in ${own}. If it is not, set "language" in it to the one that it is in.`);

  const document = new StudyDocument(written);
  document.set(["languages"], [...languages, language]);
  const text = listed ? written : document.toString();
  const study = listed ? before : await loadStudyText(text, file);
  const earlier = await openSheet(file, language);
  const rows = sheetRows(translationOf(study, language), earlier?.entries);
  const sheet = sheetPath(file, language);
  await writeWhole(sheet, sheetText(rows, earlier?.delimiter));
  if (!listed) await writeWhole(file, text);
  const translation = translationOf(await loadStudyText(text, file), language);
  return { file, sheet, rows, translation, isAdded: !listed };
}
