// The editor's forms are made from the study file's schema, so a new item type or setting brings its own fields.
import { z } from "zod";
import { memoized } from "../base/memoized.js";
import { entryOf } from "../base/record.js";
import { wording, words } from "../instrument/schema/fields.js";
import { rule } from "../instrument/schema/rule.js";
import { definitionSchema } from "../study/schema/definition.js";
import { entriesOf, isHolder, isPart, type Key, valueAt } from "./tree.js";

export type Shape = { hint?: string; optional: boolean; usual?: unknown } & (
  | { kind: "text" | "wording" | "number" | "flag" | "rule" | "other" }
  | { kind: "select"; options: string[] }
  | { kind: "list"; entry: z.ZodType; least: number; isFixed?: true }
  | { kind: "record"; entry: z.ZodType; key: z.ZodType }
  | { kind: "object"; settings: Record<string, z.ZodType>; types?: string[] }
);

/** Says what form field a schema needs. For a union, the current `value` decides which member applies. */
export function shapeOf(schema: z.ZodType, value?: unknown): Shape {
  const members = membersOf(schema);
  const [first = OTHER] = members;
  if (first.kind === "object" && first.types)
    return members.find((member) => typesOf(member).includes(String(valueAt(value, ["type"])))) ?? first;
  const fits = ({ kind }: Shape) =>
    Array.isArray(value) ? kind === "list" : isPart(value) === (kind === "object" || kind === "record");
  return members.find(fits) ?? first;
}

const OTHER: Shape = { kind: "other", optional: false };

function typesOf(member: Shape): string[] {
  const type = member.kind === "object" && member.settings.type && shapeOf(member.settings.type);
  return type && type.kind === "select" ? type.options : [];
}

const membersOf = memoized((schema: z.ZodType): Shape[] => {
  const facts: Pick<Shape, "hint" | "optional" | "usual"> = { optional: false };
  for (let inner = schema; ; ) {
    facts.hint ??= inner.description;
    if (inner.def === rule.def) return [{ ...facts, kind: "rule" }];
    if (inner.def === wording.def) return [{ ...facts, kind: "wording" }];
    if (inner.def === words.def) return [{ ...facts, kind: "text" }];
    if (inner instanceof z.ZodDefault) facts.usual ??= inner.def.defaultValue;
    if (inner instanceof z.ZodDefault || inner instanceof z.ZodOptional || inner instanceof z.ZodPrefault) {
      facts.optional = true;
      inner = inner.unwrap() as z.ZodType;
    } else if (inner instanceof z.ZodLazy) inner = inner.unwrap() as z.ZodType;
    else if (inner instanceof z.ZodPipe) inner = inner.in as z.ZodType;
    else if (!(inner instanceof z.ZodUnion)) return [{ ...facts, ...plainShape(inner) } as Shape];
    else {
      const members = inner.options.flatMap((member) => membersOf(member as z.ZodType));
      const types = members.flatMap(typesOf);
      return members.map((member) => ({ ...member, ...facts, ...(types.length > 0 && { types }) }));
    }
  }
});

function plainShape(schema: z.ZodType) {
  if (schema instanceof z.ZodNumber) return { kind: "number" };
  if (schema instanceof z.ZodBoolean) return { kind: "flag" };
  if (schema.def.type === "string") return { kind: "text" };
  if (schema instanceof z.ZodEnum) return { kind: "select", options: schema.options };
  if (schema instanceof z.ZodLiteral) return { kind: "select", options: [...schema.values].map(String) };
  if (schema instanceof z.ZodTuple)
    return { kind: "list", entry: schema.def.items[0], least: schema.def.items.length, isFixed: true };
  if (schema instanceof z.ZodArray) return { kind: "list", entry: schema.element, least: leastOf(schema) };
  if (schema instanceof z.ZodObject) return { kind: "object", settings: schema.shape };
  if (schema instanceof z.ZodRecord) {
    const entry = schema.valueType as z.ZodType;
    if (!(schema.keyType instanceof z.ZodEnum)) return { kind: "record", entry, key: schema.keyType };
    return {
      kind: "object",
      settings: Object.fromEntries(schema.keyType.options.map((key) => [key, entry.optional()])),
    };
  }
  return { kind: "other" };
}

function leastOf({ def }: z.ZodArray) {
  const limits = (def.checks ?? []).map(({ _zod }) => ("minimum" in _zod.def ? Number(_zod.def.minimum) : 0));
  return Math.max(0, ...limits);
}

function innerSchema(shape: Shape, key: Key): z.ZodType | undefined {
  if (shape.kind === "object") return entryOf(shape.settings, String(key));
  return shape.kind === "record" || (shape.kind === "list" && typeof key === "number") ? shape.entry : undefined;
}

/** The schema of the setting at `path` in a study's data. */
export function schemaAt(data: unknown, path: Key[], schema: z.ZodType = definitionSchema): z.ZodType | undefined {
  const [key, ...rest] = path;
  if (key === undefined) return schema;
  const inner = innerSchema(shapeOf(schema, data), key);
  return inner && schemaAt(valueAt(data, [key]), rest, inner);
}

/** Whether the mapping that holds the setting at `path` is invalid without it. */
export function isRequiredAt(data: unknown, path: Key[]): boolean {
  const parent = schemaAt(data, path.slice(0, -1));
  const shape = parent && shapeOf(parent, valueAt(data, path.slice(0, -1)));
  const setting = shape?.kind === "object" && innerSchema(shape, path.at(-1) ?? "");
  return setting ? !shapeOf(setting).optional : false;
}

/** The paths of a study's rules, and of its texts that differ by condition. */
export function rulesAndWordings(study: unknown): Record<"rule" | "wording", Key[][]> {
  const found: Record<"rule" | "wording", Key[][]> = { rule: [], wording: [] };
  const visit = (schema: z.ZodType, value: unknown, path: Key[]) => {
    const shape = shapeOf(schema, value);
    if (shape.kind === "rule" || shape.kind === "wording") found[shape.kind].push(path);
    for (const [key, inner] of entriesOf(value)) {
      const next = isHolder(inner) && innerSchema(shape, key);
      if (next) visit(next, inner, [...path, key]);
    }
  };
  visit(definitionSchema, study, []);
  return found;
}
