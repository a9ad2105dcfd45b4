import { IdSet } from "../base/words/names.js";
import { type ChoiceList, entriesOf, type ListedChoice } from "./choices.js";
import { coloursIn } from "./colours.js";
import type { ItemFormat } from "./formats.js";
import * as formats from "./formats.js";
import { unreadIn, unreadNote } from "./lenient.js";
import { fromHtml, picturePipe } from "./markdown.js";
import type { ConversionNotes } from "./notes.js";
import { headingsAbove, recodingNote, type ScaleFinder, type ScalePoints } from "./scales.js";
import { changesThePage, hasCode } from "./scripts.js";
import type { Logic, QsfQuestion } from "./survey-file.js";
import { addValidation } from "./validation.js";

/** An item for the study file. Its texts still contain Qualtrics's `${…}` placeholders. */
export type WrittenItem = { id: string; text: string; type?: string } & Record<string, unknown>;

/** One item of a question: the whole question, or one row or cell of it. */
export interface ItemRow extends Pick<ItemFormat, "answers" | "codes" | "labels" | "isContact"> {
  item: WrittenItem;
  /** The question, or its part, and the row's number there, by which Qualtrics's logic refers to it. */
  question: string;
  key: string | null;
  logic: Logic;
  /** Maps each of the item's variable ids to its column (ImportId) in a Qualtrics export. */
  columns: Record<string, string>;
}

export interface CarriedQuestion {
  /** The question's text. In a matrix or the like, it introduces the rows. */
  paragraphs: string[];
  rows: ItemRow[];
  hasRows: boolean;
  shuffle: boolean;
  unsettled: string[];
}

const SEVERAL = /^(MAVR|MAHR|MACOL|MSB|MultipleAnswer)$/;
const MAX_OPTIONS = 300;

/** What one way of answering makes of a question. `words` are shown with it, but belong to no answer. */
interface Converted {
  rows: ItemRow[];
  hasRows: boolean;
  words?: string[];
}

interface Closed {
  format: ItemFormat;
  words: string[];
  scale: ScalePoints | null;
}

export class QuestionConverter {
  /** By its words and answers, the first question that had them, with the value of each answer. */
  private readonly originals = new Map<string, Closed & { values: (string | undefined)[] }>();
  readonly scales = new Map<string, { id: string; scale: object }>();
  private readonly scaleNames = new IdSet();

  constructor(
    private readonly names: IdSet,
    private readonly notes: ConversionNotes,
    private readonly finder: ScaleFinder,
  ) {}

  /** Converts a question, or returns null if no item type fits. A descriptive text converts with no rows. */
  convert(question: QsfQuestion): CarriedQuestion | null {
    const { QuestionType: type, Selector, SubSelector, GraphicsDescription, parts } = question;
    const choices = entriesOf(question, "Choices");
    const converted = type === "DB" ? { rows: [], hasRows: false } : this.itemsOf(question, choices);
    if (!converted || (type !== "DB" && converted.rows.length === 0)) return null;

    const { paragraphs, lost } = fromHtml(question.QuestionText, { withPictures: true });
    const address = question.Graphics ?? question.URL;
    // A text that was once a graphic keeps the graphic's address.
    const hasGraphic = address && (type !== "DB" || Selector === "GRB");
    const own = Selector === "GRB" && SubSelector === "WOTXB" ? [] : paragraphs;
    const words = converted.words?.filter(Boolean).join(" – ");
    const carried: CarriedQuestion = {
      paragraphs: [...own, ...(hasGraphic ? [picturePipe(address, GraphicsDescription)] : [])],
      ...{ rows: converted.rows, hasRows: converted.hasRows, shuffle: converted.hasRows && choices.shuffle },
      unsettled: [],
    };
    if (words) carried.paragraphs.push(`${carried.paragraphs.pop() ?? ""} (${words})`.trim());
    const lists = type === "DB" ? [] : [choices, ...[question, ...parts].map((one) => entriesOf(one, "Answers"))];
    carried.unsettled = [...this.differences(question, lists, carried.hasRows, lost)];
    if (!addValidation(question, carried.rows))
      this.notes.changed(question, "Its validation is not applied here. Write a validIf for it, if you need one.");
    return carried;
  }

  private itemsOf(question: QsfQuestion, choices: ChoiceList): Converted | null {
    const { QuestionType: type, Selector: selector = "", SubSelector: subSelector = "" } = question;
    const answers = entriesOf(question, "Answers");
    const whole = (format: ItemFormat, column = "") => ({
      rows: [this.row(question, null, format, column)],
      hasRows: false,
    });
    const each = (format: (row: ListedChoice) => ItemFormat) => ({
      rows: choices.entries.flatMap((row) => [
        this.row(question, row, format(row), `_${row.key}`),
        ...this.boxBeside(question, row),
      ]),
      hasRows: true,
    });
    const count = (type === "Matrix" ? answers : choices).entries.length;
    const isList = count > 0 && count <= MAX_OPTIONS;
    const headings = headingsAbove(question);

    if (question.parts.length > 0) return this.partsOf(question, choices);
    if (type === "MC" && isList) {
      const { format, words } = this.closed(question, choices, SEVERAL.test(selector));
      return { ...whole(format), words };
    }
    if (type === "Matrix" && /^(Likert|Bipolar)$/.test(selector) && isList) {
      const list = selector === "Bipolar" ? { ...answers, shuffle: false } : answers;
      const { format, words, scale } = this.closed(question, list, SEVERAL.test(subSelector));
      return {
        ...each((row) => (selector === "Bipolar" && scale ? formats.bipolar(format, row, scale) : format)),
        words,
      };
    }
    if (type === "Matrix" && /^(TE|CS)$/.test(selector) && isList)
      return { ...this.cells(question, choices, answers), words: headings };
    if (type === "TE")
      return selector === "FORM"
        ? each((row) => formats.typed(question, row))
        : whole(formats.typed(question), "_TEXT");
    if (type === "Slider")
      return { ...each((row) => formats.slider(question, row)), words: headings.length === 1 ? headings : [] };
    if (type === "RO" && isList && count > 1) return whole(formats.ranking(choices));
    if (type !== "CS" || !isList) return null;
    const allocation = formats.allocation(question, choices);
    if (allocation) return { ...whole(allocation), words: headings };
    if (/^H(SLIDER|BAR)$/.test(selector))
      return { ...each((row) => formats.slider(question, row)), words: headings.length === 1 ? headings : [] };
    return each((row) => formats.amount(question, row));
  }

  /** The items of a side-by-side or profile matrix, row by row. */
  private partsOf(question: QsfQuestion, choices: ChoiceList): Converted | null {
    const parts = question.parts.map((part) => {
      const found = this.itemsOf(part, entriesOf(part, "Choices"));
      const heading = [...fromHtml(part.QuestionText, { withPictures: true }).paragraphs, ...(found?.words ?? [])];
      if (!found) this.notes.leftOut(question, `Its part ${part.QuestionID} has no answers that fit an item.`);
      return (found?.rows ?? []).map((row) => ({
        ...row,
        item: { ...row.item, text: [row.item.text, ...heading].filter(Boolean).join(" – ") },
      }));
    });
    const rows = choices.entries.flatMap((row) => [
      ...parts.flat().filter(({ key }) => key?.split("/")[0] === row.key),
      ...this.boxBeside(question, row),
    ]);
    return { rows, hasRows: true };
  }

  /** A matrix with a box to type in for each row and column. */
  private cells(question: QsfQuestion, choices: ChoiceList, answers: ChoiceList): Converted {
    const rows = choices.entries.flatMap((row) => [
      ...answers.entries.map((answer) => {
        const cell = {
          ...row,
          key: `${row.key}/${answer.key}`,
          label: [row.label, answer.label].filter(Boolean).join(" – "),
        };
        const format = question.Selector === "CS" ? formats.amount(question, cell) : formats.typed(question);
        return this.row(question, cell, format, `_${row.key}_${answer.key}`);
      }),
      ...this.boxBeside(question, row),
    ]);
    return { rows, hasRows: true };
  }

  /** The box in which a respondent names a row, as for "Other". */
  private boxBeside(question: QsfQuestion, row: ListedChoice): ItemRow[] {
    if (!row.TextEntry || question.QuestionType === "TE" || question.partOf) return [];
    const format = { answers: new Map(), codes: {}, labels: {}, settings: { type: "text", required: false } };
    return [this.row(question, { ...row, key: `${row.key}/TEXT` }, format, `_${row.key}_TEXT`)];
  }

  private row(question: QsfQuestion, row: ListedChoice | null, format: ItemFormat, column: string): ItemRow {
    // The rows of a profile matrix are exported as those of any matrix.
    const [source = ""] = question.QuestionID.split("/");
    const { DataExportTag: tag = source, Choices, ChoiceDataExportTags, Validation } = question;
    const isOneOfSeveral = row && (Choices.size > 1 || row.key.includes("/"));
    const wanted = (row && ChoiceDataExportTags.get(row.key)) || (isOneOfSeveral ? `${tag.trim()}_${row.key}` : tag);
    const { settings, further = [], test, ...meanings } = format;
    if (format.isContact)
      this.notes.changed(question, "It asks for an e-mail address or a phone number. An import leaves those out.");
    const id = this.claim(wanted, source, [...further.map(([suffix]) => suffix), "_nonanswer"]);
    const isForced =
      Validation.Settings.ForceResponse || (question.QuestionType === "TE" && row?.TextEntryForceResponse);
    const isRequired = isForced || settings.type === "allocation";
    const item = {
      ...{ id, text: row?.label ?? "", ...(!isRequired && { required: false }), ...settings },
      ...(row?.fixed && { fixed: true }),
      ...(test && { validIf: { item: id, ...test } }),
    };
    const columns = Object.fromEntries(
      [["", ""], ...further].map(([suffix, ending]) => [id + suffix, source + column + ending]),
    );
    return { item, question: source, key: row?.key ?? null, logic: row?.DisplayLogic ?? [], columns, ...meanings };
  }

  /** Reserves an id for an item, together with those of its further data columns, such as `q1_4_text`. */
  private claim(wanted: string, question: string, suffixes: string[]): string {
    const room = 60 - Math.max(...suffixes.map(({ length }) => length));
    const isFree = (id: string) => suffixes.every((suffix) => !this.names.has(id + suffix));
    let id = this.names.claim(
      this.names.has(wanted) || !isFree(wanted) ? `${wanted}_${question}` : wanted,
      question,
      room - 4,
    );
    while (!isFree(id)) id = this.names.claim(question, "item", room - 4);
    for (const suffix of suffixes) this.names.claim(id + suffix, id, Infinity);
    return id;
  }

  /** A copy of an earlier question gets that one's values, whatever its own codes, so that the two can be one item. */
  private closed(question: QsfQuestion, list: ChoiceList, several: boolean): Closed {
    const own = this.byOwnCodes(question, list, several);
    if (several || question.partOf || own.format.further?.length) return own;
    const key = JSON.stringify([
      fromHtml(question.QuestionText).paragraphs.at(-1),
      list.shuffle,
      Boolean(own.scale),
      list.entries.map(({ label, fixed }) => [label, fixed]),
      question.QuestionType === "Matrix" && entriesOf(question, "Choices").entries.map(({ label }) => label),
      headingsAbove(question),
    ]);
    const valuesOf = ({ format }: Closed, { entries }: ChoiceList) => entries.map(({ key }) => format.answers.get(key));
    const first = this.originals.get(key) ?? { ...own, values: valuesOf(own, list) };
    this.originals.set(key, first);
    const same = new Map(valuesOf(own, list).map((value, place) => [value, first.values[place] ?? ""]));
    if ([...same].every(([value, other]) => value === other)) return own;
    this.notes.changed(question, "It has the words of an earlier question but other codes. Here it has that one's.");
    const recoded = (pairs: Iterable<[string, string]>) =>
      [...pairs].map(([from, to]) => [from, same.get(to) ?? to] as const);
    const { answers, codes, labels } = own.format;
    const format = {
      ...first.format,
      answers: new Map(recoded(answers)),
      codes: Object.fromEntries(recoded(Object.entries(codes))),
      labels: Object.fromEntries(recoded(Object.entries(labels))),
    };
    return { ...first, format };
  }

  private byOwnCodes(question: QsfQuestion, list: ChoiceList, several: boolean): Closed {
    const scale = several || list.shuffle ? null : this.finder.find(question, list.entries);
    const note = (text: string) => this.notes.changed(question, text);
    if (new Set(list.entries.map(({ code }) => code)).size < list.entries.length)
      note(
        "Several of its choices share a code, so an export with codes cannot tell them apart. Export with choice text.",
      );
    if (!scale) return { format: formats.options(question, list, several), words: headingsAbove(question), scale };

    const { step, unplaced } = scale;
    const recoding = recodingNote(scale);
    if (recoding) note(recoding);
    if (Math.abs(step) > 1)
      note(`Its answers become a slider in steps of ${Math.abs(step)}, so that they have a mean.`);
    return { format: formats.rating(scale, (written) => this.scaleId(written)), words: unplaced, scale };
  }

  scaleId(scale: object): string {
    const key = JSON.stringify(scale);
    const known = this.scales.get(key) ?? {
      id: this.scaleNames.claim(`scale_${this.scales.size + 1}`, "scale"),
      scale,
    };
    this.scales.set(key, known);
    return known.id;
  }

  /** Reports all else in which the question differs here, and yields what makes its items unsettled. */
  private *differences(
    question: QsfQuestion,
    lists: ChoiceList[],
    hasRows: boolean,
    lost: string[],
  ): Generator<string> {
    const { QuestionType: type, QuestionJS = "", DefaultChoices, GradingData } = question;
    const unsettled = (text: string) => this.notes.unsettled(question, text);
    const changed = (text: string) => void this.notes.changed(question, text);
    const entries = lists.flatMap((list) => list.entries);
    const options = lists.slice(hasRows ? 1 : 0).flatMap((list) => list.entries);

    for (const loss of new Set([...lost, ...entries.flatMap((entry) => entry.lost)]))
      yield unsettled(`It holds ${loss}, which cannot be carried over. Describe or replace it.`);
    if (hasCode(QuestionJS) && changesThePage(QuestionJS))
      yield unsettled("It has a script, which cannot be carried over. Check whether that changed what people saw.");
    else if (hasCode(QuestionJS))
      changed("Its script is left out. It only set embedded data, or hid the page's buttons.");
    if (options.some(({ DisplayLogic }) => DisplayLogic.length > 0))
      yield unsettled(
        "It hides choices from some people; here all are shown. Make an item for each version, with a showIf.",
      );
    if (lists.some(({ isSampled }) => isSampled))
      yield unsettled("It showed each person a random few of its choices; here all are shown.");
    if (type !== "Slider" && hasDefault(DefaultChoices))
      yield unsettled("It came with an answer filled in; here it starts empty.");
    if (question.DynamicChoices.Locator || question.DynamicAnswers.Locator)
      yield unsettled("It takes further choices from elsewhere. Write them out.");
    const colours = coloursIn([question.QuestionText ?? "", ...entries.map(({ Display = "" }) => Display)]);
    if (colours === "meant") yield unsettled("Its colours are lost, and its words may refer to them. Reword it.");
    if (colours === "decoration") changed("Its colours are left out.");
    const unread = unreadIn(question, "Language", "DefaultChoices");
    if (unread.length > 0) yield unsettled(unreadNote(unread));

    if (lists.some(({ isReversed }) => isReversed))
      changed("It showed some people its answers in reverse order; here all get one order.");
    if (GradingData) changed("Its scoring is left out. Write a score, or mark it as a check.");
    if (/^(RO|CS)$/.test(type) && !hasRows && entries.some(({ TextEntry }) => TextEntry))
      changed("The box to type in beside one of its choices is left out.");
    if (type === "MC" && entries.some(({ TextEntry, TextEntryValidation }) => TextEntry && TextEntryValidation))
      changed("What is typed beside its choices is not validated here.");
  }
}

/** Whether any default answer is set. Qualtrics keeps the entry of one that was cleared. */
function hasDefault(part: unknown): boolean {
  if (part === null || typeof part !== "object") return Boolean(part) && part !== "false";
  return [...(part instanceof Map ? part.values() : Object.values(part))].some(hasDefault);
}
