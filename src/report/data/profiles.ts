// Conjoint data in the long format, which the command `import` reads back.

import type { Dataset } from "../../analysis/dataset.js";
import type { Column, Row } from "../../analysis/table.js";
import { entryOf } from "../../base/record.js";
import { variablesOf } from "../../instrument/item.js";
import { type LongColumn, longConjoints } from "../../study/long-format.js";
import { withPicturesDescribed } from "../../study/prose.js";
import type { Study } from "../../study/study.js";
import { column, type DataFile, modelRespondents } from "./data-file.js";
import { modelLayout, participantsFile, variableColumn } from "./respondents.js";

const MEANINGS: Record<LongColumn["kind"], (id: string) => string> = {
  attribute: (id) => `The profile's value of ${id}; see codebook_design.csv`,
  choice: () => "1 if this profile was chosen, 0 if not; empty if the task has no answer",
  rating: () => "The profile's rating as given, never reverse-scored",
  non_answer: (id) => `What was chosen instead of an answer to ${id}`,
  explanation: (id) => `The reasons given for ${id}`,
};

/** Replaces each task's columns of a file that has one row for each respondent by a row for each profile. */
function longLayout(study: Study, wide: Column[]) {
  const types = new Map(wide.map(({ id, type }) => [id, type]));
  const conjoints = longConjoints(study).map(({ section, profiles, columns }) => ({
    ...{ section, profiles },
    columns: columns.filter(({ wideId }) => profiles.some((profile) => types.has(wideId(profile)))),
  }));
  const folded = new Set(
    conjoints.flatMap(({ columns, profiles }) => columns.flatMap(({ wideId }) => profiles.map(wideId))),
  );
  const [id, ...repeated] = wide.filter((one) => !folded.has(one.id));
  const varying = conjoints.flatMap(({ columns, profiles: [first] }) =>
    columns.map(({ id, kind, of, wideId }) =>
      column(id, MEANINGS[kind](of), kind === "choice" ? "integer" : first && types.get(wideId(first))),
    ),
  );
  const columns = [
    ...(id ? [id] : []),
    ...(conjoints.length > 1 ? [column("conjoint", "The id of the conjoint's section")] : []),
    column("task", "The task's number, from 1", "integer"),
    column("profile", "The profile's place in its task, from 1", "integer"),
    ...varying,
    ...repeated,
  ];
  const rowsOf = (cells: Row) =>
    conjoints.flatMap(({ section, columns, profiles }) =>
      profiles.flatMap((one): Row[] => {
        const values = columns.map(({ id, kind, wideId }) => {
          const value = cells[wideId(one)] ?? null;
          return [id, kind === "choice" && value !== null ? Number(value === String(one.profile)) : value];
        });
        // An imported respondent may have had fewer tasks.
        if (values.every(([, value]) => value === null)) return [];
        const place = { ...(conjoints.length > 1 && { conjoint: section }), task: one.task, profile: one.profile };
        return [{ ...place, ...Object.fromEntries(values) }];
      }),
    );
  const pageOf = (cells: Row) => ({
    shared: Object.fromEntries(
      [...(id ? [id] : []), ...repeated].map((one) => [one.id, entryOf(cells, one.id) ?? null]),
    ),
    rows: rowsOf(cells),
  });
  return { columns, pageOf };
}

const profilesFile: DataFile = {
  id: "profiles",
  title: "Participants' conjoint tasks, one row for each profile",
  columns: (dataset) => longLayout(dataset.study, participantsFile.columns(dataset)).columns,
  async *pages(dataset, db) {
    const { pageOf } = longLayout(dataset.study, participantsFile.columns(dataset));
    for await (const { rows } of participantsFile.pages(dataset, db)) yield* rows.map(pageOf);
  },
};

function wideModelLayout(dataset: Dataset) {
  const { study } = dataset;
  const { columns, parts } = modelLayout(dataset);
  const variables = [...study.demographics, ...study.items].flatMap(variablesOf);
  // Where names clash, the column that an import needs is kept. model_respondents.csv has the other.
  const taken = new Set([...variables, ...longConjoints(study).flatMap((one) => one.columns)].map(({ id }) => id));
  const wide = [
    column("id", "The id of a twin's participant or of an imported row; otherwise as in the column respondent"),
    ...columns.filter(({ id }) => !taken.has(id)),
    ...variables.map((variable) => variableColumn(variable, withPicturesDescribed(study, variable.text))),
  ];
  return { parts, variables, ...longLayout(study, wide) };
}

const modelProfilesFile: DataFile = {
  id: "model_profiles",
  title: "Models' conjoint tasks, one row for each profile",
  columns: (dataset) => wideModelLayout(dataset).columns,
  *pages(dataset) {
    const { parts, variables, pageOf } = wideModelLayout(dataset);
    for (const { setup, respondent, cells } of modelRespondents(dataset)) {
      const { persona, repeat, answers, pageOrder } = respondent;
      const given = setup.imported ? persona?.id : undefined;
      const id = (repeat === 1 && (persona?.twinOf ?? given)) || respondent.id;
      const row: Row = { ...cells, id, page_order: pageOrder?.join(" ") ?? null };
      if (setup.language) row.sample_language = setup.language;
      for (const part of parts) part.fill(row, respondent);
      for (const [name, value] of Object.entries(persona?.columns ?? {})) row[`persona_${name}`] = value;
      for (const one of variables) row[one.id] = answers.get(one.id) ?? entryOf(persona?.columns, one.id) ?? null;
      yield pageOf(row);
    }
  },
};

export const PROFILE_FILES = [profilesFile, modelProfilesFile];
