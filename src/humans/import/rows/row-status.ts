import { ORIGINS, type Origin } from "../../../base/origin.js";
import type { ParticipantStatus } from "../../../store/participants/tables.js";
import { allVersions } from "../../../study/languages/editions.js";
import type { Study } from "../../../study/study.js";
import type { SheetRow } from "../../../tables/sheet.js";
import type { ImportErrors } from "../errors.js";
import { type FileColumn, holdsValue, type Platform } from "../layout.js";
import type { KEEPABLE } from "../map/map-file.js";
import type { ImportPlan } from "../plan.js";
import { codeOf } from "./cell-reader.js";
import { finishReader } from "./finishing.js";

type Kind = (typeof KEEPABLE)[number];
type RowStatus =
  { setAside: Kind | "declined" } | { status: ParticipantStatus; origin: Origin; included: boolean | undefined };

/** Qualtrics's Status, as its number and its label. "IP Address" is an ordinary response. */
const QUALTRICS_STATUSES: [number, string, Kind | null][] = [
  [0, "ip address", null],
  [1, "survey preview", "preview"],
  [2, "survey test", "test"],
  [4, "imported", null],
  [8, "spam", "spam"],
  [9, "survey preview spam", "preview"],
  [12, "imported spam", "spam"],
  [16, "offline", null],
  [17, "offline survey preview", "preview"],
  [32, "ex", null],
  [40, "ex spam", "spam"],
  [48, "ex offline", null],
];

const RESPONSE_TYPES = new Map(
  QUALTRICS_STATUSES.flatMap(([code, label, kind]) => [[String(code), kind] as const, [label, kind] as const]),
);
/** Qualtrics's Q_TerminateFlag. It calls a response finished even if a screener or a full quota ended it. */
const TERMINATIONS = new Map<string, Kind | null>([
  ["complete", null],
  ["screened", "screened"],
  ["quotamet", "screened"],
]);
const VERSION = /^[0-9a-f]{12}$/;
const FLAGS = new Map([
  ...["1", "true", "yes"].map((word) => [word, true] as const),
  ...["0", "false", "no", ""].map((word) => [word, false] as const),
]);
const PARTICIPANT_STATUSES: ParticipantStatus[] = ["complete", "started", "screened_out", "full", "withdrawn"];
const STATUSES = new Map(PARTICIPANT_STATUSES.map((status) => [status as string, status]));
const ORIGIN_NAMES = new Map(ORIGINS.map((origin) => [origin as string, origin]));

/** Returns a reader of a row's status and origin (real, simulated or preview), or of why the row is skipped. */
export function statusReader(study: Study, plan: ImportPlan, errors: ImportErrors): (row: SheetRow) => RowStatus {
  const { layout, map, metadata } = plan;
  const metadataOf = (platform: Platform, ...names: string[]) =>
    names.map((name) => (layout.platform === platform ? metadata(name) : undefined));
  const [type, channel] = metadataOf("Qualtrics", "Status", "DistributionChannel");
  const [status, version, included] = metadataOf("plain", "status", "version", "included");
  const versions = allVersions(study);
  const terminated = metadata("Q_TerminateFlag");
  const isFinished = finishReader(plan, errors);
  const origin = map.importIds ? undefined : metadata("origin");
  const consents = Object.entries(map.consent ?? {}).flatMap(([name, values]) =>
    layout.find(name).map((column) => ({ column, agreeing: new Set(values.map(codeOf)) })),
  );

  return (row) => {
    const cell = (column: FileColumn) => codeOf(row.cells[column.index] ?? "");
    const lookUp = <T>(column: FileColumn | undefined, table: Map<string, T>, expected: string) => {
      if (column && !table.has(cell(column))) errors.inCell(row, column, `is not ${expected}`);
      return column && table.get(cell(column));
    };

    const kinds = new Set([lookUp(type, RESPONSE_TYPES, "a Qualtrics status in English. Export numeric values")]);
    if (channel) kinds.add((["preview", "test"] as const).find((kind) => kind === cell(channel)));
    if (terminated && holdsValue(row, terminated) && cell(terminated) !== "-99")
      kinds.add(lookUp(terminated, TERMINATIONS, "Screened, QuotaMet or Complete"));
    if (!isFinished(row)) kinds.add("unfinished");
    const setAside = [...kinds].find((kind) => kind && !map.keep?.includes(kind));
    if (setAside) return { setAside };
    // A blank is no refusal: a survey may have several consent questions, of which each person gets one.
    if (consents.some(({ column, agreeing }) => holdsValue(row, column) && !agreeing.has(cell(column))))
      return { setAside: "declined" };

    const answered = version && row.cells[version.index]?.trim();
    if (version && answered && VERSION.test(answered) && !versions.includes(answered)) {
      const advice = 'If the wording may count as the same, put "ignore: [version]" in a map';
      errors.inCell(row, version, `is not the study's instrument version, ${study.version}. ${advice}`);
    }
    const stated = lookUp(origin, ORIGIN_NAMES, `an origin (${ORIGINS.join(", ")})`) ?? "real";
    return {
      status: lookUp(status, STATUSES, `a status (${PARTICIPANT_STATUSES.join(", ")})`) ?? "complete",
      // Qualtrics generates the answers of its test responses, so they count as simulated.
      origin: kinds.has("test") ? "simulated" : kinds.has("preview") ? "preview" : stated,
      included: included && holdsValue(row, included) ? lookUp(included, FLAGS, "1, 0, true or false") : undefined,
    };
  };
}
