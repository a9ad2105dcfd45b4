import type { Column, ColumnType } from "./table.js";

function ofType<Type extends ColumnType>(type: Type) {
  return <const Id extends string>(id: Id, label: string, digits?: number): Column<NoInfer<Id>, Type> =>
    digits === undefined ? { id, label, type } : { id, label, type, digits };
}

export const text = ofType("text");
export const yesNo = ofType("boolean");
export const integer = ofType("integer");
export const number = ofType("number");
export const coefficient = ofType("coefficient");
export const share = ofType("share");
export const pValue = ofType("p");

export function unprinted<C extends Column>(column: C): C {
  return { ...column, unprinted: true };
}

export function explained<C extends Column>(column: C, note: string): C {
  return { ...column, note };
}

export const OUTCOME = text("outcome", "Outcome");
export const SCORE = text("score", "Score");
export const CONDITION = text("condition", "Condition");
export const ITEM = text("item", "Item");
export const KIND = text("kind", "Respondents");
export const N = integer("n", "n");
export const MEAN = number("mean", "M");
export const SD = number("sd", "SD");
export const DF = integer("df", "df");
export const P = pValue("p", "p");
export const P_HOLM = pValue("p_holm", "p (Holm)");
export const CELLS = integer("cells", "Cells");
export const DIFFERENCE = number("difference", "Difference");
export const SE = unprinted(number("se", "SE"));
export const REASON = text("reason", "Not given, because");

/** Whether a row uses survey weights. */
export const WEIGHTED = yesNo("weighted", "Weighted");

export function unweightedEstimate<Type extends ColumnType>(column: ReturnType<typeof ofType<Type>>) {
  return explained(
    column("unweighted_estimate", "Unweighted"),
    "Unweighted = the estimate without the survey weights.",
  );
}

/** The same, with what the row's estimate would be without them. */
export const WEIGHTING = [WEIGHTED, unweightedEstimate(number)];

export function weightingCells(unweighted: number | null) {
  return { weighted: unweighted !== null, unweighted_estimate: unweighted };
}

export function interval(percent = 95, column: typeof number | typeof coefficient | typeof share = number) {
  return [column("ci_low", `${percent}% CI lower`), column("ci_high", `${percent}% CI upper`)];
}

export const SETUP = [
  text("model", "Model"),
  text("role", "Role"),
  text("variant", "Variant"),
  number("temperature", "Temperature"),
  yesNo("images", "Images"),
  text("asking", "Asking"),
  text("language", "Language"),
];

export type SetupColumn = (typeof SETUP)[number];

export function setupWithout<Id extends SetupColumn["id"]>(id: Id) {
  return SETUP.filter((column): column is Exclude<SetupColumn, { id: Id }> => column.id !== id);
}

export const READABLE = explained(
  share("readable_share", "Readable"),
  "Readable = the share of calls that gave an answer.",
);

export const CAVEAT = explained(
  yesNo("caveat", "Caveat"),
  "Caveat = not run wholly as requested; see the table of setups.",
);

/** Columns that tell a reader how far to trust a model's statistics. */
export const SETUP_QUALITY = [READABLE, CAVEAT];
