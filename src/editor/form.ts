import type { z } from "zod";
import { definitionSchema } from "../study/schema/definition.js";
import { isRecord, type Key, type StudyDocument } from "./document.js";
import { entryWord, labelOf, titleOf } from "./labels.js";
import { type RuleRows, rowsOf } from "./rule-rows.js";
import { type Shape, schemaAt, shapeOf } from "./shape.js";
import { type Control, code, controlFor } from "./values.js";

interface Place {
  path: Key[];
  /** The path with dots. It names the field in the form, and the place in an address. */
  name: string;
  label: string;
  hint?: string;
  /** Rarely needed and not in use, so it is folded away. */
  spare: boolean;
  errors: string[];
}

export interface Entry {
  path: Key[];
  name: string;
  title: string;
  /** An entry that is short is edited where it is listed. Others have a page of their own. */
  fields: Field[] | null;
  /** The questions of a group, which are listed on its page. */
  inner: Field | null;
  errors: string[];
}

export type Field = Place &
  (
    | { kind: "control"; control: Control; options: string[]; optional: boolean; usual: string; canVary: boolean }
    | { kind: "rule"; rule: RuleRows }
    | { kind: "set"; fields: Field[] }
    | { kind: "list"; entries: Entry[]; word: string; keyed: boolean; paste: "items" | "labels" | null }
  );

/** The settings of the study file's top level, as the editor's pages share them out. */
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
  "persona",
]);
const VARYING = new Set(["text", "leadIn"]);

export const nameOf = (path: Key[]) => path.join(".");

/** `at` is one of PARTS, or the name of an entry of a list. Null if the draft has no such place. */
export function pathOf(document: StudyDocument, at: string): Key[] | null {
  if (Object.hasOwn(PARTS, at)) return [];
  const path: Key[] = [];
  for (const key of at.split(".")) path.push(Array.isArray(document.get(path)) ? Number(key) : key);
  return isRecord(document.get(path)) && schemaIn(document, path) ? path : null;
}

export function schemaIn(document: StudyDocument, path: Key[]): z.ZodType | undefined {
  return schemaAt(definitionSchema, document.get([]), path);
}

export function formAt(document: StudyDocument, at: string): Field[] | null {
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
  // A part that is one group of settings needs no frame around it.
  return fields.length === 1 && fields[0]?.kind === "set" ? fields[0].fields : fields;
}

function fieldsOf(
  shape: Shape & { kind: "object" },
  value: unknown,
  path: Key[],
  keys = Object.keys(shape.settings),
): Field[] {
  const first = (
    path.length === 0 ? [] : ["id", "type", "title", "text", "leadIn", "options", "groups", "items", "pages"]
  ).filter((key) => keys.includes(key));
  return [...new Set([...first, ...keys])].flatMap((key) => {
    const schema = shape.settings[key];
    if (!schema) return [];
    const own = isRecord(value) && Object.hasOwn(value, key) ? value[key] : undefined;
    const field = fieldOf(schema, own, [...path, key]);
    return key === "type" && shape.types && field.kind === "control" ? { ...field, options: shape.types } : field;
  });
}

function fieldOf(schema: z.ZodType, value: unknown, path: Key[], label = labelOf(path.at(-1) ?? "")): Field {
  const shape = shapeOf(schema, value);
  const key = String(path.at(-1));
  // A section holds pages or inner sections, and few hold the latter.
  const everyday = EVERYDAY.has(key) && !(key === "sections" && path.length > 1);
  const place: Place = {
    path,
    name: nameOf(path),
    label,
    hint: shape.hint,
    spare: value === undefined && shape.optional && !everyday,
    errors: [],
  };
  const asControl = (control: Control): Field => ({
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

  const texts = Object.entries(value ?? {}).map(([condition, text]): Field => {
    const field = fieldOf(
      schema,
      text,
      [...path, condition],
      condition === "default" ? "For all others" : `For ${condition}`,
    );
    if (field.kind !== "control") return field;
    // Emptied, it stays: that condition gets no text here.
    return {
      ...field,
      spare: false,
      hint: "",
      control: { ...field.control, kind: "text", read: (typed) => typed.trim() },
    };
  });
  return { ...place, kind: "set", fields: texts };
}

function listOf(shape: Shape & { kind: "list" | "record" }, value: unknown, place: Place): Field {
  const word = entryWord(place.path.at(-1));
  const entries = Object.entries(value ?? {}).map(([key, entry], index): Entry => {
    const path = [...place.path, shape.kind === "list" ? index : key];
    const own = shapeOf(shape.entry, entry);
    const fields = own.kind === "object" ? fieldsOf(own, entry, path) : [fieldOf(shape.entry, entry, path, "Value")];
    const short = fields.every(({ kind }) => kind === "control");
    const inner = (word === "group" && fields.find((field) => field.path.at(-1) === "items")) || null;
    const title = shape.kind === "list" ? titleOf(entry, `${labelOf(word)} ${index + 1}`) : key;
    return { path, name: nameOf(path), title, fields: short ? fields : null, inner, errors: [] };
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

export function everyField(fields: Field[]): Field[] {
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
export function placeErrors<E extends { path: readonly PropertyKey[]; message: string }>(
  fields: Field[],
  errors: E[],
): E[] {
  const all = everyField(fields);
  const holders = [...all, ...all.flatMap((field) => (field.kind === "list" ? field.entries : []))];
  const within = (path: readonly PropertyKey[], outer: Key[]) =>
    outer.every((key, depth) => String(path[depth]) === String(key));
  return errors.filter(({ path, message }) => {
    const around = holders.filter((holder) => within(path, holder.path));
    const nearest = around.sort((left, right) => right.path.length - left.path.length)[0];
    for (const holder of around) if ("spare" in holder) holder.spare = false;
    const deeper = path.slice(nearest?.path.length).filter((key) => typeof key === "string");
    nearest?.errors.push(deeper.length > 0 ? `${labelOf(deeper.at(-1) ?? "")}: ${message}` : message);
    return !nearest;
  });
}
