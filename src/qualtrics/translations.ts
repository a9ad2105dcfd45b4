// A survey's translations as sheets. The survey is converted again in each language, and the texts are paired.
import { groupBy } from "../base/group-by.js";
import { UserError } from "../base/user-error.js";
import { counted } from "../base/words/counted.js";
import { listedName } from "../base/words/languages.js";
import { resolveTranslation } from "../study/languages/editions.js";
import { tagOfCode } from "../study/languages/qualtrics-codes.js";
import { type SheetEntry, STATUS, sheetRows, sheetText } from "../study/languages/sheet-rows.js";
import { isBuiltIn } from "../study/languages/text-places.js";
import { sheetForm } from "../study/languages/translator.js";
import { definitionSchema } from "../study/schema/definition.js";
import { MAX_LANGUAGES } from "../study/schema/languages.js";
import { Conversion, type ConversionInput } from "./conversion.js";
import { withFirstWords } from "./notes.js";
import { ownPieces, type Pair, Pairing, piecesIn, type WrittenSurvey } from "./pairing.js";
import { firstFew } from "./summary.js";

type Write = (conversion: Conversion) => WrittenSurvey;

const topic = (about: string) => ({ about, setting: "languages" });

/** By their tags, the codes of the languages that come over. The others are reported. */
function languagesOf({ survey, notes }: Conversion, own: string): Map<string, string> {
  const written = new Set([...survey.questions.values()].flatMap(({ Language }) => [...Language.keys()]));
  const { available } = survey.translations;
  const codes = new Map<string, string>();
  for (const code of written) {
    if (code === survey.language) continue;
    const [tag, about] = [tagOfCode(code), topic(`The language ${code.slice(0, 20)}`)];
    if (available.length > 0 && !available.includes(code))
      notes.leftOut(
        about,
        "Some questions have texts in it, but it was switched off in Qualtrics. If you need it, switch it on there and export the survey again.",
      );
    else if (!tag || tag === own || codes.has(tag) || codes.size + 1 >= MAX_LANGUAGES)
      notes.leftOut(
        about,
        "Its code names no further language that Twinpanel can add. If you need it, add it under Languages and copy its texts from Qualtrics.",
      );
    else codes.set(tag, code);
  }
  return codes;
}

function pairsIn(code: string, main: WrittenSurvey, own: Set<string>, input: ConversionInput, write: Write): Pair[] {
  const { survey, given } = main.conversion.survey.translations.read(code);
  const decided = Object.fromEntries(main.conversion.decisions.all.map(({ id, applied }) => [id, applied]));
  const conversion = new Conversion(survey, { ...input, decided });
  // A text of one paragraph is not cut, so its translation must not be either.
  for (const [id, carried] of conversion.carried)
    if (main.conversion.carried.get(id)?.paragraphs.length === 1)
      carried.paragraphs = [carried.paragraphs.join("\n\n")];
  return new Pairing(main, write(conversion), { given: piecesIn(given), own }).pairs;
}

/** A sheet has one translation for each source. Of several, the commonest is proposed, and marked to be checked. */
function entriesFrom(pairs: Pair[]): (SheetEntry & { others: string[] })[] {
  return [...groupBy(pairs, ([source]) => sheetForm(source))].map(([source, own]) => {
    const [translation = "", ...others] = [...groupBy(own, ([, text]) => sheetForm(text))]
      .sort(([, one], [, other]) => other.length - one.length)
      .map(([text]) => text);
    const status = `${STATUS.changed}. In other places, Qualtrics had: ${others.join(" | ")}`;
    return { source, translation, others, ...(others.length > 0 && { changed: true, status }) };
  });
}

/** Adds the survey's languages to the study, with a note on each, and returns their sheets by language. */
export function addTranslations(main: WrittenSurvey, input: ConversionInput, write: Write): Map<string, string> {
  const { study, conversion } = main;
  const { survey, notes } = conversion;
  const own = tagOfCode(survey.language ?? "") ?? String(study.language);
  const codes = languagesOf(conversion, own);
  const sheets = new Map<string, string>();
  const definition =
    codes.size > 0 && definitionSchema.safeParse(JSON.parse(JSON.stringify({ ...study, language: own }))).data;
  if (codes.size > 0 && !definition)
    notes.leftOut(topic("Translations"), "They cannot be matched to the study while it has errors.");
  if (!definition) return sheets;

  const [languages, pieces] = [[own, ...codes.keys()], ownPieces(main)];
  Object.assign(study, { language: own, languages });
  for (const [language, code] of codes) {
    const about = topic(listedName(language));
    let entries: ReturnType<typeof entriesFrom> = [];
    try {
      entries = entriesFrom(pairsIn(code, main, pieces, input, write));
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      notes.leftOut(about, "Its translations could not be read. Copy them from Qualtrics.", error.message);
    }
    const settings = { ...definition, languages, translations: { [language]: entries } };
    const { instrument, texts } = resolveTranslation(settings, language);
    const rows = sheetRows({ language, edition: instrument, texts }, entries).filter(({ text }) => text);
    sheets.set(language, sheetText(rows));

    const [ofStudy, builtIn] = [false, true].map((wanted) => texts.filter(({ path }) => isBuiltIn(path) === wanted));
    const [missing = 0, words = 0] = [ofStudy, builtIn].map(
      (some) => some?.filter(({ translation }) => !translation).length,
    );
    const total = ofStudy?.length ?? 0;
    notes.changed(
      about,
      `${total - missing} of the study's ${counted(total, "text")} came over with a translation. The others are empty: Qualtrics had none, or it could not be matched to the text as it is here. ${words > 0 ? "Twinpanel's own buttons and prompt words need translating too. " : ""}The language is offered once all are filled in, under Languages.`,
    );
    const used = new Set(texts.map(({ source }) => source));
    const twice = entries.filter(({ source, others }) => others.length > 0 && used.has(source));
    if (twice.length > 0)
      notes.changed(
        about,
        `In Qualtrics, ${counted(twice.length, "text")} had different translations in different places: ${firstFew(
          twice.map(({ source }) => withFirstWords("", source).trim()),
          ", ",
        )}. Here a text has one. Each is marked under Languages, beside its other translations. Choose one, or reword the text in one place so that it can have two.`,
      );
  }
  return sheets;
}
