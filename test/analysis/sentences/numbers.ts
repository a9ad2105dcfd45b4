import { setupNamer } from "../../../src/analysis/prose/setup-names.js";
import { valueRange } from "../../../src/instrument/variable.js";
import { rowsIn, type toldIn } from "./told.js";

type Told = ReturnType<typeof toldIn>[number];

const N = String.raw`(?<![\p{L}\d])−?(?:\d+(?:,\d{3})*(?:\.\d+)?|\.\d+)`;
const pattern = (source: string) => new RegExp(source.replaceAll("#", `(${N})`), "gu");
const numberIn = (printed: string) => Number(printed.replace("−", "-").replaceAll(",", ""));

/** Whether `value`, rounded to as many decimals as `printed` has, is that number. */
export function roundsTo(printed: string, value: unknown, scale = 1): boolean {
  if (typeof value !== "number") return false;
  const decimals = printed.split(".")[1]?.length ?? 0;
  return Math.abs(value * scale - numberIn(printed)) <= 0.5 * 10 ** -decimals + 1e-9;
}

const isP = (sign: string, printed: string, p: number) =>
  sign === "=" ? roundsTo(printed, p) : p !== null && (sign === "<" ? p < numberIn(printed) : p > numberIn(printed));

/** Each interval of a row: its two ends, and the values that it may belong to. Where the columns do not say, any. */
function intervalsIn(row: any) {
  return Object.keys(row)
    .filter((key) => key.endsWith("_low"))
    .map((key) => {
      const own = { ci_low: "estimate", gap_ci_low: "gap" }[key];
      const estimates = own in row ? [row[own]] : Object.values(row);
      return { estimates, ends: [row[key], row[key.replace(/low$/, "high")]] };
    });
}

/** A row has the estimate and both ends, in its own unit or in percent, and as it is or with all three signs turned. */
const hasInterval = (row: any, estimate: string, low: string, high: string) =>
  intervalsIn(row).some(({ estimates, ends }) =>
    [1, 100, -1, -100].some(
      (scale) =>
        roundsTo(low, ends[scale > 0 ? 0 : 1], scale) &&
        roundsTo(high, ends[scale > 0 ? 1 : 0], scale) &&
        estimates.some((value) => roundsTo(estimate, value, scale)),
    ),
  );

const F_COLUMNS = [
  ["df1", "df2", "f", "p"],
  ["df", "df_residual", "f", "p"],
  ["df", "df_within", "f_within", "p_within"],
];

/** Statistics that must stand together in one row. */
const IN_ONE_ROW: [RegExp, (row: any, ...parts: string[]) => boolean][] = [
  [
    pattern("design effect was #, so the effective sample size was #"),
    (row, effect, size) => roundsTo(effect, row.design_effect) && roundsTo(size, row.effective_n),
  ],
  [
    pattern(String.raw`F\(#, #\) = #, p ([=<>]) #(?:, η²p ([=<]) #)?`),
    (row, df1, df2, f, sign, p, etaSign, eta) =>
      F_COLUMNS.some(
        (ids) => [df1, df2, f].every((one, place) => roundsTo(one, row[ids[place]])) && isP(sign, p, row[ids[3]]),
      ) &&
      (!eta || isP(etaSign, eta, row.partial_eta_squared)),
  ],
  [
    pattern(String.raw`t\(#\) = #, p ([=<>]) #(?:, d = #)?`),
    (row, df, t, sign, p, d) =>
      roundsTo(df, row.df) && roundsTo(t, row.t) && isP(sign, p, row.p) && (!d || roundsTo(d, Math.abs(row.d))),
  ],
  [
    pattern(String.raw`# \(SD = #\)(?:, 95% CI \[#,\s#\])?`),
    (row, mean, sd, low, high) =>
      roundsTo(mean, row.estimate) && roundsTo(sd, row.sd) && (!low || hasInterval(row, mean, low, high)),
  ],
  [pattern(String.raw`#[%a-z ]*(?:, 9[05]% (?:CI|bounds) | \((?:95% CI )?| )\[#,\s#\]`), hasInterval],
  [
    pattern(String.raw`\bp ([=<>]) #`),
    (row, sign, p) => Object.keys(row).some((key) => /^p(_|$)/.test(key) && isP(sign, p, row[key])),
  ],
];

const distinct = (rows: any[], ...keys: string[]) =>
  new Set(rows.map((row) => keys.map((key) => row[key]).join())).size;
const SETUP = ["model", "role", "variant", "temperature", "images", "asking", "language"];

/** Numbers that count rows or describe the design, each with the values that it may have. */
function countsIn(results: any): [string, (number | string)[]][] {
  const { study, setups } = results.dataset;
  const primary = (id: string) => rowsIn(results, id).filter((row) => row.primary && row.estimate !== null);
  const ofPeople = primary("effects").filter(({ kind }) => kind === "people");
  const judged = [primary("effects"), primary("amce")].map((rows) => rows.filter(({ verdict }) => verdict));
  const ranges = [...study.scores.map(({ range }) => range), ...study.variables.map(valueRange)].filter(Boolean);
  const sizes = [...study.factors, ...(study.definition.analysis.effects?.within ?? [])].map(
    (one) => one.levels.length,
  );
  return [
    ["the # contrasts tested", [ofPeople.filter(({ p }) => p !== null).length]],
    ["Each of # outcomes", [distinct(ofPeople, "outcome")]],
    ["the # conditions", [study.conditions.length]],
    ["the # model setups", judged.map((rows) => distinct(rows, ...SETUP))],
    ["(?:in all|there were) #", [setups.length]],
    ["# language models?", [new Set(setups.map((one) => one.sameModelAs ?? one.model)).size]],
    [String.raw`(?:\(|scale from )# to #(?=\)|[.;,](?!\d)|$)`, ranges.map(({ min, max }) => `${min} ${max}`)],
    ["# = first to # = last", ranges.map(({ min, max }) => `${min} ${max}`)],
    [String.raw`(?:in a|×) #(?= \()`, [...sizes, ...study.definition.sections.map(({ each }) => each?.length)]],
    [
      "(?:all|of the) # scores",
      ["reliability", "model_reliability"].map((id) => distinct(rowsIn(results, id), "score")),
    ],
  ];
}

/** Fixed words, and counts of named things, which `words.ts` checks along with the names. */
const NOT_RESULTS = pattern(
  String.raw`9[05]%(?= (?:CI|interval|bounds))|\(1 = first\)|(?:above|below) 0\b|with \.70 as|at least 10 pairs|from −1,? (?:\(all|for only)|# other|# outcomes compared|for #(?= of the)`,
);

function labelsIn(value: any): string[] {
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) =>
    key === "label" && typeof inner === "string" ? inner : labelsIn(inner),
  );
}

/** The text without the words of the study and the names of the setups, which may hold digits. */
export function withoutLabels(text: string, { dataset: { study, setups } }: any): string {
  const draws = study.questionnaires[0].draws.flatMap(({ id, label, values }) =>
    values.map(({ words }) => `${label} ${words[id]}`),
  );
  const labels = [...labelsIn(study.definition), ...draws, ...setups.map(setupNamer(setups))]
    .filter((label) => /\d/.test(label) && /\p{L}/u.test(label))
    .sort((first, second) => second.length - first.length);
  const unquoted = text.replace(/“[^”]*”/g, "“”");
  return labels.reduce((rest, label) => rest.replaceAll(label, "“”"), unquoted).replace(/temperature\s[\d.]*\d/g, "");
}

/** The one table of another analysis that an analysis's sentences quote, such as the means behind an effect. */
const QUOTED = { effects: "means", conditionTests: "descriptives", protocol: "flow" };

/** The numbers in a paragraph that are in no table of the analysis that wrote it. */
export function strayNumbers({ text, analysis, shown }: Told, results: any): string[] {
  const tables = results.tables.filter((one) => one.analysis === analysis || one.id === QUOTED[analysis]);
  const rows = tables.flatMap((table) => table.rows).filter(({ primary }) => primary !== false);
  // A row of `dimension_anova` holds a second F test, within models.
  for (const row of rows.filter(({ f_within }) => f_within))
    rows.push({ df1: row.df, df2: row.df_within, f: row.f_within, p: row.p_within });
  const strays: string[] = [];
  let rest = withoutLabels(text, results);
  const take = (search: RegExp, holds: (...parts: string[]) => boolean) => {
    rest = rest.replace(search, (whole, ...parts) => {
      if (!holds(...parts.slice(0, -2))) strays.push(whole);
      return " ";
    });
  };

  for (const [search, holds] of IN_ONE_ROW) take(search, (...parts) => rows.some((row) => holds(row, ...parts)));
  rest = rest.replace(NOT_RESULTS, " ");
  for (const [source, allowed] of countsIn(results))
    take(pattern(source), (...parts) => allowed.map(String).includes(parts.map(numberIn).join(" ")));

  const printed = new Set(
    shown.flatMap((table) => table.rows.flat().flatMap((cell) => cell.match(pattern("#")) ?? [])),
  );
  const values = rows.flatMap(Object.values).filter((value) => typeof value === "number");
  take(pattern("#(%| percentage points)?"), (number, percent) => {
    if (printed.has(number)) return true;
    if (!percent && !number.includes(".")) return values.includes(numberIn(number));
    // A share has one decimal or a percent sign. "Lower by" turns the sign of what follows it.
    const scales = percent ? [100] : /\.\d$/.test(number) ? [1, 100] : [1];
    const signs = number.startsWith("−") ? [1] : [1, -1];
    return values.some((value) => scales.some((scale) => signs.some((sign) => roundsTo(number, value, scale * sign))));
  });
  return strays;
}

/** Copies of a paragraph in each of which the last digit of one number is off by 3. */
export function withOneNumberChanged(told: Told, results: any): Told[] {
  const text = withoutLabels(told.text, results);
  const fixed = [...text.matchAll(NOT_RESULTS), ...text.matchAll(/[<>] \.\d+/g)];
  return [...text.matchAll(pattern("#"))]
    .filter(({ index }) => !fixed.some((one) => index >= one.index && index < one.index + one[0].length))
    .map(({ 0: number, index }) => {
      const last = index + number.length - 1;
      return { ...told, text: text.slice(0, last) + ((Number(text[last]) + 3) % 10) + text.slice(last + 1) };
    });
}
