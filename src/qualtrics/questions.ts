import { IdSet } from "../base/words/names.js";
import { type ChoiceList, entriesOf, type ListedChoice } from "./choices.js";
import { coloursIn } from "./colours.js";
import type { ItemFormat } from "./formats.js";
import * as formats from "./formats.js";
import { unreadIn, unreadNote } from "./lenient.js";
import { fromHtml, picturePipe } from "./markdown.js";
import { type ConversionNotes, withFirstWords } from "./notes.js";
import { lossNote, PREFILLED, REVERSED } from "./remarks.js";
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
  /** Whether its rows are statements that share their answers, which Qualtrics shows as one table. */
  isGrid: boolean;
  unsettled: string[];
}

const SEVERAL = /^(MAVR|MAHR|MACOL|MSB|MultipleAnswer)$/;
const MAX_OPTIONS = 300;
const MOST_COLUMNS = 11;

/** What one way of answering makes of a question. `words` are shown with it, but belong to no answer. */
interface Converted {
  rows: ItemRow[];
  hasRows: boolean;
  isGrid?: boolean;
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
    const converted: Converted | null = type === "DB" ? { rows: [], hasRows: false } : this.itemsOf(question, choices);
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
      isGrid: converted.isGrid ?? false,
      unsettled: [],
    };
    if (words) carried.paragraphs.push(`${carried.paragraphs.pop() ?? ""} (${words})`.trim());
    const lists = type === "DB" ? [] : [choices, ...[question, ...parts].map((one) => entriesOf(one, "Answers"))];
    carried.unsettled = [...this.differences(question, lists, carried.hasRows, lost)];
    if (!addValidation(question, carried.rows))
      this.notes.changed(
        question,
        "Qualtrics checked its answer before people could go on (validation). That check is not made here. If you need it, add a rule for which answers are accepted.",
      );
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
        // A drop-down list in each row may have far more answers than a table has room for.
        isGrid: format.settings.type !== "slider" && (subSelector !== "DL" || count <= MOST_COLUMNS),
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
      if (!found)
        this.notes.leftOut(
          question,
          `${withFirstWords("Its part", fromHtml(part.QuestionText).plain)} has no answers that Twinpanel can offer, and is left out. If you need it, add it as a question of its own.`,
        );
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
      this.notes.changed(
        question,
        "It asks for an e-mail address or a phone number. Those in your Qualtrics responses are not imported. Delete the question unless you need it from new participants.",
      );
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
    this.notes.changed(
      question,
      "It has the same words and answers as an earlier question, but Qualtrics coded the answers differently. Here both have the earlier question's codes, also in imported data. Check that this is what you meant.",
    );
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
        "Qualtrics gave several of its answers the same code, so numeric data cannot tell them apart. When you export your responses from Qualtrics, choose choice text instead of numeric values.",
      );
    const codes = list.entries.map(({ code }) => Number(code));
    const isRising = codes.every((code, place) => code > (codes[place - 1] ?? -Infinity));
    // Codes such as 0, 1, 2, 7 and 30 were given in order to be averaged.
    if (
      !scale &&
      !several &&
      question.RecodeValues.size > 0 &&
      isRising &&
      codes.filter((code, place) => code - (codes[place - 1] ?? code) > 1).length > 1
    )
      note(
        `Qualtrics coded its answers ${codes.join(", ")}. Here they are categories, so the report gives the share of each, and no mean of those numbers.`,
      );
    if (!scale) return { format: formats.options(question, list, several), words: headingsAbove(question), scale };

    const { step, unplaced } = scale;
    const recoding = recodingNote(scale);
    if (recoding) note(recoding);
    if (Math.abs(step) > 1)
      note(
        `Its answers are numbers in steps of ${Math.abs(step)}, so here it is a slider with those steps, and has a mean. Look at it in the preview.`,
      );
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

    for (const loss of new Set([...lost, ...entries.flatMap((entry) => entry.lost)])) yield unsettled(lossNote(loss));
    if (hasCode(QuestionJS) && changesThePage(QuestionJS))
      yield unsettled(
        "In Qualtrics, it ran a script (JavaScript), which does not run here. Check in Qualtrics's preview whether the script changed what people saw or could do.",
      );
    else if (hasCode(QuestionJS))
      changed(
        "Its script (JavaScript) does not run here. It only set embedded data or hid the page's buttons. If it made people wait, give the page a least reading time.",
      );
    if (options.some(({ DisplayLogic }) => DisplayLogic.length > 0))
      yield unsettled(
        "In Qualtrics, some of its answers were hidden from some people. Here everyone sees all of them. Make a copy of the question for each version, with a rule for who is shown it.",
      );
    if (lists.some(({ isSampled }) => isSampled))
      yield unsettled(
        "In Qualtrics, each person got a random few of its answers or rows. Here everyone gets all of them. Decide whether that will do, or delete some.",
      );
    if (type !== "Slider" && hasDefault(DefaultChoices)) yield unsettled(PREFILLED);
    if (question.DynamicChoices.Locator || question.DynamicAnswers.Locator)
      yield unsettled(
        "In Qualtrics, it took some of its answers or rows from elsewhere, such as a reusable list. Those are missing here. Add them.",
      );
    const colours = coloursIn([question.QuestionText ?? "", ...entries.map(({ Display = "" }) => Display)]);
    if (colours === "meant")
      yield unsettled(
        "Its text had colours, which are lost here, and its words may refer to them. Reword it if they do.",
      );
    if (colours === "decoration")
      changed("Its text had colours, which are lost here. If they marked something important, use bold or italics.");
    const unread = unreadIn(question, "Language", "DefaultChoices");
    if (unread.length > 0) yield unsettled(unreadNote(unread));

    if (lists.some(({ isReversed }) => isReversed)) changed(REVERSED);
    if (GradingData)
      changed(
        "Its scoring in Qualtrics is left out. If you need it, add the question to a score, or make it an attention or manipulation check.",
      );
    if (/^(RO|CS)$/.test(type) && !hasRows && entries.some(({ TextEntry }) => TextEntry))
      changed("The box to type in beside one of its answers is left out. If you need it, add a text question below.");
    if (type === "MC" && entries.some(({ TextEntry, TextEntryValidation }) => TextEntry && TextEntryValidation))
      changed(
        "Qualtrics checked what people typed beside an answer, such as that it was a number. Here any text is accepted. If that matters, ask for it in a question of its own.",
      );
  }
}

/** Whether any default answer is set. Qualtrics keeps the entry of one that was cleared. */
function hasDefault(part: unknown): boolean {
  if (part === null || typeof part !== "object") return Boolean(part) && part !== "false";
  return [...(part instanceof Map ? part.values() : Object.values(part))].some(hasDefault);
}
