// Everything in a draft that another setting can name. Pick lists offer these, and edits follow them by their keys.
import { groupBy } from "../../base/group-by.js";
import { nonAnswerId } from "../../instrument/item.js";
import { optionVariableId, specifiedId } from "../../instrument/items/options.js";
import { templateParts } from "../../instrument/resolving/template.js";
import { profileNames } from "../../instrument/schema/conjoint.js";
import { joinedName } from "../../study/row-series.js";
import { type Layout, type Level, type Located, type Question, type Row, tagOf } from "../layout.js";
import { isPart, listOf, type Part, type Place, partOf, partsOf, textOf } from "../tree.js";
import { firstWords } from "../words.js";

export type Kind =
  /** A question. In a repeated section, its id as written, and also its id in each row. */
  | "item"
  /** A further column of a question's data, such as an option's rank. */
  | "column"
  /** The share who chose an option, as `item:option`. */
  | "share"
  /** A question over all rows or tasks. */
  | "series"
  /** An option or a non-answer. */
  | "answer"
  /** What a question's numbers mean: its type, scale and limits. */
  | "range"
  /** A factor's level, a draw's value, a facet's value, or a condition. */
  | "level"
  /** The key under which a text stands for a level or a condition. */
  | "slot"
  /** A draw or attribute as written, and as it is drawn in one row. */
  | "draw"
  | "drawn"
  | "design"
  | "factor"
  | "score"
  | "scale"
  | "page"
  | "section"
  | "facet"
  | "check"
  | "party"
  | "role"
  | "variant";

export interface Named {
  kind: Kind;
  /** Stays the same while it is renamed or moved. */
  key: string;
  name: string;
  label: string;
  /** For an answer or a level: the `holds` of its question, factor or draw. */
  owner?: string;
  holds?: string;
  /** What it shares with those that take its place, as when a page is repeated or a factor is added. */
  family?: string;
  levels?: Level[];
  question?: Question;
  /** Whether the name still has placeholders, and so means something only inside its section. */
  isTemplate?: boolean;
  /** Whether it holds numbers, as a score's parts must. */
  isNumeric?: boolean;
  /** Whether it is no column of the data, though an import map may name it. */
  isHidden?: boolean;
  facets?: Record<string, string>;
}

export const CONDITIONS = "conditions";
const MAX_TASKS = 100;
const NUMERIC = new Set(["likert", "slider", "number"]);
const BY_OPTION = new Set(["multiple", "ranking", "allocation"]);

/** A draw's value is a mapping, or just its id. */
export const valueId = (value: unknown) => textOf(isPart(value) ? value.id : value);
export const valueKey = (draw: Part, value: unknown) => tagOf(value) || `${tagOf(draw)}=${valueId(value)}`;

export class Names {
  readonly all: Named[] = [];
  readonly byKey = new Map<string, Named>();
  private readonly byName = new Map<string, Named>();
  private lists: Map<string, Named[]> | undefined;

  constructor(readonly layout: Layout) {
    const { root } = layout;
    const addPart = (kind: Kind, part: Part, name = textOf(part.id)) =>
      this.add({ kind, key: tagOf(part), name, label: firstWords(part.label ?? part.title) || name });
    for (const kind of ["scale", "score"] as const)
      for (const { key, part } of root.at(`${kind}s`).entries)
        addPart(kind, part, kind === "scale" ? `${key}` : undefined);
    for (const { part } of layout.pages) addPart("page", part);
    for (const { part, place } of layout.sections) {
      addPart("section", part);
      for (const { key, part: party } of place.at("pairs").at("parties").entries)
        this.add({ kind: "party", key: tagOf(party), name: `${key}`, label: `${key}`, owner: tagOf(part) });
    }
    this.addDesign();
    for (const draw of layout.draws) this.addDraw(draw);
    for (const question of layout.questions) this.addQuestion(question);
    for (const { part } of root.at("analysis").at("effects").at("within").entries) addPart("series", part);
    this.addPrompts(root.at("models"));
  }

  find(kinds: readonly Kind[], name: string, owner = ""): Named | undefined {
    for (const kind of kinds) {
      const found = this.byName.get(`${kind} ${owner} ${name}`);
      if (found) return found;
    }
    return undefined;
  }

  list(kinds: readonly Kind[], owner = ""): Named[] {
    this.lists ??= groupBy(this.all, (named) => `${named.kind} ${named.owner ?? ""}`);
    return kinds.flatMap((kind) => this.lists?.get(`${kind} ${owner}`) ?? []);
  }

  /** The scale that a rating uses. It need not be named while the study has only one. */
  scaleOf({ part }: Question): Named | undefined {
    if (part.scale !== undefined) return this.find(["scale"], textOf(part.scale));
    const [only, second] = Object.keys(partOf(this.layout.study.scales));
    return only === undefined || second !== undefined ? undefined : this.find(["scale"], only);
  }

  private add(named: Named, ...otherNames: string[]) {
    const key = `${named.kind} ${named.key}`;
    if (this.byKey.has(key)) return;
    named.key = key;
    this.all.push(named);
    this.byKey.set(key, named);
    for (const name of [named.name, ...otherNames]) {
      const full = `${named.kind} ${named.owner ?? ""} ${name}`;
      if (!this.byName.has(full)) this.byName.set(full, named);
    }
  }

  private addDesign() {
    const { factors, conditions } = this.layout;
    const taken = groupBy(
      [...factors.flatMap(({ levels }) => levels), ...(factors.length > 1 ? conditions : [])],
      ({ id }) => id,
    );
    for (const { list, id, label, levels } of factors) {
      const holds = tagOf(list.value);
      this.add({ kind: "factor", key: holds, name: id, label, holds });
      for (const level of levels) {
        const shared = { key: tagOf(level.part), label: level.label };
        const isClear = level.id !== "default" && taken.get(level.id)?.length === 1;
        const full = `${id}.${level.id}`;
        this.add({ ...shared, kind: "level", name: level.id, owner: holds });
        this.add({ ...shared, kind: "slot", name: isClear ? level.id : full, levels: [level] }, full);
      }
    }
    this.add({ kind: "design", key: "", name: "condition", label: "Condition", holds: CONDITIONS });
    for (const { id, label, levels } of conditions) {
      const key = `(${levels.map(({ part }) => tagOf(part)).sort()})`;
      this.add({ kind: "level", key, name: id, label, owner: CONDITIONS });
      this.add({ kind: "slot", key, name: id, label, levels, family: CONDITIONS });
    }
    if (factors.length > 0) return;
    const name = this.layout.root.at("conditions").at(0).at("id").text || "all";
    this.add({ kind: "level", key: "()", name, label: "Everyone", owner: CONDITIONS });
  }

  private addDraw({ part, id, sections, place }: Located) {
    const [holds, label] = [tagOf(part), textOf(part.label) || id];
    if (part.values === undefined) return this.add({ kind: "draw", key: holds, name: id, label, isHidden: true });
    this.add({ kind: "draw", key: holds, name: id, label, holds });
    for (const value of listOf(part.values)) {
      const name = valueId(value);
      this.add({
        kind: "level",
        key: valueKey(part, value),
        name,
        label: firstWords(partOf(value).text) || name,
        owner: holds,
      });
    }
    const tasks = this.tasksOf(sections.at(-1), place.parent.key === "attributes");
    for (const rows of this.layout.repetitions(sections))
      for (const task of tasks) {
        const repeated = sections.map((section) => this.layout.rowsOf(section)).filter(({ length }) => length > 0);
        const suffix = rows.map((row, depth) => `_${(repeated[depth]?.indexOf(row) ?? 0) + 1}`).join("") + task;
        const key = holds + rows.map(({ tag }) => tag).join() + task;
        this.add({
          kind: "drawn",
          key,
          name: id + suffix,
          label: label + suffix.replaceAll("_", " "),
          holds,
          family: holds,
        });
      }
  }

  /** The endings that a conjoint gives to ids: one for each task, or for each profile of each. */
  private tasksOf(section: Located | undefined, perProfile: boolean): string[] {
    if (!isPart(section?.part.conjoint)) return [""];
    const { tasks, profiles } = section.part.conjoint;
    const names = Array.isArray(profiles) ? profiles : profileNames({ profiles: Number(profiles) || 1 });
    const endings = perProfile && names.length > 1 ? names.map((_, index) => `_${index + 1}`) : [""];
    return Array.from({ length: Math.min(Number(tasks) || 0, MAX_TASKS) }, (_, task) =>
      endings.map((ending) => `_${task + 1}${ending}`),
    ).flat();
  }

  private addQuestion(question: Question) {
    const { part, id, sections, page, place, type } = question;
    const holds = tagOf(part);
    const label = firstWords(part.text) || id;
    for (const option of [...partsOf(part.options), ...partsOf(part.nonAnswers)])
      this.add({
        kind: "answer",
        key: tagOf(option),
        name: textOf(option.id),
        label: firstWords(option.label),
        owner: holds,
      });
    const scale = type === "likert" ? this.scaleOf(question) : undefined;
    const { min = 1, max } = scale ? partOf(partOf(this.layout.study.scales)[scale.name]) : part;
    const isNumeric = NUMERIC.has(type);
    if (isNumeric)
      this.add({ kind: "range", key: [holds, type, scale?.key, min, max].join(), name: "", label, owner: holds });
    const kind = textOf(partOf(part.check).kind);
    if (kind) this.add({ kind: "check", key: kind, name: kind, label: kind });

    const isTask = sections.length > 0 && !page;
    const repetitions = this.layout.repetitions(sections);
    const isRepeated = isTask || repetitions[0]?.length !== 0;
    if (isRepeated) {
      this.addColumns(question, { key: holds, name: id, label, isTemplate: true });
      const stem = joinedName(templateParts(id).filter((piece) => !piece.startsWith("{")));
      const series = { kind: "series", label: `${label} (all ${isTask ? "tasks" : "rows"})`, question } as const;
      if (stem && type !== "text") this.add({ ...series, key: holds, name: stem, family: holds, isNumeric });
      for (const option of stem && type === "choice" ? partsOf(part.options) : [])
        this.add({ ...series, key: tagOf(option), name: `${stem}:${textOf(option.id)}`, isHidden: true });
    }
    for (const rows of repetitions)
      for (const task of isTask ? this.tasksOf(sections.at(-1), place.key === "rating") : [""]) {
        const name = (this.layout.filled(id, rows) ?? id) + task;
        const key = `${holds}@${rows.map(({ tag }) => tag)}${task}`;
        const facets = this.addFacets(part, rows);
        const words = isRepeated ? firstWords(this.layout.filled(part.text, rows)) || label : label;
        this.addColumns(question, { key, name, label: words, facets });
        if (scale && part.ends)
          this.add({ kind: "scale", key: scale.key + key, name: `${scale.name}_${name}`, label, isHidden: true });
      }
  }

  private addColumns(question: Question, item: Omit<Named, "kind">) {
    const { part, type } = question;
    const holds = tagOf(part);
    const { name: id, key, label, isTemplate, facets } = item;
    const add = (kind: Kind, which: string, name: string, more: Partial<Named>) =>
      this.add(
        Object.assign({ kind, key: key + which, name, label, family: holds + which, question, isTemplate }, more),
      );
    add("item", "", id, { holds, facets, isNumeric: NUMERIC.has(type) });
    add("column", "why", `${id}_explanation`, { isHidden: true });
    if (part.nonAnswers) add("column", "none", nonAnswerId({ id }), { holds, isHidden: true });
    for (const written of partsOf(part.options)) {
      const [option, tag] = [{ id: textOf(written.id) }, tagOf(written)];
      const label = `${item.label} [${firstWords(written.label)}]`;
      const isNumeric = type === "ranking" || type === "allocation";
      add("column", tag, optionVariableId({ id }, option), { label, isNumeric, isHidden: !BY_OPTION.has(type) });
      if (written.specify ?? written.textRequired)
        add("column", `${tag}text`, specifiedId({ id }, option), { isHidden: true });
      if (type === "choice") add("share", tag, `${id}:${option.id}`, { label });
      if (type === "multiple")
        add("share", `${tag}ticked`, `${optionVariableId({ id }, option)}:1`, { isHidden: true });
    }
  }

  private addFacets(item: Part, rows: Row[]): Record<string, string> {
    const own = Object.entries(partOf(item.facets)).map(([name, value]) => [
      name,
      this.layout.filled(value, rows) ?? "",
    ]);
    const facets: Record<string, string> = Object.assign({}, ...rows.map((row) => row.facets), Object.fromEntries(own));
    for (const [name, value] of Object.entries(facets)) {
      this.add({ kind: "facet", key: name, name, label: name, holds: `facet ${name}` });
      this.add({ kind: "level", key: `facet ${name} ${value}`, name: value, label: value, owner: `facet ${name}` });
    }
    return facets;
  }

  private addPrompts(models: Place) {
    const add = (kind: Kind, key: string, name: string) => this.add({ kind, key, name, label: name });
    const named = (list: string) =>
      partsOf(models.at(list).value).map((part) => [tagOf(part), textOf(part.id)] as const);
    for (const [key, name] of named("roles")) if (name !== "none") add("role", key, name);
    add("role", "none", "none");
    for (const [key, name] of models.part.variants ? named("variants") : [["baseline", "baseline"] as const]) {
      add("variant", key, name);
      for (const [other, ending] of named("paraphrases")) add("variant", key + other, `${name}-${ending}`);
    }
  }
}
