import type { Path, Problem } from "../../base/problem.js";
import type { Variables, Wording } from "../schema/fields.js";
import { fill } from "./template.js";

const MAX_CHARACTERS = 50_000;
const MAX_DEPTH = 100;

export interface ResolveLog {
  problems: Problem[];
  /** Called with each text's length; may throw to enforce a size limit. Unset for a study loaded from the database. */
  onText?(characters: number, path: Path): void;
  /** Called with each text once its placeholders are filled. */
  onFilled?(text: string, path: Path): void;
  /** Gives a text that respondents read in another language, before its placeholders are filled. */
  translate?(text: string, path: Path): string;
}

/** Values for placeholders, and where the study file defines them. */
export interface Layer {
  variables: Variables;
  path: Path;
}

/** The keys under which a text can stand for a condition's levels: `low`, or `harm.low` where two factors have a `low`. */
export const levelKeys = (levels: Record<string, string>) =>
  Object.entries(levels).flatMap(([factor, level]) => [level, `${factor}.${level}`]);

/** Fills the placeholders in a study's texts for one condition, and logs each error with its place in the file. */
export class Resolver {
  private readonly resolved = new Map<string, string | null>();
  private readonly translated = new Map<string, string | null>();
  private depth = 0;

  constructor(
    private readonly condition: { id: string; levels: Record<string, string> },
    /** The ids of all conditions and levels. */
    private readonly conditions: Pick<ReadonlySet<string>, "has">,
    /** The first layer that defines a name wins. */
    private readonly layers: readonly Layer[],
    private readonly notes: ResolveLog,
  ) {}

  within(layer: Layer): Resolver {
    return new Resolver(this.condition, this.conditions, [layer, ...this.layers], this.notes);
  }

  error(path: Path, message: string): "" {
    this.notes.problems.push({ path, message });
    return this.counted("", path);
  }

  /** Reports the text's length, for the study's size limit. */
  counted<Text extends string>(text: Text, path: Path): Text {
    this.notes.onText?.(text.length, path);
    return text;
  }

  /** A filled text that nobody reads, such as an id. It is the same in every language. */
  text(wording: Wording, path: Path): string {
    return this.filled(wording, path, undefined);
  }

  /** A filled text that respondents read. It and its placeholders' values are translated. */
  words(wording: Wording, path: Path): string {
    return this.filled(wording, path, this.notes.translate);
  }

  /** Translates words that have no placeholders, such as those that a rule looks for in an answer. */
  literal(text: string, path: Path): string {
    return this.notes.translate?.(text, path) ?? text;
  }

  private filled(wording: Wording, path: Path, translate: ResolveLog["translate"]): string {
    const written = typeof wording === "string" ? wording : (this.forCondition(wording, path) ?? "");
    const template = this.counted(translate?.(written, path) ?? written, path);
    const text = fill(template, (name) => this.counted(this.variable(name, path, translate), path));
    this.notes.onFilled?.(text, path);
    return text.length > MAX_CHARACTERS ? this.error(path, `is longer than ${MAX_CHARACTERS} characters`) : text;
  }

  /** The filled text, trimmed because YAML blocks end in a newline. Null if empty. */
  prose(wording: Wording | undefined, path: Path): string | null {
    return wording === undefined ? null : this.words(wording, path).trim() || null;
  }

  required(wording: Wording, path: Path): string {
    return this.prose(wording, path) ?? this.error(path, "is empty");
  }

  defines(name: string): boolean {
    return this.layers.some(({ variables }) => Object.hasOwn(variables, name));
  }

  all(variables: Variables, path: Path): Record<string, string> {
    return Object.fromEntries(
      Object.entries(variables).map(([name, value]) => [name, this.text(value, [...path, name])]),
    );
  }

  /** Picks the entry for this condition's id, else for one of its levels, else `default`. */
  forCondition<T>(wording: Record<string, T>, path: Path): T | undefined {
    for (const key of Object.keys(wording)) {
      if (key !== "default" && !this.conditions.has(key)) this.error([...path, key], "is not a condition");
    }
    const { id, levels } = this.condition;
    const fitting = (keys: string[]) => [...new Set(keys)].filter((key) => Object.hasOwn(wording, key));
    const [key = "default", second] = Object.hasOwn(wording, id) ? [id] : fitting(levelKeys(levels));
    if (second) return void this.error(path, `has texts for both ${key} and ${second}, so it needs one for ${id}`);
    return wording[key] ?? void this.error(path, `has no text for condition ${id}, and no default`);
  }

  private variable(name: string, usedAt: Path, translate: ResolveLog["translate"]) {
    const resolved = translate ? this.translated : this.resolved;
    if (resolved.has(name)) return resolved.get(name) ?? this.error(usedAt, `{${name}} is defined by itself`);
    const layer = this.layers.find(({ variables }) => Object.hasOwn(variables, name));
    const wording = layer?.variables[name];
    if (!layer || wording === undefined) {
      if (name === "condition") return this.condition.id;
      return this.error(usedAt, `{${name}} has no value in condition ${this.condition.id}`);
    }
    if (this.depth === MAX_DEPTH)
      return this.error(usedAt, `vars stand inside one another more than ${MAX_DEPTH} deep`);
    resolved.set(name, null);
    this.depth++;
    const value = this.filled(wording, [...layer.path, name], translate);
    this.depth--;
    resolved.set(name, value);
    return value;
  }
}
