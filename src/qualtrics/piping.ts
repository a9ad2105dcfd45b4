import { LABELLED_BLANK } from "../instrument/blanks.js";
import { withTexts } from "../instrument/shown-page.js";
import { randomValues } from "./chance.js";
import { isLoop } from "./choices.js";
import type { Conversion, Where } from "./conversion.js";
import { LoopFields } from "./loops.js";
import { fromHtml, PIPE } from "./markdown.js";
import type { GatheredPictures, WantedPicture } from "./pictures.js";
import { lossNote } from "./remarks.js";

/** Is told, in a sentence or two, what could not be filled in and what to do about it. */
type OnLoss = (note: string) => void;

const QUOTABLE =
  /^(ChoiceGroup\/SelectedChoices(TextEntry)?|Choice(Text|Numeric)EntryValue(\/\w+)*|SelectedAnswer\/\w+|TotalSum)$/;
const PICTURE_ID = /^IM_\w+$/;

const ADD_PICTURE = "Add the picture and delete the gap in square brackets";

/** What piped text shows, by the letters that start it. */
const PIPED_THINGS = new Map([
  ["q", "a part of another question or of its answer"],
  ["date", "a date or time"],
  ["lm", "a detail of the Loop & Merge round"],
  ["gr", "a score"],
  ["m", "a detail from the contact list"],
  ["loc", "the person's location"],
  ["qo", "a quota's count"],
  ["rand", "a random number"],
]);

function pipedThing(source: string | undefined, field: string): string {
  if (source === "e") return `the embedded data “${field.slice(0, 60)}”`;
  return source === undefined ? "the result of a calculation" : (PIPED_THINGS.get(source) ?? "something of its own");
}

const decoded = (text: string) => new URLSearchParams(`text=${text}`).get("text") ?? "";

/** Turns Qualtrics's piped text (`${…}`), and pictures, into a study's placeholders. */
export class Piping {
  /** The placeholder that quotes an item's answer, by item id. */
  readonly quotes = new Map<string, string>();
  /** The random numbers that stand in texts. */
  readonly numbers: { id: string; values: string[] }[] = [];
  /** The pictures that the texts show, by address. */
  readonly wanted = new Map<string, WantedPicture>();
  readonly loops: LoopFields;

  constructor(
    private readonly conversion: Conversion,
    private readonly pictures: GatheredPictures | undefined,
  ) {
    this.loops = new LoopFields(conversion);
  }

  /** Fills the texts in `part`. What has no counterpart becomes `blank`. */
  filled<T>(part: T, where: Where, onLoss: OnLoss, blank = LABELLED_BLANK): T {
    return withTexts(part, (text) => text.replace(PIPE, (pipe) => this.filling(pipe, where, onLoss) ?? blank));
  }

  /** The value of a field or of a loop's row, which is HTML, as Markdown. */
  markdown(html: string, where: Where, onLoss: OnLoss): string {
    const { paragraphs, lost } = fromHtml(html, { withPictures: true });
    for (const loss of lost) onLoss(lossNote(loss, "its piped text"));
    return this.filled(paragraphs.join("\n\n"), where, onLoss);
  }

  private filling(pipe: string, where: Where, onLoss: OnLoss): string | null {
    const [, source, subject = "", rest = ""] = /^\$\{(\w+):\/\/([^/]*)\/?(.*)\}$/.exec(pipe) ?? [];
    if (source === "picture") return this.picture([subject, ...rest.split("/")].map(decoded), where, onLoss);
    const filling =
      source === "q"
        ? this.quote(subject, rest, where, onLoss)
        : source === "rand"
          ? this.number(pipe)
          : this.varying(pipe, where, (value, at) => this.markdown(value, at, onLoss));
    if (filling !== null) return filling;
    const isOutside = source === "e" && this.conversion.embedded.isUnknown(rest);
    onLoss(
      isOutside
        ? `In Qualtrics, it showed embedded data that came from outside the survey. ${this.conversion.hasValues ? "Its values cannot be taken from your responses, so write" : "Convert the survey again together with its responses, which may hold the values, or write"} the words into the gaps in square brackets.`
        : `In Qualtrics, it showed ${pipedThing(source, rest)} as piped text, which cannot be filled in here. Write the words into the gap in square brackets.`,
    );
    return null;
  }

  /** A placeholder for a field or a loop's field, each of whose values `textOf` words. */
  private varying(pipe: string, where: Where, textOf: (value: string, at: Where) => string): string | null {
    const [, source, rest = ""] = /^\$\{(e|lm):\/\/(.*)\}$/.exec(pipe) ?? [];
    if (source === "e" && rest.startsWith("Field/"))
      return this.conversion.embedded.text(rest.slice("Field/".length), where, ({ value, path, earlier }) =>
        textOf(value, { path, settings: earlier }),
      );
    const { block, ...outside } = where;
    return source === "lm" && block && isLoop(block)
      ? this.loops.placeholder(block, rest, (value) => textOf(value, outside))
      : null;
  }

  private picture([address = "", description = "", width = ""]: string[], where: Where, onLoss: OnLoss): string | null {
    const [pipe] = address.match(PIPE) ?? [];
    const ofValue = (value: string, at: Where) =>
      value &&
      (this.picture([address.replace(pipe ?? "", () => value.trim()), description, width], at, onLoss) ??
        LABELLED_BLANK);
    if (pipe) {
      const filling = this.varying(pipe, where, ofValue);
      if (filling === null)
        onLoss(`In Qualtrics, it showed a picture that was chosen outside the survey. ${ADD_PICTURE}.`);
      return filling;
    }
    const { brand = "co1" } = this.conversion.survey;
    const whole = PICTURE_ID.test(address) ? `https://${brand}.qualtrics.com/CP/Graphic.php?IM=${address}` : address;
    this.wanted.set(whole, {
      address: whole,
      names: [...(this.wanted.get(whole)?.names ?? []), description].filter(Boolean),
    });
    const file = this.pictures?.found.get(whole)?.file;
    const words = fromHtml(description.replace(PIPE, "")).paragraphs.join(" ").replace(/[[\]]/g, "") || "A picture";
    if (file) return `![${words}](${file}${width && ` =${width}x`})`;
    const why = this.pictures?.missing.get(whole);
    onLoss(
      why
        ? `A picture is missing: ${why}. ${ADD_PICTURE}.`
        : `In Qualtrics, it showed a picture, which the survey's file does not hold. ${ADD_PICTURE}, or convert the survey again together with its pictures.`,
    );
    return null;
  }

  private number(pipe: string): string | null {
    const { values } = randomValues(pipe) ?? { values: [] };
    if (values.length < 2) return values[0] ?? null;
    const id = this.conversion.names.claimPlaceholder("random_number");
    this.numbers.push({ id, values });
    return `{${id}}`;
  }

  private quote(question: string, what: string, where: Where, onLoss: OnLoss): string | null {
    const { survey, names, shown } = this.conversion;
    const [kind, key, column] = what.split("/");
    const source = survey.questions.get(question);
    const fixed =
      kind === "QuestionText"
        ? source?.QuestionText
        : kind === "ChoiceDescription"
          ? source?.Choices.get(key ?? "")?.Display
          : undefined;
    if (fixed !== undefined) return fixed.match(PIPE) ? null : this.markdown(fixed, where, onLoss);
    const rows = this.conversion.rowsOf(question, { ...where, block: undefined });
    const row = rows?.find(
      (each) => each.key === null || each.key === [key, column].filter(Boolean).join("/") || rows.length === 1,
    );
    const isTypedBeside = kind === "ChoiceTextEntryValue" && row?.item.type !== "text" && row?.item.type !== "number";
    const isOnePart = key !== undefined && (row?.item.type === "allocation" || row?.item.type === "ranking");
    if (!row || isTypedBeside || isOnePart || !QUOTABLE.test(what) || (kind === "TotalSum" && rows?.length !== 1))
      return null;
    if (shown.get(question) === false) return "";
    const name = this.quotes.get(row.item.id) ?? names.claimPlaceholder(`${row.item.id}_answer`);
    this.quotes.set(row.item.id, name);
    return `{${name}}`;
  }
}
