// An *edition* is the study in one of its languages. It is a whole `Study`, with the same ids but a revision and a
// version of its own, so whatever shows pages or builds prompts takes an edition and need not know of languages.
import { versionOf } from "../../base/digest.js";
import { memoized } from "../../base/memoized.js";
import type { Problem } from "../../base/problem.js";
import { UserError } from "../../base/user-error.js";
import type { ResolveFindings } from "../../instrument/resolving/questionnaire.js";
import { crossReferenceProblems } from "../checks/cross-references.js";
import { type Definition, definitionSchema } from "../schema/definition.js";
import { isTranslated, resolveInstrument, type Study, withPictures } from "../study.js";
import { translatedSettings } from "./translated-settings.js";
import { type TranslatedText, Translator } from "./translator.js";

export interface Translation {
  language: string;
  /** A text without a translation stays in the study file's language, so offer this only if nothing is wrong. */
  edition: Study;
  /** Every text that people or models read, each once. */
  texts: TranslatedText[];
  /** Why the language is not offered, each at its place in the study file. Empty if it is. */
  problems: Problem[];
}

export function resolveTranslation(definition: Definition, language: string) {
  const translator = new Translator(definition.translations?.[language]);
  const findings: ResolveFindings = { problems: [], pictures: new Map() };
  const settings = translatedSettings(definition, language, translator.translate);
  return { instrument: resolveInstrument(settings, findings, translator), texts: translator.texts, findings };
}

/** Works out one language, whether or not the study lists it yet. */
export function translationOf(study: Study, language: string): Translation {
  const languages = [...new Set([study.definition.language, ...(study.definition.languages ?? []), language])];
  const { instrument, texts, findings } = resolveTranslation({ ...study.definition, languages }, language);
  const problems: Problem[] = texts.flatMap(({ source, path, fault }) =>
    fault ? { path, message: `“${source.length > 60 ? `${source.slice(0, 60)}…` : source}” ${fault}` } : [],
  );
  if (problems.length === 0) {
    // An edition is stored, and must be readable again.
    const { error } = definitionSchema.safeParse(instrument.definition);
    problems.push(...(error?.issues ?? []).map(({ path, message }) => ({ path: path as Problem["path"], message })));
    problems.push(...findings.problems);
    for (const [name, path] of findings.pictures)
      if (!study.pictures.has(name)) problems.push({ path, message: `the picture ${name} cannot be read` });
  }
  if (problems.length === 0) problems.push(...crossReferenceProblems(instrument));
  const edition = { ...withPictures(instrument, study.pictures), revision: versionOf([study.revision, language]) };
  return { language, edition, texts, problems };
}

/** The study's further languages. An edition in one of them has none itself. */
export const translationsOf = memoized((study: Study): Translation[] =>
  isTranslated(study.definition)
    ? []
    : (study.definition.languages ?? []).slice(1).map((tag) => translationOf(study, tag)),
);

/** Every edition, the study itself first. Use it to read answers, which outlast a fault in their translation. */
export const editionsOf = (study: Study): Study[] => [study, ...translationsOf(study).map(({ edition }) => edition)];

/** The editions in which people and models can be asked, the study itself first. */
export const offeredEditions = memoized((study: Study): Study[] => [
  study,
  ...translationsOf(study).flatMap(({ edition, problems }) => (problems.length === 0 ? edition : [])),
]);

/** The versions whose answers are analysed together, over all languages. */
export const allVersions = (study: Study): string[] => editionsOf(study).flatMap(({ versions }) => versions);

/** The edition in which to ask. Throws if the study lacks that language, or cannot offer it. */
export function editionIn(study: Study, language: string): Study {
  const isWanted = (tag: string) => tag.toLowerCase() === language.toLowerCase();
  const found = offeredEditions(study).find(({ definition }) => isWanted(definition.language));
  if (found) return found;
  const [problem] = translationsOf(study).find((one) => isWanted(one.language))?.problems ?? [];
  if (problem) throw new UserError(`Study ${study.id} is not ready in ${language}: ${problem.message}.`);
  const known = editionsOf(study).map(({ definition }) => definition.language);
  throw new UserError(`Study ${study.id} has no language "${language}". It has ${known.join(", ")}.`);
}

/** The study with only these of its further languages. */
export function withLanguages(study: Study, further: readonly string[]): Study {
  const { definition } = study;
  if (translationsOf(study).every(({ language }) => further.includes(language))) return study;
  const sheets = Object.entries(definition.translations ?? {}).filter(([tag]) => further.includes(tag));
  const kept = { languages: [definition.language, ...further], translations: Object.fromEntries(sheets) };
  return { ...study, definition: { ...definition, ...kept } };
}
