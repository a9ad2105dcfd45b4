import type { Column, Row } from "../../analysis/table.js";
import { listPayments } from "../../store/participants/panels.js";
import type { Cohort } from "../../store/participants/reads.js";
import { assignmentsIn, overridesIn, pageTimesIn, partsOf, type Span } from "../../store/samples/participants.js";
import type { Db } from "../../store/tables.js";
import { allVersions } from "../../study/languages/editions.js";
import { CONDITION, column, type DataFile, PARTICIPANT, PROVENANCE } from "./data-file.js";
import { answeredCells, languageColumn } from "./language.js";

/** A data file of the rows that `list` returns, each about a participant. */
function listFile(
  id: string,
  title: string,
  list: (db: Db, cohort: Cohort, span: Span) => Promise<Row[]>,
  columns: Column[],
): DataFile {
  return {
    id,
    title,
    columns: ({ study }) => [PARTICIPANT, ...columns, ...PROVENANCE, ...languageColumn(study)],
    async *pages({ study, origin, participants }, db) {
      const cohort = { study: study.id, version: allVersions(study), origin };
      const versions = new Map<unknown, string | undefined>(participants.map(({ id, version }) => [id, version]));
      const cellsOf = ({ id }: Row) => ({ respondent: id, ...answeredCells(study, versions.get(id)) });
      for await (const span of partsOf(db, cohort)) {
        const rows = await list(db, cohort, span);
        yield { shared: { origin }, rows: rows.map((row) => Object.assign(row, cellsOf(row))) };
      }
    },
  };
}

export const FIELDWORK_FILES = [
  listFile("page_times", "The time that participants spent on each page", pageTimesIn, [
    column("position", "The page's place in this participant's order; the demographics are 0", "integer"),
    column("page", "The page's id"),
    column("seconds", "Since the page before was saved", "number"),
    column("focus_losses", "How often the participant left the window, if the study records that", "integer"),
    column("saved_at", "When the page was saved, in UTC"),
  ]),
  listFile("assignments", "The log of assignment to conditions", assignmentsIn, [
    CONDITION,
    column("stratum", "The group within which assignment was balanced"),
    column("assigned_at", "When, in UTC"),
    column("counts", "The places taken in each condition just before, as JSON"),
  ]),
  listFile("overrides", "The researcher's decisions to include or exclude; the last applies", overridesIn, [
    column("verdict", "include, exclude, or rules, which takes back an earlier decision"),
    column("reason", "The reason given"),
    column("decided_at", "When, in UTC"),
  ]),
];

export const panelIdsFile: DataFile = {
  id: "panel_ids",
  title: "Participants' ids at their recruitment panel. These identify people: do not share this file",
  columns: ({ study }) => [
    PARTICIPANT,
    column("panel", "The panel's id in the study file"),
    column("panel_id", "The panel's id for this person"),
    column("parameters", "The panel's other URL parameters, as JSON"),
    column("code", "The completion code given"),
    column(
      "finished",
      "Whether they saved the last page, even if they then withdrew. Of one ID's visits, true for one at most",
      "boolean",
    ),
    ...PROVENANCE,
    ...languageColumn(study),
  ],
  async *pages({ study, origin, participants }, db) {
    const exported = new Map(participants.map(({ id, version = study.version }) => [id, version]));
    for (const { id, ...link } of await listPayments(db, study.id)) {
      const version = exported.get(id);
      if (version) yield { rows: [{ respondent: id, ...link, origin, ...answeredCells(study, version) }] };
    }
  },
};
