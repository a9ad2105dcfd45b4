import { labelledBy, leastReal } from "../../analysis/coding/context.js";
import type { Row } from "../../analysis/table.js";
import { groupBy } from "../../base/group-by.js";
import { listCoders } from "../../store/coding/coders.js";
import { listCodings, splitCodes } from "../../store/coding/codings.js";
import { respondentsJudgedBy, verdictsOf } from "../../store/coding/judged-texts.js";
import { allVersions } from "../../study/languages/editions.js";
import {
  CONDITION,
  column,
  type DataFile,
  everyRespondent,
  INCLUDED,
  ITEM,
  KIND,
  PROVENANCE,
  RESPONDENT,
  SAMPLE,
  SETUP,
} from "./data-file.js";
import { languageColumn } from "./language.js";

const CODEBOOK = [
  column("codebook", "The codebook's id"),
  column("codebook_version", "The hash of all that its coders read"),
];

/** The codes that a model or a person gave to one text. */
interface Given {
  item: string;
  codes: string | null;
  passages?: (string | null)[];
  uncoded?: string | null;
  note?: string | null;
  first_codes?: string | null;
}

export const codesFile: DataFile = {
  id: "codes",
  title: "Every code given to an explanation. A text that got no code has one row, with the code empty",
  columns: ({ study }) => [
    ...CODEBOOK,
    column("coder", "A judge's model, a person's name, or settled for the researcher's decision on a disagreement"),
    column("labelled_by", "model or people"),
    RESPONDENT,
    KIND,
    ...SETUP,
    CONDITION,
    ITEM,
    column("code", "The code's id; see code_definitions.csv"),
    column("rank", "1 for the code that a judge found most relevant. People do not rank", "integer"),
    column("passage", "The words of the explanation that the judge cited"),
    column("uncoded", "Why the judge's verdict could not be used. Empty where the coder found that no code applies"),
    column("note", "The person's note on the text"),
    column("revised", "Whether the person changed their codes after someone else had coded the text", "boolean"),
    column("first_codes", "If so, their codes before that, parted by spaces. Agreement rests on these"),
    INCLUDED,
    ...PROVENANCE,
    ...SAMPLE,
    ...languageColumn(study),
  ],
  async *pages(dataset, db) {
    const { id: study, items } = dataset.study;
    const versions = allVersions(dataset.study);
    const places = new Map(items.map(({ id }, place) => [id, place]));
    const withdrew = new Set(dataset.participants.flatMap(({ id, status }) => (status === "withdrawn" ? id : [])));
    const written = new Set<string>();
    for (const coder of await listCoders(db, { study, version: versions })) {
      if (dataset.realOnly && coder.origin !== "real") continue;
      const codebook = dataset.codebooks?.find((one) => one.version === coder.codebook)?.id ?? null;
      const about = {
        codebook,
        codebook_version: coder.codebook,
        coder: coder.name,
        labelled_by: labelledBy(coder),
      };
      const byPerson = groupBy(await listCodings(db, coder.number), ({ respondent }) => respondent);
      const judged = new Set(await respondentsJudgedBy(db, coder.number));
      for (const { cells: writer } of everyRespondent(dataset)) {
        const { respondent } = writer;
        if (withdrew.has(respondent)) continue;
        const given: Given[] = judged.has(respondent)
          ? await verdictsOf(db, coder.number, respondent)
          : (byPerson.get(respondent) ?? []);
        given.sort((left, right) => Number(places.get(left.item)) - Number(places.get(right.item)));
        const shared = { ...writer, ...about, origin: leastReal(writer.origin, coder.origin) };
        const rows: Row[] = [];
        for (const { item, codes, passages = [], uncoded = null, note = null, first_codes = null } of given) {
          // A coder may have coded the same text under two questionnaire versions; write it once.
          const key = JSON.stringify([coder.codebook, coder.settings ?? coder.name, respondent, item]);
          if (versions.length > 1 && written.size === written.add(key).size) continue;
          const text = { item, note, revised: first_codes !== null, first_codes: first_codes || null };
          if (!codes) rows.push({ ...text, uncoded });
          for (const [index, code] of splitCodes(codes ?? "").entries())
            rows.push({
              ...text,
              code,
              rank: coder.kind === "judge" ? index + 1 : null,
              passage: passages[index] ?? null,
            });
        }
        yield { shared, rows };
      }
    }
  },
};

export const codeDefinitionsFile: DataFile = {
  id: "code_definitions",
  title: "The codes of every version of a codebook that was coded with",
  columns: () => [
    ...CODEBOOK,
    column("code", "The code's id"),
    column("label", "Its name"),
    column("group", "The group that it belongs to"),
    column("definition", "What it means"),
    column("include", "When to give it"),
    column("exclude", "When not to"),
    column("note", "What the codebook says of its source and its limits"),
  ],
  pages: ({ codebooks = [] }) =>
    codebooks.map(({ id: codebook, version, note = null, codes }) => ({
      rows: codes.map(({ id, label, definition, group = null, include = null, exclude = null }) => ({
        codebook,
        codebook_version: version,
        code: id,
        label,
        group,
        definition,
        include,
        exclude,
        note,
      })),
    })),
};
