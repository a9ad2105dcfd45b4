import { versionOf } from "./digest.js";
import type { Item } from "./item.js";
import type { Picture } from "./picture.js";
import { type Findings, type Questionnaire, resolveQuestionnaire, resolverFor } from "./questionnaire.js";
import { resolveItem } from "./resolve-item.js";
import type { Definition } from "./schema/definition.js";
import { resolveScores, type Score } from "./score.js";
import { UserError } from "./user-error.js";
import { instrumentVersion } from "./version.js";

/** A definition with its templates resolved. Item ids, formats and facets are the same in every condition. */
export interface Instrument {
  id: string;
  definition: Definition;
  conditions: { id: string; label: string }[];
  questionnaires: Questionnaire[];
  /** The questionnaire's items, checks included, as worded in the first condition. */
  items: Item[];
  demographics: Item[];
  scores: Score[];
}

export interface Study extends Instrument {
  pictures: ReadonlyMap<string, Picture>;
  /** Changes with any edit at all. */
  revision: string;
  /** Changes only with what respondents read or see. Comparisons join on it. */
  version: string;
  consentVersion: string;
  analysisVersion: string;
}

export function resolveInstrument(definition: Definition, findings: Findings): Instrument {
  const questionnaires = definition.conditions.map((_, index) => resolveQuestionnaire(definition, index, findings));
  const items = [...(questionnaires[0]?.items.values() ?? [])].map(({ item }) => item);
  const resolver = resolverFor(definition, 0, findings);
  return {
    id: definition.id,
    definition,
    conditions: definition.conditions.map(({ id, label }) => ({ id, label: label ?? id })),
    questionnaires,
    items,
    demographics: definition.demographics.map((item, index) =>
      resolveItem(item, definition.scales, resolver, ["demographics", index]),
    ),
    scores: resolveScores(definition.scores, items, findings.problems),
  };
}

export function withPictures(instrument: Instrument, pictures: ReadonlyMap<string, Picture>): Study {
  const { definition } = instrument;
  const keys = instrument.items.map((item) => [
    item.id,
    item.type === "likert" && item.reverse,
    item.facets,
    item.check,
  ]);
  return {
    ...instrument,
    pictures,
    revision: versionOf([definition, [...pictures].map(([file, picture]) => [file, picture.digest])]),
    version: instrumentVersion(instrument.questionnaires, pictures),
    consentVersion: versionOf(definition.consent),
    analysisVersion: versionOf({
      keys,
      scores: definition.scores,
      quality: definition.fielding.quality,
      analysis: definition.analysis,
      coding: definition.coding,
    }),
  };
}

export function questionnaire(study: Instrument, condition: string): Questionnaire {
  const found = study.questionnaires.find((candidate) => candidate.condition === condition);
  if (found) return found;
  const known = study.conditions.map(({ id }) => id).join(", ");
  throw new UserError(`Study ${study.id} has no condition "${condition}". Its conditions are ${known}.`);
}
