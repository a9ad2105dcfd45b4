import { z } from "zod";
import { recordOf } from "../../../base/record.js";
import { parseYaml, type YamlFile } from "../../../study/yaml-file.js";
import type { InputFile } from "../../../tables/sheet.js";

const text = z.union([z.string(), z.number(), z.boolean()], { error: "must be text or a number" }).transform(String);
const columnPerCondition = recordOf(text);

const condition = z
  .strictObject(
    {
      column: text.optional(),
      codes: recordOf(text).optional(),
      shown: columnPerCondition.optional(),
      blocks: z.literal(true).optional(),
      always: text.optional(),
    },
    { error: (issue) => (issue.code === "invalid_type" ? "must be written as { column: NAME }" : undefined) },
  )
  .refine(({ column, shown, blocks, always }) => [column, shown, blocks, always].filter(Boolean).length === 1, {
    error: "needs exactly one of column, shown, blocks and always",
  })
  .refine(({ column, codes }) => column || !codes, { path: ["codes"], error: "goes only with column" });

export const KEEPABLE = ["preview", "test", "spam", "screened", "unfinished"] as const;

const codes = recordOf(recordOf(text.nullable()));
/** Ways to tell which level of a factor a row got, the most reliable first. Each is `{ level: { column: value } }`. */
const signs = z.array(recordOf(recordOf(text)));
const levelColumn = z.strictObject({
  column: text,
  codes: recordOf(text).optional(),
  otherwise: text.optional(),
  blank: text.optional(),
});
/** For each level of a factor or draw, the columns that only this level can fill. */
const arms = recordOf(z.array(text));
/** A question for the researcher, on whose answer it depends who is analysed. */
const undecided = z.strictObject({ ask: text, column: text.optional() });
/** Ways in which an export may head some columns, each `{ import id: heading }`, and the words of their questions. */
const headingGroup = z.strictObject({
  text: text.default(""),
  choices: recordOf(text).default({}),
  current: z.array(recordOf(text)),
  older: z.array(recordOf(text)).default([]),
});
export type HeadingGroup = z.infer<typeof headingGroup>;

/** One name, in which `{task}` stands for the task's number, or a list with a name for each task. */
const perTask = z.union([text, z.array(text)], { error: "must be a name, or a list with one for each task" });
const profileRow = z
  .strictObject({ attribute: perTask.optional(), label: perTask.optional(), profiles: z.array(perTask) })
  .refine(({ attribute, label }) => (attribute === undefined) !== (label === undefined), {
    error: "needs either an attribute, or as label the column that names it",
  });
const profileTables = z.strictObject({
  rows: z.array(profileRow),
  labels: recordOf(text).optional(),
  codes: recordOf(recordOf(text)).optional(),
});

const mapSchema = z.strictObject({
  sheet: text.optional(),
  id: text.nullable().optional(),
  idPrefix: text.optional(),
  finished: z
    .union([text, z.strictObject({ column: text, codes: recordOf(z.boolean()) })], {
      error: "must be a column, or { column: NAME, codes: { VALUE: true, OTHER: false } }",
    })
    .optional(),
  ignore: z.array(text).optional(),
  keep: z.array(z.enum([...KEEPABLE, "irregular"])).optional(),
  importIds: z.boolean().optional(),
  values: z.enum(["codes", "labels"]).optional(),
  weight: text.nullable().optional(),
  consent: recordOf(z.array(text)).optional(),
  levels: z
    .record(z.string(), z.union([levelColumn, signs], { error: "must be { column: NAME }, or a list of signs" }))
    .optional(),
  arms: recordOf(arms).optional(),
  undecided: z.array(undecided).nullish(),
  orders: recordOf(recordOf(z.array(text))).optional(),
  conjoints: recordOf(profileTables).optional(),
  condition: condition.optional(),
  language: z
    .union(
      [text, z.strictObject({ column: text, codes: recordOf(text).optional() }), z.strictObject({ always: text })],
      {
        error: "must be a column, { column: NAME, codes: { VALUE: TAG } } or { always: TAG }",
      },
    )
    .optional(),
  missing: z.array(text).optional(),
  decimalMark: z.enum([".", ","]).optional(),
  columns: z
    .record(
      z.string(),
      z.union([text, z.array(text), columnPerCondition, z.null()], {
        error: "must be a column, a list of columns, a column for each condition, or null",
      }),
    )
    // YAML reads a heading with only comments under it as null.
    .nullable()
    .transform((columns) => columns ?? {})
    .optional(),
  codes: codes.optional(),
  labels: codes.optional(),
  headings: recordOf(
    z.union([text, z.array(text), headingGroup], { error: "must be a heading, or a list of possible headings" }),
  ).optional(),
});

export type ImportMap = z.infer<typeof mapSchema>;

export function parseMap({ name, bytes }: InputFile): YamlFile<ImportMap> {
  return parseYaml(bytes, name, mapSchema);
}

export function columnsNamedIn({ id, weight, condition, columns = {} }: ImportMap): string[] {
  const entries = [id, weight, condition?.column, condition?.shown, ...Object.values(columns)];
  return entries.flatMap((entry) => (typeof entry === "string" ? [entry] : Object.values(entry ?? {})));
}
