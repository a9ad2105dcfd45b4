// One language's texts beside their translations, a page at a time.
import { digest } from "../../base/digest.js";
import { UserError } from "../../base/user-error.js";
import { counted } from "../../base/words/counted.js";
import { directionOf, listedName } from "../../base/words/languages.js";
import { type Translation, translationOf } from "../../study/languages/editions.js";
import { type SheetEntry, STATUS, sheetRows, type TranslationRow } from "../../study/languages/sheet-rows.js";
import { isBuiltIn } from "../../study/languages/text-places.js";
import { sheetForm } from "../../study/languages/translator.js";
import type { Edit } from "../edit.js";
import type { Review } from "../review.js";
import type { DraftSheets } from "../translations/draft-sheets.js";
import { whyNotOffered } from "../translations/offering.js";
import { box, button, type Field, input, link, note, pick, row, type Widget } from "../widgets/widget.js";
import { firstWords } from "../words.js";
import type { Screen } from "./screen.js";

const PAGE_SIZE = 25;

/** The name of the field that takes a sheet. */
export const SHEET_UPLOAD = "sheet|upload";

/**
 * `shown` is a page's number, or the keys of some rows. A filter is resolved into keys when it is chosen, since a row
 * would otherwise leave the screen at the first word of its translation.
 */
export const translationAddress = (language: string, shown: number | string[] = 1) =>
  `languages:${language}:${Array.isArray(shown) ? `rows:${shown.join("-")}` : shown}`;

const keyOf = ({ source }: SheetEntry) => digest(source).slice(0, 10);
const isOpen = ({ text }: TranslationRow) => Boolean(text?.fault);
const isByModel = ({ status }: TranslationRow) => status === STATUS.shipped;
const writtenIn = (tag: string) => ({ tag, direction: directionOf(tag) });

export function standing(translation: Translation): Widget {
  const { texts, problems } = translation;
  const ready = `${texts.filter(({ fault }) => !fault).length} of ${counted(texts.length, "text")} are ready.`;
  return problems.length === 0
    ? note(`${ready} It is offered when the study is published.`, "plain")
    : note(`${ready} It is not offered: ${whyNotOffered(translation)}.`, "warning");
}

function textCard(entry: TranslationRow, own: string, language: string, sheets: DraftSheets): Widget {
  const { source, translation, where, changed, status, text } = entry;
  const name = `translation|${keyOf(entry)}`;
  const about = `of “${firstWords(source)}”`;
  const save = (typed: string) => {
    const remark = changed || isByModel(entry) || !translation ? undefined : status;
    sheets.set(language, { source, translation: sheetForm(typed), where, status: remark });
  };
  const field: Field = {
    ...{ kind: "area", name, label: "Translation", about, isLabelHidden: true, value: translation, set: save },
    language: writtenIn(language),
    errors: translation && !changed && text?.fault ? [`The text ${text.fault}.`] : undefined,
  };
  const tag = changed ? "Changed" : !translation ? "Missing" : isByModel(entry) ? "Model-translated" : undefined;
  const remark = changed ? status.replace(STATUS.changed, "Check that the translation still fits") : undefined;
  const confirm = button(`${name}|confirm`, "It fits", () => save(translation), {
    about: `: the translation ${about}`,
  });
  return box(
    "card",
    [
      box("head", [note(where), tag && box("tools", [note(tag, tag === "Model-translated" ? "tag" : "flagged")])]),
      box("pair", [{ kind: "note", text: source, style: "source", language: writtenIn(own) }, field]),
      remark && row(note(remark), box("tools", [confirm])),
    ],
    { name },
  );
}

/** Takes the filled rows of an uploaded sheet. An empty cell erases nothing, since the sheet may be an old one. */
function takeSheet(entries: SheetEntry[], rows: TranslationRow[], language: string, sheets: DraftSheets, edit: Edit) {
  const present = new Map(rows.map((one) => [one.source, one]));
  const filled = entries.filter(({ translation }) => translation !== "");
  const differing = filled.filter(({ source, translation, changed }) => {
    const known = present.get(source);
    return known?.translation !== translation || known.changed !== changed;
  });
  const unknown = differing.filter(({ source }) => !present.get(source)?.text);
  const isOwn = ({ source }: SheetEntry) => {
    const text = present.get(source)?.text;
    return text && !isBuiltIn(text.path);
  };
  if (!entries.some(isOwn))
    throw new UserError("This sheet has none of the study's texts. Download the sheet, and fill in that one.");
  const replaced = differing.filter(({ source, translation }) => {
    const known = present.get(source);
    return known?.translation && known.translation !== translation && !known.changed && !isByModel(known);
  });
  if (replaced.length > 0)
    edit.losses.push(
      `The sheet replaces ${counted(replaced.length, "translation")} into ${listedName(language)}, such as “${firstWords(present.get(replaced[0]?.source ?? "")?.translation)}” by “${firstWords(replaced[0]?.translation)}”.`,
    );
  for (const entry of differing) sheets.set(language, entry);
  edit.remarks.push(`Took ${counted(differing.length, "new or changed translation")} from the sheet.`);
  if (unknown.length > 0)
    edit.remarks.push(`The study does not have ${unknown.length} of their sources in those words.`);
}

function finders(rows: TranslationRow[], language: string): Widget {
  const first = (some: TranslationRow[]) => translationAddress(language, some.slice(0, PAGE_SIZE).map(keyOf));
  const open = rows.filter(isOpen);
  const find = button("find", "Find", (edit, sent) => {
    const words = sent("find|words").trim().toLowerCase();
    const found = rows.filter(({ source, translation, where }) =>
      `${source}\n${translation}\n${where}`.toLowerCase().includes(words),
    );
    if (found.length === 0) throw new UserError(`No text has “${words}”.`);
    if (found.length > PAGE_SIZE) edit.remarks.push(`These are the first ${PAGE_SIZE} of ${found.length}.`);
    edit.show = first(found);
  });
  return row(
    input("line", "find|words", "Words to find", { isLabelHidden: true, example: "Words to find" }),
    find,
    open.length > 0 &&
      link(first(open), `Show what is left (${open.length > PAGE_SIZE ? `${PAGE_SIZE} of ` : ""}${open.length})`),
  );
}

function pagePicker(rows: TranslationRow[], language: string, page: number | null): Widget {
  const options = Array.from({ length: Math.ceil(rows.length / PAGE_SIZE) }, (_, index) => {
    const own = rows.slice(index * PAGE_SIZE, (index + 1) * PAGE_SIZE);
    const [open, byModel] = [isOpen, isByModel].map((test) => own.filter(test).length);
    const counts = [open && `${open} left`, byModel && `${byModel} model-translated`].filter(Boolean).join(", ");
    const label = `Texts ${index * PAGE_SIZE + 1} to ${index * PAGE_SIZE + own.length}${counts && ` (${counts})`}`;
    return { value: String(index + 1), label };
  });
  const go = (chosen: string, edit: Edit) => {
    edit.show = translationAddress(language, Number(chosen) || 1);
  };
  return pick("page", "Texts to show", String(page ?? ""), options, go, { isLabelHidden: true });
}

/** Undefined if the draft has no such language, or is too broken for its texts to be listed. */
export function translationScreen(at: string, review: Review | undefined): Screen | undefined {
  const [, language = "", shown, keys = ""] = at.split(":");
  if (!review?.study || !review.sheets.languages.includes(language)) return undefined;
  const { study, sheets, errors } = review;
  const translation = translationOf(study, language);
  const all = sheetRows(translation, sheets.entries(language));
  const rows = all.filter(({ text }) => text);
  const pages = Math.ceil(rows.length / PAGE_SIZE);
  const page = shown === "rows" ? null : Math.min(Math.max(Math.trunc(Number(shown)) || 1, 1), pages);
  const wanted = new Set(keys.split("-").slice(0, PAGE_SIZE));
  const inView = page
    ? rows.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE)
    : rows.filter((one) => wanted.has(keyOf(one)));
  const upload = input("sheet", SHEET_UPLOAD, "Upload a filled sheet", {
    isLabelHidden: true,
    take: (entries, edit) => takeSheet(entries, all, language, sheets, edit),
  });
  const open = rows.filter(isOpen).slice(0, PAGE_SIZE);
  const next = page
    ? page < pages && link(translationAddress(language, page + 1), "Next texts")
    : open.length > 0 && link(translationAddress(language, open.map(keyOf)), "Next texts that are left");
  const { language: own } = study.definition;
  const widgets = [
    standing(translation),
    errors.length > 0 && note("The draft has errors, so some texts may be missing here."),
    row({ kind: "download", file: `translations/${language}.csv`, label: "Download the sheet" }, upload),
    finders(rows, language),
    pagePicker(rows, language, page),
    inView.map((entry) => textCard(entry, own, language, sheets)),
    row(next, link("languages", "All languages")),
  ];
  return {
    title: listedName(language),
    lead: `Translate from ${listedName(own)} here, or in a spreadsheet. Leave what stands in {braces} as it is.`,
    within: "languages",
    widgets: [box("stack", widgets)],
  };
}
