import { fromHtml, picturePipe } from "./markdown.js";
import type { AdvancedOrder, QsfBlock, QsfChoice, QsfQuestion } from "./survey-file.js";

/** A choice of a Qualtrics question. In a matrix, rows are called `Choices` and columns `Answers`. */
export interface ListedChoice extends QsfChoice {
  /** The choice's number in Qualtrics, which logic and export columns refer to. */
  key: string;
  /** The value in an export made with numeric codes. */
  code: string;
  /** The value in an export made with choice text. */
  exported: string;
  label: string;
  plain: string;
  lost: string[];
  fixed: boolean;
}

export interface ChoiceList {
  entries: ListedChoice[];
  shuffle: boolean;
  /** Some people got the choices in reverse order. */
  isReversed: boolean;
  /** Each person got only some of the choices. */
  isSampled: boolean;
}

export interface Place {
  id: string;
  fixed: boolean;
}

/** The order that Qualtrics's "advanced randomization" gives, in which marks stand for the parts that move. */
function advancedPlaces({ FixedOrder, RandomizeAll, RandomSubSet, ScaleReversal }: AdvancedOrder): Place[] {
  const [subset, reversal] = ["{~SubSet~}", "{~ScaleReversal~}"];
  const hasSubset = FixedOrder.includes(subset);
  const waiting = new Map([
    ["{~Randomized~}", [...RandomizeAll, ...(hasSubset ? [] : RandomSubSet)]],
    [subset, [...RandomSubSet]],
    [reversal, [...ScaleReversal]],
  ]);
  const lastPlaces = new Map(FixedOrder.map((mark, place) => [mark, place]));
  return FixedOrder.flatMap((mark, place): Place[] => {
    const ids = waiting.get(mark);
    if (!ids) return [{ id: mark, fixed: true }];
    return ids
      .splice(0, place === lastPlaces.get(mark) ? ids.length : 1)
      .map((id) => ({ id, fixed: mark === reversal }));
  });
}

/** Completes an order that lists only some of `ids`, as after an edit. */
export function placesOf(ids: string[], order: AdvancedOrder | null, fixed: boolean): Place[] {
  const advanced = order ? advancedPlaces(order) : [];
  const [known, all] = [new Set([...advanced.map(({ id }) => id), ...(order?.Undisplayed ?? [])]), new Set(ids)];
  const rest = [...all].filter((id) => !known.has(id)).map((id) => ({ id, fixed: fixed || advanced.length > 0 }));
  return [...advanced.filter(({ id }) => all.delete(id)), ...rest];
}

export function entriesOf(question: QsfQuestion, side: "Choices" | "Answers"): ChoiceList {
  const table = question[side];
  const { Type, Advanced, TotalRandSubset } =
    side === "Choices" ? question.Randomization : question.AnswerRandomization;
  const groups =
    side === "Choices" ? question.ChoiceGroupOrder.flatMap((id) => question.ChoiceGroups.get(id) ?? []) : [];
  const groupOf = new Map(groups.flatMap((group) => group.ChoiceGroupOrder.map((key) => [key, group])));
  const listed = [...(side === "Choices" ? question.ChoiceOrder : question.AnswerOrder), ...groupOf.keys()];
  const places = placesOf(listed.length > 0 ? listed : [...table.keys()], Type === "Advanced" ? Advanced : null, false);
  // Recode values apply to what is selected: the `Choices` of a multiple choice question, else the `Answers`.
  const coded = side === "Answers" || question.QuestionType === "MC";
  const entries = places.flatMap(({ id: key, fixed }): ListedChoice[] => {
    const choice = table.get(key);
    if (!choice) return [];
    const { paragraphs, plain, lost } = fromHtml(choice.Display, { withPictures: true });
    const { ImageLocation, Display } = choice.Image;
    const group = groupOf.get(key);
    const heading = group && !group.Options.HideTitle ? fromHtml(group.GroupLabel).paragraphs.join(" ") : "";
    const words = [heading && `${heading}:`, ImageLocation && picturePipe(ImageLocation, Display), ...paragraphs];
    const code = (coded && question.RecodeValues.get(key)) || key;
    const exported = (coded && fromHtml(question.VariableNaming.get(key)).plain) || plain;
    return [{ ...choice, key, code, exported, label: words.filter(Boolean).join(" "), plain, lost, fixed }];
  });

  const isAdvanced = Type === "Advanced";
  return {
    entries,
    shuffle:
      Type === "All" ||
      Type === "SubSet" ||
      (isAdvanced && Advanced.FixedOrder.length > 0 && entries.filter(({ fixed }) => !fixed).length > 1),
    isReversed: Type === "ScaleReversal" || (isAdvanced && Advanced.ScaleReversal.length > 1),
    isSampled:
      Type === "SubSet"
        ? Number(TotalRandSubset) < entries.length
        : isAdvanced && Number(Advanced.TotalRandSubset) < Advanced.RandomSubSet.length,
  };
}

export const isLoop = ({ Options }: QsfBlock) => Options.Looping === "Static" || Options.Looping === "Question";

export interface BlockOrder {
  places: Place[];
  shuffled: boolean;
  perPage?: number;
  /** How many of the shuffled questions each person gets, if not all. */
  sample?: number;
  /** The questions of which each person gets just one. They are the arms of an experiment, and keep their place. */
  oneOf: string[];
}

export function blockOrder(block: QsfBlock): BlockOrder {
  const { RandomizeQuestions: kind = "false", Randomization } = block.Options;
  const { Advanced } = Randomization;
  const ids = block.BlockElements.flatMap(({ QuestionID }) => QuestionID ?? []);
  if (kind === "false" || kind === "None") return { places: placesOf(ids, null, true), shuffled: false, oneOf: [] };
  const isAdvanced = kind === "Advanced";
  const places = placesOf(ids, isAdvanced ? Advanced : null, false);
  const pool =
    kind === "RandomWithOnlyX" ? ids : isAdvanced ? Advanced.RandomSubSet.filter((id) => ids.includes(id)) : [];
  const drawn = Number(Advanced.TotalRandSubset) || 0;
  const isSampled = drawn > 0 && drawn < pool.length;
  // A loop draws anew in each round, so there it makes no arms.
  const oneOf = isSampled && drawn === 1 && !isLoop(block) ? pool : [];
  const moving = places.filter(({ id, fixed }) => !fixed && !pool.includes(id)).length;
  return {
    places: places.map(({ id, fixed }) => ({ id, fixed: fixed || (oneOf.includes(id) && moving === 0) })),
    shuffled: true,
    perPage: Number(Advanced.QuestionsPerPage) || undefined,
    sample: isSampled && oneOf.length === 0 ? drawn + moving : undefined,
    oneOf,
  };
}
