import type { Coder } from "../../analysis/coded-texts.js";
import type { Dataset, ModelRespondent, Participant, Setup } from "../../analysis/dataset.js";
import type { Row } from "../../analysis/table.js";
import { looksIdentifying } from "../../humans/import/rows/row-id.js";
import { variablesOf } from "../../instrument/item.js";
import type { Value } from "../../instrument/variable.js";
import type { DataFile } from "../../report/data/data-file.js";

/** Replaces a withheld text. It is not empty, so that tables still count the item as answered. */
export const WITHHELD = "[withheld]";
const ID_REMOVED = "[id removed]";
/** An email address, or a word. */
const TOKEN = /[\p{L}\p{N}_.+-]{1,64}@[\p{L}\p{N}.-]+|[\p{L}\p{N}]+/gu;
const IN_WORD = /[\p{L}\p{N}]/u;

/** Columns with the text that a respondent was shown, which may quote a person's answers. */
const SHOWN = new Set(["story_shown", "question_shown"]);
/** Columns that may hold or quote a participant's words, also in the rows of a model that answers as them. */
const WORDS = new Set(["explanation", "reply", "reasoning", "passage", ...SHOWN]);
const REPLY_FILES = new Set(["replies", "replies_set_aside"]);
const REASONS_IN = new Set(["overrides", ...REPLY_FILES]);
const VALUES = new Set(["value", "shown_value"]);
/** Columns with hashes of prompts. If a prompt holds a person's answers, its hash could confirm a guess at them. */
const OF_PROMPT = new Set(["call", "sent"]);
/** Columns cut to the day, since a recruitment site could identify people by their exact times. */
const TIMES = new Set(["saved_at", "assigned_at", "decided_at", "received_at"]);

/**
 * Whether a cell is private even in a model's row. A coder's note may quote anyone, and a provider's error message may
 * name an account or a machine.
 */
function isPrivateText(file: string, column: string, row: Row) {
  if (file === "codes") return column === "note";
  return file.startsWith("replies") && column === "reason" && row.attempt === null;
}

/** A respondent's anonymous identity. `personal` means that their data may come from a real person. */
interface Alias {
  id: string;
  personal: boolean;
  role?: string;
  twinOf?: string;
}

/**
 * Removes from a dataset and its files whatever could identify a participant. Everyone gets a new id, since an imported
 * one may be a recruitment site's id or its hash.
 */
export class Anonymiser {
  private readonly aliases = new Map<string, Alias>();
  private readonly roles = new Map<string, string>();
  private readonly coders = new Map<string, string>();
  private readonly known: Set<string>;
  private readonly lengths: number[];

  constructor(
    knownIds: string[],
    private readonly freeText: boolean,
  ) {
    this.known = new Set(knownIds.filter(Boolean).map((id) => id.toLowerCase()));
    this.lengths = [...new Set(knownIds.map(({ length }) => length))].sort((one, other) => other - one);
  }

  /**
   * Removes recruitment ids and email addresses from a text. People are often asked to type their id, and personas for
   * models may be built from recruitment records.
   */
  private withoutIds(text: string) {
    let [kept, from] = ["", 0];
    for (const { 0: token, index } of text.matchAll(TOKEN)) {
      const isKnown = (length: number) =>
        this.known.has(text.slice(index, index + length).toLowerCase()) && !IN_WORD.test(text[index + length] ?? "");
      const length = looksIdentifying(token) ? token.length : this.lengths.find(isKnown);
      if (index >= from && length) [kept, from] = [kept + text.slice(from, index) + ID_REMOVED, index + length];
    }
    return kept + text.slice(from);
  }

  private words<Given>(text: Given): Given | string {
    if (typeof text !== "string" || text === "") return text;
    return this.freeText ? this.withoutIds(text) : WITHHELD;
  }

  private personOf(id: string) {
    const alias = this.aliases.get(id) ?? { id: `p${String(this.aliases.size + 1).padStart(5, "0")}`, personal: true };
    this.aliases.set(id, alias);
    return alias.id;
  }

  /** Replaces a human coder's name with a number, in order of first appearance, unless free text is shared. */
  private coderOf(coder: Coder): Coder {
    if (this.freeText || coder.kind !== "person" || coder.origin !== "real") return coder;
    const name = this.coders.get(coder.name) ?? `Coder ${this.coders.size + 1}`;
    this.coders.set(coder.name, name);
    return { ...coder, name };
  }

  private aliasOf(setup: Setup, { id, condition, repeat, persona }: ModelRespondent): Alias {
    const personal = setup.kind === "twins" || setup.kind === "imported" || persona?.twinOf !== undefined;
    if (!persona || (!personal && this.withoutIds(persona.id) === persona.id)) return { id, personal };
    const twinOf = persona.twinOf === undefined ? undefined : this.personOf(persona.twinOf);
    const role = twinOf ?? this.roles.get(persona.id) ?? `r${String(this.roles.size + 1).padStart(5, "0")}`;
    if (!twinOf) this.roles.set(persona.id, role);
    return { id: `${setup.id}-${condition}-${role}-${repeat}`, personal, role, twinOf };
  }

  dataset(dataset: Dataset): Dataset {
    const { closed } = variablesIn(dataset);
    const values = (given: Iterable<[string, Value]>) =>
      [...given].map(([id, value]): [string, Value] => [id, closed.has(id) ? value : this.words(value)]);
    const participants = dataset.participants.map(
      ({ override, ...one }): Participant => ({
        ...one,
        id: this.personOf(one.id),
        answers: new Map(values(one.answers)),
        demographics: Object.fromEntries(values(Object.entries(one.demographics))),
        ...(override && { override: { ...override, reason: this.words(override.reason) } }),
      }),
    );
    const respondentOf = (setup: Setup, one: ModelRespondent): ModelRespondent => {
      const alias = this.aliasOf(setup, one);
      this.aliases.set(one.id, alias);
      const { persona } = one;
      if (!persona) return one;
      const given = Object.entries(persona.columns);
      const columns = alias.personal ? values(given) : given.map(([name, value]) => [name, this.impersonal(value)]);
      return {
        ...one,
        id: alias.id,
        answers: alias.personal ? new Map(values(one.answers)) : one.answers,
        persona: {
          id: alias.role ?? persona.id,
          columns: Object.fromEntries(columns),
          ...(alias.twinOf && { twinOf: alias.twinOf }),
          ...(persona.weight !== undefined && { weight: persona.weight }),
        },
      };
    };
    const setups = dataset.setups.map((setup) => ({
      ...setup,
      // A persona's description stands in the system message.
      ...(setup.example && { example: { ...setup.example, system: this.impersonal(setup.example.system) } }),
      respondents: setup.respondents.map((one) => respondentOf(setup, one)),
    }));

    const renamed = <T>(byRespondent: ReadonlyMap<string, T>) =>
      new Map([...byRespondent].map(([id, value]) => [this.aliases.get(id)?.id ?? this.personOf(id), value]));
    const coded = new Map(
      dataset.codedTexts?.map((one) => {
        const revised = one.revisedFrom && { revisedFrom: renamed(one.revisedFrom) };
        return [
          one,
          {
            ...one,
            coder: this.coderOf(one.coder),
            rankings: renamed(one.rankings),
            uncoded: renamed(one.uncoded),
            ...revised,
          },
        ];
      }),
    );
    const auditMatches = dataset.auditMatches?.map(({ source, respondent, passage, ...match }) => {
      const { id, personal } = this.aliases.get(respondent) ?? { id: this.personOf(respondent), personal: true };
      return {
        ...match,
        source: (source && coded.get(source)) ?? null,
        respondent: id,
        passage: personal ? this.words(passage) : passage,
      };
    });
    return {
      ...dataset,
      participants,
      setups,
      auditMatches,
      codedTexts: dataset.codedTexts && [...coded.values()],
      subsamples: dataset.subsamples?.map((one) => ({ ...one, chances: one.chances && renamed(one.chances) })),
      explanationWords: dataset.explanationWords && renamed(dataset.explanationWords),
    };
  }

  private impersonal<Given>(cell: Given): Given | string {
    return typeof cell === "string" ? this.withoutIds(cell) : cell;
  }

  /** Wraps a data file to anonymise its rows, always read from `source`. Call `dataset(source)` first to assign ids. */
  file(file: DataFile, source: Dataset): DataFile {
    const { typed, itemsWithText } = variablesIn(source);
    const ofTwins = new Set(source.setups.flatMap(({ kind, role }) => (kind === "twins" ? role : [])));
    const key = file.id === "participants" ? "id" : "respondent";
    const holdsWords = (column: string, row: Row) => {
      if (file.id === "participants") return typed.has(column);
      if (VALUES.has(column))
        return column === "value" && row.variable
          ? typed.has(String(row.variable))
          : itemsWithText.has(String(row.item));
      return (
        WORDS.has(column) ||
        (column === "reason" && REASONS_IN.has(file.id)) ||
        (typed.has(column.replace(/^persona_/, "")) && column.startsWith("persona_"))
      );
    };
    const shared = (row: Row): Row[] => {
      const alias = this.aliases.get(String(row[key]));
      // Drop respondents who are not in the dataset, such as a model answering as a person who has withdrawn.
      if (!alias && row[key] !== undefined && (row.sample === undefined || ofTwins.has(String(row.sample)))) return [];
      for (const [column, cell] of Object.entries(row)) {
        if (typeof cell !== "string") continue;
        if (isPrivateText(file.id, column, row)) row[column] = this.words(cell);
        else if (file.id === "codes" && column === "coder") row[column] = this.coders.get(cell) ?? cell;
        else if (alias?.personal && file.id !== "participants" && TIMES.has(column)) row[column] = cell.slice(0, 10);
        else if (alias?.personal && REPLY_FILES.has(file.id) && OF_PROMPT.has(column)) row[column] = null;
        else if (alias?.twinOf && SHOWN.has(column)) row[column] = WITHHELD;
        else if (alias?.personal && holdsWords(column, row)) row[column] = this.words(cell);
        else if (!alias?.personal && /^(persona_|system$|role$)/.test(column)) row[column] = this.withoutIds(cell);
      }
      return [
        Object.assign(
          row,
          alias && { [key]: alias.id },
          alias?.role && { role: alias.role, twin_of: alias.twinOf ?? null },
        ),
      ];
    };
    return {
      ...file,
      columns: () => file.columns(source),
      async *pages(_, db) {
        for await (const page of file.pages(source, db))
          yield { rows: page.rows.flatMap((row) => shared({ ...row, ...page.shared })) };
      },
    };
  }
}

function variablesIn({ study }: Dataset) {
  const items = [...study.demographics, ...study.items];
  const variables = items.flatMap(variablesOf);
  const texts = variables.filter(({ measure }) => measure === "text");
  return {
    /** The variables whose values are numbers or option ids. Any other answer is treated as free text. */
    closed: new Set(variables.flatMap(({ id, measure }) => (measure === "text" ? [] : id))),
    typed: new Set([...texts.map(({ id }) => id), ...items.map(({ id }) => `${id}_explanation`)]),
    itemsWithText: new Set(texts.map(({ item }) => item)),
  };
}
