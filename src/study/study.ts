import { versionOf } from "../base/digest.js";
import type { Path } from "../base/problem.js";
import { allConditions, type Condition, type Factor, factorsOf } from "../instrument/factors.js";
import { answerVariables, type Item, resolveItem } from "../instrument/item.js";
import type { Picture } from "../instrument/picture.js";
import type { Questionnaire } from "../instrument/questionnaire.js";
import {
  type ResolveFindings,
  resolveQuestionnaire,
  resolverFor,
  scalesOf,
} from "../instrument/resolving/questionnaire.js";
import { withValidation } from "../instrument/resolving/rule.js";
import { notePictures } from "../instrument/resolving/text-pictures.js";
import { resolveScores, type Score } from "../instrument/score.js";
import { isReversed, type Variable } from "../instrument/variable.js";
import { instrumentVersion } from "../instrument/version.js";
import { type Correction, joinedVersions } from "./corrections.js";
import { Translator } from "./languages/translator.js";
import { withoutMarks, withPicturesDescribed } from "./prose.js";
import type { Definition } from "./schema/definition.js";

/** A study file expanded into one questionnaire per condition. They share item ids, formats and analysis tags. */
export interface Instrument {
  id: string;
  definition: Definition;
  factors: Factor[];
  conditions: Condition[];
  questionnaires: Questionnaire[];
  /** The questionnaire's items, attention and manipulation checks included, as worded in the first condition. */
  items: Item[];
  /** The items' data columns that are analysed. */
  variables: Variable[];
  demographics: Item[];
  demographicVariables: Variable[];
  scores: Score[];
}

export interface Study extends Instrument {
  pictures: ReadonlyMap<string, Picture>;
  /** A hash of the whole definition and its pictures, so any edit changes it. */
  revision: string;
  /** A hash of what respondents read or see. Only answers to the same version are compared. */
  version: string;
  /** `version`, then those that differ only by declared fixes of wording. Answers to all of them are pooled. */
  versions: readonly string[];
  consentVersion: string;
  analysisVersion: string;
}

/** Whether these are the settings of the study in a language other than its file's. */
export const isTranslated = ({ language, languages }: Definition) => language !== (languages?.[0] ?? language);

export function resolveInstrument(
  definition: Definition,
  findings: ResolveFindings,
  translator = isTranslated(definition) ? new Translator(definition.translations?.[definition.language]) : undefined,
): Instrument {
  const translate = translator?.translate;
  const conditions = allConditions(definition);
  const resolvers = conditions.map((condition) => {
    const pictured = new Map<string, Path>();
    const onFilled = (text: string, path: Path) => {
      if (definition.markdown && text.includes("![") && !pictured.has(text)) pictured.set(text, path);
    };
    const resolver = resolverFor(definition, conditions, condition, { ...findings, onFilled, translate });
    const scales = scalesOf(definition, resolver);
    for (const [id, { labels }] of Object.entries(scales)) for (const label of labels) onFilled(label, ["scales", id]);
    return { condition, pictured, resolver, scales };
  });
  const demographics = resolvers.slice(0, 1).flatMap(({ resolver, scales }) =>
    definition.demographics.map((item, index) => {
      const path = ["demographics", index];
      return withValidation(resolveItem(item, scales, resolver, path), item, resolver, path);
    }),
  );
  const questionnaires = resolvers.map(({ condition, resolver, pictured }) => {
    const asked = resolveQuestionnaire(definition, condition, resolver, demographics, findings);
    notePictures(asked, pictured, findings);
    return asked;
  });
  const items = [...(questionnaires[0]?.items.values() ?? [])].map(({ item }) => item);
  const named = (variable: Variable) => withoutMarks({ definition }, variable);
  for (const { variables } of questionnaires)
    for (const [id, variable] of variables) variables.set(id, named(variable));
  const variables = answerVariables(items).map(named);
  const scores = resolveScores(definition.scores, variables, findings.problems);
  const factors = factorsOf(definition);
  return {
    id: definition.id,
    definition,
    factors,
    conditions,
    questionnaires,
    items,
    variables,
    demographics,
    demographicVariables: withPicturesDescribed({ definition }, answerVariables(demographics)),
    scores,
  };
}

/** Applies the current list of declared wording fixes to a stored study, since that list can change at any time. */
export function withCorrections(study: Study, corrections: Correction[] | undefined): Study {
  return {
    ...study,
    definition: { ...study.definition, corrections },
    versions: joinedVersions(study.version, corrections),
  };
}

export function withPictures(instrument: Instrument, pictures: ReadonlyMap<string, Picture>): Study {
  const { definition } = instrument;
  const keys = instrument.variables.map((variable) => [
    variable.id,
    isReversed(variable),
    variable.facets,
    variable.check,
  ]);
  const wording = instrumentVersion(instrument.questionnaires, pictures, definition.markdown);
  // Two languages can have the same wording, as en-GB and en-US may, and their answers must still be told apart.
  const version = isTranslated(definition) ? versionOf([definition.language, wording]) : wording;
  return {
    ...instrument,
    pictures,
    revision: versionOf([definition, [...pictures].map(([file, picture]) => [file, picture.digest])]),
    version,
    versions: joinedVersions(version, definition.corrections),
    consentVersion: versionOf(definition.consent),
    analysisVersion: versionOf({
      keys,
      scores: definition.scores,
      quality: definition.fielding.quality,
      analysis: definition.analysis,
      coding: definition.coding,
      ...(definition.population && { population: definition.population }),
    }),
  };
}
