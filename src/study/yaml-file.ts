import { type Document, type ErrorCode, isMap, isNode, isScalar, LineCounter, visit } from "yaml";
import type { z } from "zod";
import { FIRST_MISTAKE_ONLY } from "../base/first-mistake.js";
import { decodeText, readBytes } from "../base/input-file.js";
import type { Path, Problem } from "../base/problem.js";
import { messageOf, UserError } from "../base/user-error.js";
import { counted } from "../base/words/counted.js";
import { resolveNodes } from "./yaml-nodes.js";
import { parseSyntax } from "./yaml-syntax.js";

export const MAX_YAML_MEGABYTES = 2;
const MAX_PROBLEMS_SHOWN = 20;
const MAX_VALUES_CHECKED_WHOLE = 15_000;

const QUOTE_IT = `Put quotes around a text that holds ": " or starts with a sign such as { [ " or *, and inside { } or [ ] around one that holds a comma or a {placeholder}.`;
const LINE_UP = "Settings of one level must start in the same column, and further lines of a text must be indented.";

/** Advice for YAML errors, since the parser's terms (scalars, mappings) mean nothing to a researcher. */
const SYNTAX_ADVICE: Partial<Record<ErrorCode, string>> = {
  UNEXPECTED_TOKEN: QUOTE_IT,
  BAD_SCALAR_START: QUOTE_IT,
  BLOCK_IN_FLOW: QUOTE_IT,
  BLOCK_AS_IMPLICIT_KEY: `Put quotes around a text that holds ": ". ${LINE_UP}`,
  BAD_INDENT: LINE_UP,
  MULTILINE_IMPLICIT_KEY: LINE_UP,
  MULTIPLE_DOCS: "Delete the line of three dashes.",
  TAB_AS_INDENT: "Indent with spaces.",
};

/** Errors at known places of a file. The message names each by its line. */
export class FileErrors extends UserError {
  constructor(
    message: string,
    readonly file: string,
    readonly problems: Problem[],
  ) {
    super(message);
  }
}

export interface YamlFile<T> {
  value: T;
  /** Builds the error for problems found after parsing, with the file and line of each. */
  refuse(problems: Problem[]): UserError;
}

export async function readYaml<T>(path: string, schema: z.ZodType<T>): Promise<T> {
  return (await openYaml(path, schema)).value;
}

export async function openYaml<T>(path: string, schema: z.ZodType<T>): Promise<YamlFile<T>> {
  return parseYaml(await readBytes(path, MAX_YAML_MEGABYTES), path, schema);
}

/** Parses YAML that is already in memory, such as an upload. `path` only names it in messages. */
export function parseYaml<T>(bytes: Uint8Array, path: string, schema: z.ZodType<T>): YamlFile<T> {
  // Some editors store an accent as a separate character. NFC makes text that reads the same hash the same.
  const text = decodeText(bytes, path).replace(/\r\n?/g, "\n").normalize("NFC");
  const lineCounter = new LineCounter();
  const place = (offset: number) => `${path}:${lineCounter.linePos(offset).line || 1}`;

  const syntax = parseSyntax(text, lineCounter);
  if (syntax.outcome === "pastLimit") throw new UserError(`${place(syntax.offset)}: ${syntax.message}.`);
  if (syntax.outcome === "invalid") {
    const advice = text.includes(":\u00A0")
      ? "A colon is followed by a no-break space; type a plain one."
      : (SYNTAX_ADVICE[syntax.code] ?? "");
    throw new UserError(`${place(syntax.offset)}: this is not valid YAML: ${syntax.message}. ${advice}`.trimEnd());
  }
  const { document } = syntax;
  // YAML would quietly shorten `text: She was ranked #1 in her class` to "She was ranked".
  visit(document, {
    Scalar(_key, { type, source, range }) {
      if (type !== "PLAIN" || !range || !source?.includes(" ")) return;
      if (!/^ +#[\p{L}\p{N}]/u.test(text.slice(range[1], range[2]))) return;
      throw new UserError(
        `${place(range[1])}: the text would end at the #, which starts a comment. Put quotes around the text, or a space after the # of a comment.`,
      );
    },
  });
  if (document.contents === null) throw new UserError(`${path}: the file is empty.`);
  const values = resolveNodes(
    document.contents,
    (node, message) => new UserError(`${place(node.range?.[0] ?? 0)}: ${message}`),
  );

  const refuse = (problems: Problem[]) => {
    const distinct = new Map(problems.map(({ path, message }) => [`${name(path)}${message}`, path]));
    const shown = [...distinct]
      .slice(0, MAX_PROBLEMS_SHOWN)
      .map(([sentence, at]) => `${place(offsetOf(document, at))}: ${sentence}`);
    if (distinct.size > shown.length) shown.push(`and ${distinct.size - shown.length} more.`);
    return new FileErrors(shown.join("\n"), path, problems);
  };

  let data: unknown;
  try {
    data = document.toJS();
  } catch (error) {
    throw new UserError(`${path}: ${messageOf(error)}`);
  }
  const checked = checkSettings(data, schema, values > MAX_VALUES_CHECKED_WHOLE ? FIRST_MISTAKE_ONLY : {});
  if ("problems" in checked) throw refuse(checked.problems);
  return { value: checked.value, refuse };
}

/** Checks plain data against a file's schema, with messages in plain words. */
export function checkSettings<T>(
  data: unknown,
  schema: z.ZodType<T>,
  extent = {},
): { value: T } | { problems: Problem[] } {
  const parsed = schema.safeParse(data, { error: plainMessage, reportInput: true, ...extent });
  return parsed.success ? { value: parsed.data } : { problems: parsed.error.issues.flatMap(problemsOf) };
}

function plainMessage(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.input === undefined) return "is missing";
  if (issue.code === "too_small" && issue.origin === "array")
    return `needs at least ${counted(Number(issue.minimum), "entry", "entries")}`;
  if (issue.code === "too_small" && issue.input === "") return "is empty";
  if (issue.code === "too_small" && typeof issue.input === "number")
    return `must be ${issue.inclusive ? "at least" : "above"} ${issue.minimum}`;
  if (issue.code === "too_big" && typeof issue.input === "number") return `must be at most ${issue.maximum}`;
  if (issue.code !== "invalid_type") return undefined;
  if (issue.input === null) return "has no value";
  if (issue.expected === "int") return "must be a whole number";
  if (issue.expected !== "number" || typeof issue.input !== "string") return undefined;
  return Number.isNaN(Number(issue.input)) ? "must be a number, such as 12 or 0.5" : "must be a number, without quotes";
}

function problemsOf(issue: z.core.$ZodIssue): Problem[] {
  if (issue.code === "unrecognized_keys") {
    // In `{ text: Yes, please }` the comma ends the text, and the rest becomes a setting with no value.
    const advice = (key: string) =>
      issue.input?.[key] === null ? ". If it belongs to the text before the comma, put quotes around that text" : "";
    return issue.keys.map((key) => ({
      path: [...issue.path, key],
      message: `is not a known setting here${advice(key)}`,
    }));
  }
  // An entry with an id fits its form but for something inside it, and that is the place to name.
  const fitting =
    issue.code === "invalid_union" ? issue.errors.filter((own) => own.every(({ path }) => path.length > 0)) : [];
  if (fitting.length === 1 && Object.hasOwn(Object(issue.input), "id"))
    return fitting.flat().flatMap((inner) => problemsOf({ ...inner, path: [...issue.path, ...inner.path] }));
  const message = issue.code === "invalid_key" ? (issue.issues[0]?.message ?? issue.message) : issue.message;
  return [{ path: issue.path, message }];
}

function name(path: Path) {
  const steps = path.map((step) => (typeof step === "number" ? `[${step}]` : `.${String(step)}`));
  return path.length > 0 ? `${steps.join("").replace(/^\./, "")}: ` : "";
}

/** The offset of the deepest part of the path that the file holds; a missing value is placed at its parent. */
function offsetOf(document: Document, path: Path) {
  for (let depth = path.length; depth > 0; depth--) {
    const parent = document.getIn(path.slice(0, depth - 1), true);
    const node = isMap(parent)
      ? parent.items.find(({ key }) => isScalar(key) && String(key.value) === path[depth - 1])?.key
      : document.getIn(path.slice(0, depth), true);
    if (isNode(node) && node.range) return node.range[0];
  }
  return 0;
}
