// Qualtrics's Loop & Merge, which becomes a section's `each`.
import { entriesOf } from "./choices.js";
import type { Conversion, Where } from "./conversion.js";
import type { QsfBlock, QsfSurvey } from "./survey-file.js";
import { not, type When } from "./when.js";

/** The placeholder for a round's number, with which the ids in a loop start. */
export const LOOP_NUMBER = "loop";
const MOST_ROUNDS = 200;

/** One round of a loop. Its `number` is the prefix of its columns in an export. */
interface Round {
  number: string;
  fields: Map<string, string | undefined>;
}

const sourceOf = ({ Options }: QsfBlock) =>
  (Options.Looping === "Question" && Options.LoopingOptions.Locator?.split("/")[2]) || "";

export function roundsOf(block: QsfBlock, survey: QsfSurvey): Round[] {
  const { Static, Locator = "" } = block.Options.LoopingOptions;
  const source = survey.questions.get(sourceOf(block));
  const most = Math.min(Number(/NumericResponse\?v=(\d+)/.exec(Locator)?.[1] ?? 0), MOST_ROUNDS);
  const own =
    most > 0
      ? Array.from({ length: most }, (_, index) => ({ key: `${index + 1}`, Display: `${index + 1}` }))
      : source && entriesOf(source, "Choices").entries;
  const rounds = own?.length
    ? own.map(({ key, Display }) => ({ number: key, fields: new Map([...(Static.get(key) ?? []), ["1", Display]]) }))
    : [...Static].map(([number, fields]) => ({ number, fields }));
  return rounds.length > 0 ? rounds : [{ number: "1", fields: new Map() }];
}

function orderOf(block: QsfBlock, rounds: number) {
  const { Randomization, TotalRandSubset } = block.Options.LoopingOptions;
  const size = Number(TotalRandSubset);
  const sample = Randomization === "Subset" && size > 0 && size < rounds ? { size } : undefined;
  return { shuffle: Randomization === "All" || Randomization === "Subset" || undefined, sample };
}

/** Collects the values that each loop's texts take from its rounds. */
export class LoopFields {
  private readonly columns = new Map<QsfBlock, Map<string, string[]>>();

  constructor(private readonly conversion: Conversion) {}

  /** The placeholder for `${lm://WHAT}`. Null for a count that differs between respondents. */
  placeholder(block: QsfBlock, what: string, textOf: (value: string) => string): string | null {
    const rounds = roundsOf(block, this.conversion.survey);
    const { shuffle, sample } = orderOf(block, rounds.length);
    const isChosen = block.Options.Looping === "Question";
    const field = /^Field\/(\d+)$/.exec(what)?.[1];
    if (what === "TotalLoops" && !isChosen) return textOf(String(sample?.size ?? rounds.length));
    if (!field && !(what === "CurrentLoopNumber" && !shuffle && !isChosen)) return null;
    const texts = rounds.map(({ fields }, index) => textOf(field ? (fields.get(field) ?? "") : String(index + 1)));
    const columns = this.columns.get(block) ?? new Map<string, string[]>();
    this.columns.set(block, columns);
    // One field may give several texts, as when it is also part of a picture's address.
    let name = field ? `loop_field_${field}` : "loop_round";
    while (columns.has(name) && String(columns.get(name)) !== String(texts)) name += "_x";
    columns.set(name, texts);
    return `{${name}}`;
  }

  /** The settings of a loop's section, once its texts are filled, and the rule for each round. Null if that is lost. */
  section(block: QsfBlock, where: Where): { settings: object; when: When | null } {
    const { Locator = "" } = block.Options.LoopingOptions;
    const rounds = roundsOf(block, this.conversion.survey);
    const picks = /\/(Selected|Unselected)Choices(TextEntry)?$/.exec(Locator)?.[1];
    const [source, second] = (picks && this.conversion.rowsOf(sourceOf(block), where)) || [];
    const isChosen = source && !second && rounds.every(({ number }) => source.answers.has(number));
    const each = rounds.map(({ number }, index) => ({
      [LOOP_NUMBER]: number,
      ...Object.fromEntries([...(this.columns.get(block) ?? [])].map(([name, texts]) => [name, texts[index]])),
      ...(isChosen && { loop_answer: source.answers.get(number) }),
    }));
    const chosen = isChosen ? { item: source.item.id, oneOf: ["{loop_answer}"] } : null;
    const isForAll = block.Options.Looping !== "Question" || /AllChoices/.test(Locator);
    return {
      settings: { each, ...orderOf(block, each.length) },
      when: isForAll || (chosen && (picks === "Selected" ? chosen : not(chosen))),
    };
  }
}
