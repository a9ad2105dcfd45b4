// Where a draft has its factors, blocks, pages, questions and draws. It reads plain data, so invalid drafts work too.
import { IMPLICIT_FACTOR } from "../instrument/factors.js";
import { pairedRowCount, pairedRows } from "../instrument/resolving/paired-design.js";
import { placeholdersOf } from "../instrument/resolving/template.js";
import { type Layer, levelKeys, Resolver } from "../instrument/resolving/wording.js";
import { variables, type Wording, wording } from "../instrument/schema/fields.js";
import { MAX_CONDITIONS } from "../instrument/schema/instrument.js";
import { pairedDesign } from "../instrument/schema/paired-design.js";
import { isPart, type Key, type Part, Place, partsOf, startsWith, textOf } from "./tree.js";

/** More rows than this are refused by the study's own limit, so they need not be spelt out. */
const MAX_ROWS = 100_000;

export interface Located {
  part: Part;
  place: Place;
  id: string;
  /** The sections around it, outermost first. */
  sections: Located[];
}

export interface Question extends Located {
  /** Null for a demographic question, and for a conjoint's choice or rating. */
  page: Located | null;
  type: string;
}

export interface Level {
  part: Part;
  place: Place;
  id: string;
  label: string;
  factor: Factor;
}

export interface Factor {
  /** The factor's own settings. A plain list of `conditions` has none. */
  place: Place | null;
  list: Place;
  id: string;
  label: string;
  levels: Level[];
}

export interface Condition {
  id: string;
  label: string;
  levels: Level[];
}

/** One repetition of a section. `tag` tells it from the others, wherever it is moved. */
export interface Row {
  tag: string;
  layer: Layer;
  facets: Record<string, string>;
}

const tags = new WeakMap<object, string>();
let tagged = 0;

/** A name for an object that lasts while it is edited or moved. */
export function tagOf(part: unknown): string {
  if (typeof part !== "object" || part === null) return "";
  if (!tags.has(part)) tags.set(part, `#${++tagged}`);
  return tags.get(part) ?? "";
}

const layerAt = ({ value, path }: Place): Layer => ({ variables: variables.safeParse(value).data ?? {}, path });
const partsAt = (list: Place) => (Array.isArray(list.value) ? list.entries.filter(({ value }) => isPart(value)) : []);

export class Layout {
  readonly root: Place;
  readonly sections: Located[] = [];
  readonly pages: Located[] = [];
  readonly questions: Question[] = [];
  /** The study's and the sections' draws, and conjoints' attributes. */
  readonly draws: Located[] = [];
  readonly factors: Factor[];
  readonly conditions: Condition[];
  private readonly rows = new Map<Located, Row[]>();
  private readonly layers = new Map<Condition | undefined, Layer[]>();

  constructor(readonly study: Part) {
    this.root = new Place(study);
    this.factors = factorsIn(this.root);
    this.conditions = crossed(this.factors);
    for (const place of partsAt(this.root.at("demographics"))) this.addQuestion(place, [], null);
    this.addParts(this.root, []);
  }

  /** The sections around `path` that are repeated, outermost first. */
  repeatedAround(path: Key[]): Located[] {
    return this.sections.filter(({ part, place }) => (part.each ?? part.pairs) && startsWith(path, place.path));
  }

  /** The columns of a section's table from which its pages and questions get their ids. */
  idColumns(table: Located): string[] {
    const [first] = partsOf(table.part.each);
    const inside = first
      ? [...this.pages, ...this.questions].filter(({ place }) => startsWith(place.path, table.place.path))
      : [];
    const used = new Set(inside.flatMap(({ id }) => placeholdersOf(id)));
    return Object.keys(first ?? {}).filter((column) => used.has(column));
  }

  rowsOf(section: Located): Row[] {
    const rows = this.rows.get(section) ?? rowsAt(section.place);
    this.rows.set(section, rows);
    return rows;
  }

  /** Every combination of the rows of those `sections` that are repeated. One empty combination if none is. */
  repetitions(sections: Located[]): Row[][] {
    let all: Row[][] = [[]];
    for (const rows of sections.map((section) => this.rowsOf(section)))
      if (rows.length > 0 && rows.length * all.length <= MAX_ROWS)
        all = all.flatMap((outer) => rows.map((row) => [...outer, row]));
    return all;
  }

  /** A text with its placeholders filled, for one condition and row. Null if one has no value there, as a draw has not. */
  filled(text: unknown, rows: Row[], condition = this.conditions[0]): string | null {
    if (typeof text === "string" && !text.includes("{")) return text;
    const log = { problems: [] };
    const written: Wording = wording.safeParse(text).data ?? "";
    const layers = [...rows.map(({ layer }) => layer).reverse(), ...this.layersOf(condition)];
    const result = new Resolver(asWritten(condition), ANY_KEY, layers, log).text(written, []);
    return log.problems.length > 0 ? null : result;
  }

  private layersOf(condition: Condition | undefined): Layer[] {
    const levels = condition?.levels ?? [];
    const labels = levels.flatMap(({ factor, label }) => (factor.place ? [[factor.id, label]] : []));
    const layers = this.layers.get(condition) ?? [
      ...levels.map(({ place }) => layerAt(place.at("vars"))),
      layerAt(this.root.at("vars")),
      { variables: Object.fromEntries(labels), path: [] },
    ];
    this.layers.set(condition, layers);
    return layers;
  }

  private addParts(holder: Place, sections: Located[]) {
    const conjoint = holder.at("conjoint");
    for (const place of [holder.at("draws"), conjoint.at("attributes")].flatMap(partsAt))
      this.draws.push(located(place, sections));
    for (const place of [conjoint.at("choice"), conjoint.at("rating")])
      if (isPart(place.value)) this.addQuestion(place, sections, null);
    for (const place of partsAt(holder.at("pages"))) {
      const page = located(place, sections);
      this.pages.push(page);
      for (const group of partsAt(place.at("groups")))
        for (const item of partsAt(group.at("items"))) this.addQuestion(item, sections, page);
    }
    for (const place of partsAt(holder.at("sections"))) {
      const section = located(place, sections);
      this.sections.push(section);
      this.addParts(place, [...sections, section]);
    }
  }

  private addQuestion(place: Place, sections: Located[], page: Located | null) {
    const type = place.key === "choice" ? "choice" : place.at("type").text || "likert";
    this.questions.push({ ...located(place, sections), page, type });
  }
}

/** Lets a text have a key that is no condition. The study's own checks report that. */
const ANY_KEY = { has: () => true };

const asWritten = (condition: Condition | undefined) => ({
  id: condition?.id ?? "all",
  levels: Object.fromEntries(condition?.levels.map(({ factor, id }) => [factor.id, id]) ?? []),
});

/** The key under which a text that differs by condition has its wording for this one. */
export function keyFor(texts: Part, condition: Condition): string | undefined {
  const { id, levels } = asWritten(condition);
  return [id, ...levelKeys(levels), "default"].find((key) => Object.hasOwn(texts, key));
}

function located(place: Place, sections: Located[]): Located {
  const { part } = place;
  return { part, place, id: textOf(part.id), sections };
}

function factorsIn(root: Place): Factor[] {
  const factorOf = (place: Place | null, list: Place, id: string, label: string) => {
    const factor: Factor = { place, list, id, label, levels: [] };
    factor.levels = partsAt(list).map((level) => {
      const { part, id } = located(level, []);
      return { part, place: level, id, label: textOf(part.label) || id, factor };
    });
    return factor;
  };
  const listed = factorOf(null, root.at("conditions"), IMPLICIT_FACTOR, "Condition");
  const factors = partsAt(root.at("factors")).map((place) =>
    factorOf(place, place.at("levels"), place.at("id").text, place.at("label").text || place.at("id").text),
  );
  return factors.length > 0 || listed.levels.length < 2 ? factors : [listed];
}

function crossed(factors: Factor[]): Condition[] {
  const count = factors.reduce((product, { levels }) => product * levels.length, 1);
  if (factors.length === 0 || count > MAX_CONDITIONS) return [];
  let cells: Level[][] = [[]];
  for (const { levels } of factors) cells = cells.flatMap((cell) => levels.map((level) => [...cell, level]));
  return cells.map((levels) => ({
    id: levels.map(({ id }) => id).join("_"),
    label: levels.map(({ label }) => label).join(", "),
    levels,
  }));
}

function rowsAt(section: Place): Row[] {
  const pairs = section.part.pairs ? pairedDesign.safeParse(section.part.pairs).data : undefined;
  if (!pairs)
    return partsAt(section.at("each")).map((row) => ({ tag: tagOf(row.value), layer: layerAt(row), facets: {} }));
  const parties = section.at("pairs").at("parties");
  return (pairedRowCount(pairs) > MAX_ROWS ? [] : pairedRows(pairs)).map(({ variables, facets }) => {
    const between = facets.contrast.split(":").map((id) => tagOf(parties.at(id).value));
    const tag = JSON.stringify([facets.dimension, between, facets.sizes, facets.order]);
    return { tag, layer: { variables, path: section.path }, facets };
  });
}
