import { createHash } from "node:crypto";
import { describeMargins } from "../analysis/compare/margins.js";
import { includedParticipants } from "../analysis/dataset.js";
import type { Results } from "../analysis/results.js";
import { canonicalJson } from "../base/digest.js";
import { groupBy } from "../base/group-by.js";
import { languageName } from "../base/words/language-name.js";
import { variablesOf } from "../instrument/item.js";
import { READER_VERSION } from "../models/reading/index.js";
import { translationsOf } from "../study/languages/editions.js";
import { countedVisits } from "../study/standing.js";
import type { Export } from "./format.js";
import { SOFTWARE } from "./software.js";

/** The manifest holds no time, path or address, so that the same data give the same one anywhere. */
export function manifestOf(versions: Results[], options: Pick<Export, "panelIds">) {
  return {
    software: { ...SOFTWARE, readerVersion: READER_VERSION },
    dataDigest: dataDigest(versions, options),
    versions: versions.map(({ dataset, notice }) => {
      const { id, version, revision, consentVersion, analysisVersion, definition } = dataset.study;
      const { origin, participants } = dataset;
      return {
        notice,
        study: id,
        version,
        revision,
        consentVersion,
        analysisVersion,
        corrections: dataset.corrections,
        analysis: definition.analysis,
        participants: {
          origin,
          all: countedVisits(participants).length,
          analysed: includedParticipants(dataset).length,
        },
        setups: dataset.setups.map(({ respondents: _, example: __, days: ___, ...setup }) => setup),
      };
    }),
  };
}

const BY_ITEM = /item_distributions$|_by_(item|cell)$/;

/** A hash of the data and software. If two exports have the same, their files may share a folder. */
function dataDigest(versions: Results[], { panelIds }: Pick<Export, "panelIds">): string {
  const hash = createHash("sha256").update(JSON.stringify([SOFTWARE, READER_VERSION, panelIds]));
  for (const { dataset, tables } of versions) {
    const { study, participants, setups } = dataset;
    hash.update(JSON.stringify([study.revision, setups.map(({ respondents: _, ...setup }) => setup)]));
    const ids = study.items.flatMap(variablesOf).map(({ id }) => id);
    for (const { answers, ...about } of [...participants, ...setups.flatMap(({ respondents }) => respondents)])
      hash.update(JSON.stringify([about, [...(about.draws ?? [])], ids.map((id) => answers.get(id))]));
    // Hash the result tables to cover codes and decisions. Skip those by item: they are long and follow from the
    // answers.
    for (const { id, rows } of tables) if (!BY_ITEM.test(id)) for (const row of rows) hash.update(JSON.stringify(row));
  }
  return hash.digest("hex");
}

/** The manifest's main entries, as the report lists them. */
export function settingsOf({ dataset: { study, setups, origin } }: Results): [string, string][] {
  const { seed, resamples } = study.definition.analysis;
  const models = [...groupBy(setups, ({ model }) => model)].map(([model, group]): [string, string] => {
    const variants = new Set(group.map(({ settings }) => canonicalJson(settings).replaceAll(',"', ', "')));
    return [`Settings of ${model}`, [...variants].join("; ")];
  });
  return [
    ["Software", `Twinpanel ${SOFTWARE.version}, reply reader ${READER_VERSION}`],
    ["Study", study.id],
    ["Study file's revision", study.revision],
    ["Instrument version", study.version],
    ...translationsOf(study).map(({ language, edition }): [string, string] => [
      `Instrument version in ${languageName(language)}`,
      edition.version,
    ]),
    ["Consent version", study.consentVersion],
    ["Version of the analysis rules", study.analysisVersion],
    ["Origin of participants", origin],
    ["Resampling", `${resamples} resamples, seed ${seed}`],
    ["Equivalence margin", describeMargins(study)],
    ...models,
  ];
}
