/** Reads the columns of a persona as answers to the study's demographic questions. */
import { readNumber } from "../base/written-number.js";
import { categoriesOf, isNumeric, type Value, type Variable } from "../instrument/variable.js";
import type { Member } from "./population.js";
import type { Instrument } from "./study.js";

type Columns = Readonly<Record<string, Value>>;

const plain = (value: unknown) => String(value).normalize("NFC").trim().toLowerCase();

/** A persona file may name an option by its id or its label. */
export function optionNamed<Option extends { id: string; label: string }>(options: Option[], value: string) {
  return (
    options.find(({ id }) => id === value) ??
    options.find(({ id }) => plain(id) === plain(value)) ??
    options.find(({ label }) => plain(label) === plain(value))
  );
}

function cellNamed(columns: Columns, name: string): Value | undefined {
  if (Object.hasOwn(columns, name)) return columns[name];
  return Object.entries(columns).find(([column]) => plain(column) === plain(name))?.[1];
}

/** The option's id or the number in the column that is named like the question. A person's answers pass unchanged. */
export function traitOf(columns: Columns, variable: Variable): Value | undefined {
  const cell = cellNamed(columns, variable.id);
  if (cell === undefined || plain(cell) === "") return undefined;
  if (typeof cell === "number" && isNumeric(variable)) return cell;
  const options = categoriesOf(variable).map(({ value, label }) => ({ id: String(value), label, value }));
  const option = optionNamed(options, String(cell));
  if (option || !isNumeric(variable)) return option?.value;
  const read = readNumber(String(cell));
  if (read.kind !== "ambiguous") return read.kind === "number" ? Number(read.plain) : undefined;
  // 1,250 can only be above a thousand where answers are whole. Otherwise it is read as English writes numbers.
  const isWhole = variable.measure === "rating" || variable.integer;
  return Number(read.plainBy[isWhole && String(cell).includes(".") ? "," : "."]);
}

/** What places a persona in the study's population. */
export function memberOf({ demographicVariables, definition }: Instrument, columns: Columns): Member {
  const demographics = demographicVariables.flatMap((variable): [string, Value][] => {
    const value = traitOf(columns, variable);
    return value === undefined ? [] : [[variable.id, value]];
  });
  const language = definition.languages?.find((tag) => plain(tag) === plain(cellNamed(columns, "language")));
  return { demographics: Object.fromEntries(demographics), language };
}
