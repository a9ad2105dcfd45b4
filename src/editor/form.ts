import type { z } from "zod";
import type { Path, Problem } from "../base/problem.js";
import { definitionSchema } from "../study/schema/definition.js";
import { isRecord, type PathKey, type StudyDocument } from "./document.js";
import { entryWord, settingLabel, titleOf } from "./labels.js";
import { type RuleRows, rowsOf } from "./rule-rows.js";
import { type Shape, schemaAt, shapeOf } from "./shape.js";
import { type Control, code, controlFor } from "./values.js";

interface Place {
  path: PathKey[];
  /** The path joined with dots, used as the form field's name and in URLs. */
  name: string;
  label: string;
  hint?: string;
  /** True for a rarely needed setting with no value. The form collapses it. */
  spare: boolean;
  errors: string[];
}

interface ListEntry {
  path: PathKey[];
  name: string;
  title: string;
  /** The entry's fields, if it is simple enough to edit inline. Null if it has a separate editor page. */
  fields: FormField[] | null;
  /** If the entry is a group of questions: the field that lists them. */
  inner: FormField | null;
  errors: string[];
}

export type FormField = Place &
  (
    | { kind: "control"; control: Control; options: string[]; optional: boolean; usual: string; canVary: boolean }
    | { kind: "rule"; rule: RuleRows }
    | { kind: "set"; fields: FormField[] }
    | { kind: "list"; entries: ListEntry[]; word: string; keyed: boolean; paste: "items" | "labels" | null }
  );

export const PARTS = {
  basics: {
    title: "Title and consent",
    settings: ["title", "description", "language", "consent", "debriefing", "markdown", "references"],
  },
  design: { title: "Conditions", settings: ["factors", "conditions", "vars", "draws"] },
  scales: { title: "Rating scales", settings: ["scales"] },
  demographics: { title: "Demographics", settings: ["demographics"] },
  pages: { title: "Pages", settings: ["sections", "introduction"] },
  scores: { title: "Scores", settings: ["scores"] },
  recruiting: { title: "Recruiting", settings: ["fielding"] },
  analysis: { title: "Analysis", settings: ["analysis"] },
  models: { title: "Models", settings: ["models"] },
};

const EVERYDAY = new Set(
  `id title text type consent debriefing markdown factors levels label vars scales scale min max labels options sections pages groups items
  demographics scores image file alt showIf shuffle required reverse fielding target panels eligibility item oneOf leadIn values analysis primary
  models roles system step exits complete url code`.split(/\s+/),
);
const LONG = new Set([
  "text",
  "consent",
  "debriefing",
  "description",
  "leadIn",
  "instruction",
  "system",
  "template",
  "vignette",
  "persona",
]);
const VARYING = new Set(["text", "leadIn"]);

export const pathName = (path: PathKey[]) => path.join(".");

/** The YAML path that the editor page `at` edits, such as `sections.0`. Null if the draft has no such path. */
export function pathOf(document: StudyDocument, at: string): PathKey[] | null {
  if (Object.hasOwn(PARTS, at)) return [];
  const path: PathKey[] = [];
  for (const key of at.split(".")) path.push(Array.isArray(document.get(path)) ? Number(key) : key);
  return isRecord(document.get(path)) && schemaIn(document, path) ? path : null;
}

export function schemaIn(document: StudyDocument, path: PathKey[]): z.ZodType | undefined {
  return schemaAt(definitionSchema, document.get([]), path);
}

export function formAt(document: StudyDocument, at: string): FormField[] | null {
  const path = pathOf(document, at);
  const schema = path && schemaIn(document, path);
  const shape = schema && shapeOf(schema, document.get(path));
  if (!path || shape?.kind !== "object") return null;
  const fields = fieldsOf(
    shape,
    document.get(path),
    path,
    path.length === 0 ? PARTS[at as keyof typeof PARTS].settings : undefined,
  );
  return fields.length === 1 && fields[0]?.kind === "set" ? fields[0].fields : fields;
}

function fieldsOf(
  shape: Shape & { kind: "object" },
  value: unknown,
  path: PathKey[],
  keys = Object.keys(shape.settings),
): FormField[] {
  const first = (
    path.length === 0 ? [] : ["id", "type", "title", "text", "leadIn", "options", "groups", "items", "pages"]
  ).filter((key) => keys.includes(key));
  return [...new Set([...first, ...keys])].flatMap((key) => {
    const schema = shape.settings[key];
    if (!schema) return [];
    const child = isRecord(value) && Object.hasOwn(value, key) ? value[key] : undefined;
    const field = fieldOf(schema, child, [...path, key]);
    return key === "type" && shape.types && field.kind === "control" ? { ...field, options: shape.types } : field;
  });
}

function fieldOf(
  schema: z.ZodType,
  value: unknown,
  path: PathKey[],
  label = settingLabel(path.at(-1) ?? ""),
): FormField {
  const shape = shapeOf(schema, value);
  const key = String(path.at(-1));
  // Nested sections are rare, so only the top-level `sections` field is always shown.
  const everyday = EVERYDAY.has(key) && !(key === "sections" && path.length > 1);
  const place: Place = {
    path,
    name: pathName(path),
    label,
    hint: shape.hint,
    spare: value === undefined && shape.optional && !everyday,
    errors: [],
  };
  const asControl = (control: Control): FormField => ({
    ...place,
    kind: "control",
    control: control.kind === "line" && LONG.has(key) ? { ...control, kind: "text" } : control,
    hint: [shape.hint, control.hint].filter(Boolean).join(" "),
    options: shape.kind === "select" ? shape.options : [],
    optional: shape.optional && shape.usual === undefined,
    usual: isRecord(shape.usual) ? "" : String(shape.usual ?? ""),
    canVary: shape.kind === "wording" && VARYING.has(key),
  });

  const control = controlFor(shape, value);
  if (control) return asControl(control);
  if (value !== undefined && !isRecord(value)) return asControl(code(value));
  if (shape.kind === "rule") {
    const rule = rowsOf(value);
    return rule ? { ...place, kind: "rule", rule } : asControl(code(value));
  }
  if (shape.kind === "object") return { ...place, kind: "set", fields: fieldsOf(shape, value, path) };
  if (shape.kind === "list" || shape.kind === "record") return listOf(shape, value, place);

  const texts = Object.entries(value ?? {}).map(([condition, text]): FormField => {
    const field = fieldOf(
      schema,
      text,
      [...path, condition],
      condition === "default" ? "For all others" : `For ${condition}`,
    );
    if (field.kind !== "control") return field;
    // An emptied text stays as "" instead of being deleted, so that the condition shows no text.
    return {
      ...field,
      spare: false,
      hint: "",
      control: { ...field.control, kind: "text", read: (typed) => typed.trim() },
    };
  });
  return { ...place, kind: "set", fields: texts };
}

function listOf(shape: Shape & { kind: "list" | "record" }, value: unknown, place: Place): FormField {
  const word = entryWord(place.path.at(-1));
  const entries = Object.entries(value ?? {}).map(([key, entry], index): ListEntry => {
    const path = [...place.path, shape.kind === "list" ? index : key];
    const child = shapeOf(shape.entry, entry);
    const fields =
      child.kind === "object" ? fieldsOf(child, entry, path) : [fieldOf(shape.entry, entry, path, "Value")];
    const short = fields.every(({ kind }) => kind === "control");
    const inner = (word === "group" && fields.find((field) => field.path.at(-1) === "items")) || null;
    const title = shape.kind === "list" ? titleOf(entry, `${settingLabel(word)} ${index + 1}`) : key;
    return { path, name: pathName(path), title, fields: short ? fields : null, inner, errors: [] };
  });
  const blank = shapeOf(shape.entry, {});
  const settings = blank.kind === "object" ? blank.settings : {};
  const paste =
    word === "question"
      ? "items"
      : settings.id && settings.label && ["option", "level", "condition", "non-answer"].includes(word)
        ? "labels"
        : null;
  return { ...place, kind: "list", entries, word, keyed: shape.kind === "record", paste };
}

export function everyField(fields: FormField[]): FormField[] {
  return fields.flatMap((field) => {
    if (field.kind === "set") return [field, ...everyField(field.fields)];
    const inside =
      field.kind === "list"
        ? field.entries.flatMap(({ fields, inner }) => [...(fields ?? []), ...(inner ? [inner] : [])])
        : [];
    return [field, ...everyField(inside)];
  });
}

/** Puts each error at the field or entry nearest to it. Returns those that belong to no part of this form. */
export function placeErrors(fields: FormField[], errors: Problem[]): Problem[] {
  const all = everyField(fields);
  const holders = [...all, ...all.flatMap((field) => (field.kind === "list" ? field.entries : []))];
  const within = (path: Path, outer: PathKey[]) => outer.every((key, depth) => String(path[depth]) === String(key));
  return errors.filter(({ path, message }) => {
    const around = holders.filter((holder) => within(path, holder.path));
    const nearest = around.sort((left, right) => right.path.length - left.path.length)[0];
    for (const holder of around) if ("spare" in holder) holder.spare = false;
    const deeper = path.slice(nearest?.path.length).filter((key) => typeof key === "string");
    nearest?.errors.push(deeper.length > 0 ? `${settingLabel(deeper.at(-1) ?? "")}: ${message}` : message);
    return !nearest;
  });
}
