// Fills in the texts of each unit, and decides which items rest on something that was lost.
import { BLANK, LABELLED_BLANK } from "../instrument/blanks.js";
import { namesIn } from "../instrument/draws.js";
import { textsIn } from "../instrument/shown-page.js";
import type { Conversion } from "./conversion.js";
import { fromHtml } from "./markdown.js";
import { titleOf } from "./notes.js";
import type { WrittenItem } from "./questions.js";
import type { QsfQuestion } from "./survey-file.js";
import type { Unit, Version } from "./units.js";
import { all, any, keyOf, not, showIf, testsChance, type When } from "./when.js";

export interface Placement extends Omit<Unit, "versions" | "unsettled"> {
  question: QsfQuestion;
  /** Qualtrics's ids of the question and of its copies in other arms. */
  sources: string[];
  paragraphs: string[];
  items: WrittenItem[];
  hasRows: boolean;
  shuffle: boolean;
  isGrid: boolean;
  /** Who of those in its section is shown it. */
  when: When;
  /** Whether it is shown, or worded, differently by chance. */
  differs: boolean;
  /** Whether more than one arm gets it. */
  isForAllArms: boolean;
}

/** Something that people saw and models will not, such as a picture. Later items may ask about it. */
interface Loss {
  /** The question or text that lacks it. */
  title: string;
  cause: string;
  when: When;
  /** How far it bears: on its own block, up to the next that asks something, or to the end. */
  reach: "block" | "next" | "survey";
}

export class Placer {
  /** For each item that several arms share, the items of Qualtrics's questions that it stands for. */
  readonly shared = new Map<string, { id: string; question: string }[]>();
  /** The questions behind each item, by the item's id as written. */
  readonly questions = new Map<string, QsfQuestion[]>();
  /** The ids of each question's items, by Qualtrics's id. */
  readonly itemIds = new Map<string, Set<string>>();
  losses: Loss[] = [];

  constructor(private readonly conversion: Conversion) {}

  /** `known` are the rules that hold for everyone in the unit's section. */
  place(unit: Unit, known: When[], inSection: When): Placement {
    const { conversion } = this;
    const { lotteries, notes } = conversion;
    const { versions, unsettled: inherited, ...layout } = unit;
    const [{ question }] = versions;
    const questions = [...new Set(versions.map((version) => version.question))];
    const sources = questions.map(({ QuestionID }) => QuestionID);
    const own = lotteries.simplify(any(versions.map(({ path }) => all(path.filter((rule) => !known.includes(rule))))));
    const reach = lotteries.simplify(any(versions.map(({ path }) => all(path))));
    const filled = versions.map((version) => this.filled(version));
    const [first] = filled as [(typeof filled)[number]];
    const whens = versions.map(({ path }) =>
      lotteries.simplify(all(path.filter((rule) => versions.some((other) => !other.path.includes(rule))))),
    );
    const unified = <T>(values: T[]) =>
      this.unified(values, whens, first.items[0]?.id ?? question.DataExportTag ?? "text");

    const lost = [...new Set(filled.flatMap((version) => version.lost))];
    const causes = [...new Set([...lost, ...inherited])];
    const earlier = this.losses.find(({ when }) => conversion.meet(when, reach));
    if (earlier) {
      const ending = causes.includes(earlier.cause)
        ? "Settle that one too."
        : `Settle that one first: ${earlier.cause}`;
      causes.push(`It may ask about ${earlier.title}, which comes before it. ${ending}`);
    }
    if (first.items.length > 0 && lost.length === 0)
      for (const one of questions) for (const cause of causes) notes.unsettled(one, cause);
    if (
      lost.length + inherited.length > 0 &&
      (first.items.length === 0 || filled.some(({ isStimulus }) => isStimulus))
    ) {
      // Without what sets an arm apart, a model would seem to miss the effect on any later question.
      const scope = first.items.length > 0 ? "block" : testsChance(reach) ? "survey" : "next";
      this.losses.push({
        title: titleOf(question),
        cause: lost[0] ?? inherited[0] ?? "",
        when: reach,
        reach: scope,
      });
    }

    const items = first.items.flatMap((_, index): WrittenItem[] => {
      const rows = filled.flatMap((version) => version.items[index] ?? []);
      const rules = filled.map((version) => version.rules[index] ?? true);
      const rule =
        new Set(rules.map(keyOf)).size === 1
          ? (rules[0] ?? true)
          : any(rules.map((one, at) => all([whens[at] ?? true, one])));
      const { id, validIf, scale } = rows[0] as WrittenItem;
      if (rows.some((row) => row.scale !== scale))
        notes.changed(
          question,
          "In Qualtrics, some conditions saw its scale the other way round. Imported answers keep their meaning, but here everyone sees one direction. If the direction is what you varied, models and new participants do not get that.",
        );
      const members = new Map(
        rows.map((row, at) => [row.id, { id: row.id, question: versions[at]?.question.QuestionID ?? "" }]),
      );
      if (members.size > 1) this.shared.set(id, [...members.values()]);
      if (rule === false)
        notes.leftOut(
          question,
          "By their display logic, some of its rows are shown to nobody, so they are left out. If someone should see them, add them again.",
        );
      if (rule === false) return [];
      this.questions.set(id, questions);
      for (const source of sources) this.itemIds.set(source, (this.itemIds.get(source) ?? new Set<string>()).add(id));
      const item: WrittenItem = unified(
        rows.map((row) => ({ ...row, id, validIf, ...(scale !== undefined && { scale }) })),
      );
      const required = rows.some((row) => row.required === false) ? false : undefined;
      const text = item.text || (first.items.length > 1 ? `(${index + 1})` : "");
      return [
        {
          ...item,
          text,
          required,
          fixed: (first.shuffle && item.fixed) || undefined,
          ...showIf(rule),
          unsettled: causes.join(" ") || undefined,
        },
      ];
    });
    const last = unified(filled.map(({ paragraphs }) => paragraphs.at(-1) ?? ""));
    const passage = unified(filled.map(({ paragraphs }) => paragraphs.slice(0, -1).join("\n\n")));
    const paragraphs = versions.length === 1 ? first.paragraphs : [passage, last].filter(Boolean);
    // A question with one row becomes an ordinary item, whose text ends with the row's.
    const hasRows = first.hasRows && items.length > 1;
    const row = hasRows ? "" : items[0]?.text;
    return {
      ...{
        ...layout,
        question,
        sources,
        items,
        hasRows,
        shuffle: first.shuffle,
        isGrid: filled.every(({ isGrid }) => isGrid),
      },
      paragraphs: row ? [...paragraphs.slice(0, -1), [...paragraphs.slice(-1), row].join("\n\n")] : paragraphs,
      differs:
        versions.length > 1 ||
        testsChance(reach) ||
        textsIn([paragraphs, items])
          .flatMap(namesIn)
          .some((name) => conversion.embedded.byChance.has(name)),
      isForAllArms: versions.length > 1 || !testsChance(reach),
      when: keyOf(own) === keyOf(inSection) || own,
    };
  }

  /** By the id of each arm's own item, the item that the arms share. */
  sharedAs(): Map<string, string> {
    return new Map([...this.shared].flatMap(([id, members]) => members.map((member) => [member.id, id] as const)));
  }

  /** Ends the losses that a block, which those of whom `when` holds get, has dealt with. */
  leaveBlock(when: When, asked: boolean): void {
    this.losses = this.losses.flatMap((loss) => {
      if (loss.reach === "survey" || (loss.reach === "next" && !asked)) return loss;
      const rest = this.conversion.lotteries.simplify(all([loss.when, not(when)]));
      return loss.reach === "next" && this.conversion.isPossible(rest) ? { ...loss, when: rest } : [];
    });
  }

  private filled(version: Version) {
    const { conversion } = this;
    const { question } = version;
    const { paragraphs, hasRows, shuffle, isGrid, unsettled } = conversion.carried.get(question.QuestionID) ?? EMPTY;
    const rows = conversion.rowsOf(question.QuestionID, version) ?? [];
    const lost = [...unsettled];
    const lose = (note: string) => lost.push(conversion.notes.unsettled(question, note));
    const fill = <T>(part: T) =>
      conversion.piping.filled(part, version, lose, rows.length > 0 ? BLANK : LABELLED_BLANK);
    const texts = fill(paragraphs).filter((paragraph) => paragraph.trim());
    const isStimulus = lost.length > unsettled.length || fromHtml(question.QuestionText).lost.length > 0;
    const rules = rows.map(({ logic }) => {
      const rule = conversion.rule(logic, version);
      if (rule === null)
        lose(
          "In Qualtrics, display logic showed some of its rows to some people only. That logic could not be carried over, so here everyone sees them. Give each a rule for who is shown it.",
        );
      return rule ?? true;
    });
    const items = rows.map(({ item: { validIf, ...item } }): WrittenItem => ({ ...fill(item), validIf }));
    return { paragraphs: texts, items, rules, hasRows, shuffle, isGrid, lost, isStimulus };
  }

  /** One value for all arms, with a placeholder for the words in which their texts differ. */
  private unified<T>(values: T[], whens: When[], name: string): T {
    const [first] = values as [T];
    if (values.every((value) => value === first)) return first;
    if (typeof first === "object" && first !== null) {
      const entries = Object.keys(first).map((key) => [
        key,
        this.unified(
          values.map((value) => Object(value)[key]),
          whens,
          name,
        ),
      ]);
      return (Array.isArray(first) ? entries.map(([, value]) => value) : Object.fromEntries(entries)) as T;
    }
    if (typeof first !== "string") return first;
    const texts = values.map((value) => String(value ?? "").split(/(?<= )/));
    const [words = []] = texts;
    const shortest = Math.min(...texts.map(({ length }) => length));
    const agreeing = (place: (index: number) => number, most: number) => {
      const differing = words.findIndex((_, index) =>
        texts.some((text) => text.at(place(index)) !== words.at(place(index))),
      );
      return Math.min(differing < 0 ? most : differing, most);
    };
    const start = agreeing((index) => index, shortest);
    const end = agreeing((index) => -1 - index, shortest - start);
    // The last arm's words also stand for those who are not shown it, since no text may be empty.
    const cases = texts.map((text, at) => ({
      if: at === texts.length - 1 || (whens[at] ?? true),
      text: text.slice(start, text.length - end).join(""),
    }));
    const middle = this.conversion.embedded.placeholder(`${name}_words`, cases);
    return [...words.slice(0, start), middle, ...words.slice(words.length - end)].join("") as T;
  }
}

const EMPTY = { paragraphs: [] as string[], hasRows: false, shuffle: false, isGrid: false, unsettled: [] };
