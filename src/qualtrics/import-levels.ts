// The parts of map.yaml that tell from an export which level of a factor or draw each respondent got.
import { groupBy } from "../base/group-by.js";
import type { Conversion } from "./conversion.js";
import { fromHtml, PIPE } from "./markdown.js";
import type { Lottery, LotteryLevel } from "./randomisers.js";
import { type FlowStep, isBlock, type QsfSurvey } from "./survey-file.js";
import { given, testsOf } from "./when.js";

type Cells = [column: string, value: string][];

/** The name of a randomiser's child in the export's display-order (`_DO`) columns. */
export function nameInOrder(child: FlowStep, { blocks }: QsfSurvey): string {
  const block = (isBlock(child) || child.Type === "Group") && blocks.get(child.ID ?? "");
  return block ? (block.Description ?? "").replace(/\s/g, "") : (child.FlowID ?? "");
}

/**
 * Ways to read a respondent's level, best first: the embedded data that it sets, one display-order column for each
 * branch, or a single display-order column.
 */
export function levelCells({ step, levels }: Lottery, { lotteries, survey }: Conversion): object {
  const children = levels.map(({ id, picks }) => ({ id, ...picks.get(step) }));
  const rest = children.find(({ isRest }) => isRest)?.id;
  const { column, isOrder, isThinned } = step.standsFor ?? {};
  if (isThinned) return [];
  if (column && (rest || children.some(({ weight = 1 }) => weight > 1))) {
    const codes = Object.fromEntries(
      children.flatMap(({ id, cells = [] }) => cells.map((cell) => [fromHtml(cell).plain, id])),
    );
    return { column, codes, otherwise: rest, blank: rest };
  }

  // An export has only a field's last value, which another randomiser may have set.
  const others = lotteries.all.filter((other) => other.step !== step).flatMap((other) => other.levels);
  const taken = new Set(others.flatMap(({ fields }) => [...fields.keys()]));
  const embedded = ({ fields }: LotteryLevel): Cells =>
    [...fields]
      .filter(([field, value]) => !value.match(PIPE) && !taken.has(field) && !field.startsWith("\u200b"))
      .filter(([field]) => !column || isOrder || field === column)
      .map(([field, value]) => [field, fromHtml(value).plain]);
  const picks = (level: LotteryLevel) => [...level.picks].filter(([{ FlowID }]) => FlowID);
  // Where several children set the same field, the one shown last wins.
  const lastPlace = ({ SubSet, Flow }: FlowStep) => String(Math.min(Number(SubSet) || Infinity, Flow.length));
  const split = (level: LotteryLevel): Cells =>
    picks(level).map(([one, child]) => [`${one.FlowID}_DO_${nameInOrder(child, survey)}`, lastPlace(one)]);
  const joined = (level: LotteryLevel): Cells => [
    ...picks(level).map(([{ FlowID }, child]): Cells[number] => [`${FlowID}_DO`, nameInOrder(child, survey)]),
    ...questionsDrawn(level),
  ];
  return [embedded, split, joined].flatMap((cellsOf): object | [] => {
    const byLevel = levels.map((level) => [level.id, cellsOf(level)] as const).filter(([, { length }]) => length);
    return byLevel.length > 0 ? Object.fromEntries(byLevel.map(([id, cells]) => [id, Object.fromEntries(cells)])) : [];
  });
}

/** The display-order column of each block that presents one of its questions, with that question's tag. */
function questionsDrawn({ picks }: LotteryLevel): Cells {
  return [...picks].flatMap(([{ standsFor }, { cells = [] }]) =>
    cells.flatMap((tag): Cells => (standsFor?.isOrder ? [[standsFor.column ?? "", tag]] : [])),
  );
}

/** Beyond this many columns, the map would grow with the square of the levels. */
const MOST_ARM_COLUMNS = 5000;

/**
 * For each level, the columns that others cannot fill, where the study's items do not show that: the copies of a
 * question that the arms share, the timers of their pages, consent questions, and display orders.
 */
export function armColumns(
  { id, levels }: Lottery,
  sources: { question: string; variable: string; column: string }[],
  { shown, survey, consent }: Conversion,
): [string, Record<string, string[]>][] {
  const copies = [...groupBy(sources, ({ variable }) => variable).values()].filter(({ length }) => length > 1).flat();
  const timers = [...survey.questions.values()].flatMap(({ QuestionType, QuestionID: question }) =>
    QuestionType === "Timing" ? { question, column: `${question}_PAGE_SUBMIT` } : [],
  );
  const consents = [...consent.agreeing.keys()].map(({ QuestionID }) => ({ question: QuestionID, column: QuestionID }));
  const telling = [...copies, ...timers, ...consents].flatMap(({ question, column }) => {
    const when = shown.get(question);
    if (!when || !testsOf(when).some(({ factor, draw }) => (factor ?? draw) === id)) return [];
    const own = levels.filter((level) => given(when, new Map([[id, level.id]])) !== false);
    return own.length < levels.length ? own.map((level) => ({ level: level.id, column })) : [];
  });
  const ordered = levels.flatMap((level) =>
    questionsDrawn(level).map(([column, tag]) => ({ level: level.id, column: `${column}_${tag}` })),
  );
  const byLevel = [
    ...groupBy([...(telling.length > MOST_ARM_COLUMNS ? [] : telling), ...ordered], ({ level }) => level),
  ];
  return byLevel.length > 0
    ? [[id, Object.fromEntries(byLevel.map(([level, own]) => [level, own.map(({ column }) => column)]))]]
    : [];
}
