import { loopRows } from "./blocks.js";
import { type Conversion, isLoop } from "./conversion.js";
import { headingsOf } from "./headings.js";
import { fromHtml, PIPE } from "./markdown.js";
import type { CarriedQuestion, ItemRow } from "./questions.js";
import { type Lottery, type LotteryLevel, picksOne } from "./randomisers.js";
import { everyStep, type FlowStep, isBlock, type QsfBlock } from "./survey-file.js";

type Pairs<T> = [string, T][];

/** The content of map.yaml, with which the `import` command reads this survey's export. */
export function importMap(blocks: QsfBlock[], conversion: Conversion): object {
  const columns: Pairs<string> = [];
  const codes: Pairs<object> = [];
  const labels: Pairs<object> = [];
  const orders = blockOrders(conversion);
  for (const block of blocks) {
    const prefixes = isLoop(block) ? loopRows(block, conversion).map(({ number }) => `${number}_`) : [""];
    const placed = conversion.questionsOf(block).flatMap(({ QuestionID: id, DataExportTag: tag = id }) => {
      const carried = conversion.carried.get(id);
      const rows = carried?.rows.filter((row) => conversion.placedRows.has(row.columns)) ?? [];
      return carried && rows.length > 0 ? { ...carried, id, tag, rows } : [];
    });
    if ((block.Options.RandomizeQuestions ?? "false") !== "false" && !isLoop(block))
      orders.push([`${block.ID}_DO`, placed.map(({ tag, rows }) => [tag, rows.map(({ item }) => item.id)])]);
    for (const prefix of prefixes) {
      for (const question of placed) orders.push([`${prefix}${question.id}_DO`, partsOf(question, prefix)]);
      for (const row of placed.flatMap(({ rows }) => rows)) {
        for (const [id, column] of Object.entries(row.columns)) columns.push([prefix + id, prefix + column]);
        if (row.answers.size === 0) continue;
        codes.push([prefix + row.item.id, row.codes]);
        labels.push([prefix + row.item.id, row.labels]);
      }
    }
  }
  const consent = [...conversion.consent.agreeing]
    .filter(([question]) => conversion.reached.has(question))
    .map(([{ QuestionID }, entries]) => [QuestionID, entries.flatMap(({ code, exported }) => [code, exported])]);
  const levels = conversion.lotteries.all.map((lottery) => [lottery.id, levelCells(lottery, conversion)]);
  const shuffled = orders.flatMap(([column, parts]) => (parts.length > 1 ? [[column, Object.fromEntries(parts)]] : []));
  const tables = Object.entries({ consent, levels, columns, codes, labels, orders: shuffled }).flatMap(
    ([key, entries]) => (entries.length > 0 ? [[key, Object.fromEntries(entries)]] : []),
  );
  const named = [...columns.map(([, id]) => id), ...[...consent, ...shuffled].map(([id]) => String(id))];
  // Keep answers that break an item's limits: Qualtrics accepted them, perhaps under other limits.
  return {
    importIds: true,
    keep: ["irregular"],
    ...Object.fromEntries(tables),
    headings: headingsOf(conversion.survey, named),
  };
}

/** The name of a randomiser's child in the export's display-order (`_DO`) columns. */
function nameOf(child: FlowStep, { survey }: Conversion) {
  return isBlock(child)
    ? (survey.blocks.get(child.ID ?? "")?.Description ?? "").replace(/\s/g, "")
    : (child.FlowID ?? "");
}

/** For each randomiser that shuffles: its display-order column, and the section ids of each of its children. */
function blockOrders(conversion: Conversion): Pairs<Pairs<string[]>> {
  const sectionsIn = (child: FlowStep) =>
    everyStep([child]).flatMap(({ ID = "" }) => conversion.sections.get(ID) ?? []);
  return everyStep(conversion.survey.flow)
    .filter((step) => step.Type === "BlockRandomizer" && step.FlowID && !picksOne(step))
    .map(({ FlowID, Flow }) => [`${FlowID}_DO`, Flow.map((child) => [nameOf(child, conversion), sectionsIn(child)])]);
}

/** The rows or options that a question shuffles: each one's number in Qualtrics, with its id in the study. */
function partsOf({ hasRows, shuffle, rows }: CarriedQuestion, prefix: string): Pairs<string[]> {
  if (hasRows) return shuffle ? rows.map(({ key, item }) => [key ?? "", [prefix + item.id]]) : [];
  const optionsOf = ({ item, answers }: ItemRow) =>
    answers.size > 0 ? [...answers] : (item.options as { id: string }[]).map(({ id }) => [id, id]);
  return rows
    .filter(({ item }) => item.shuffle)
    .flatMap((row) =>
      optionsOf(row).map(([key = "", id]): [string, string[]] => [key, [`${prefix}${row.item.id}_${id}`]]),
    );
}

/**
 * Ways to read a respondent's random group from an export, best first: the embedded data that the group sets, one
 * display-order column for each branch, or a single display-order column.
 */
function levelCells(lottery: Lottery, conversion: Conversion): object[] {
  // An export has only a field's last value, which another randomiser may have set.
  const others = conversion.lotteries.all.filter((other) => other !== lottery).flatMap(({ levels }) => levels);
  const taken = new Set(others.flatMap(({ fields }) => [...fields.keys()]));
  const embedded = ({ fields }: LotteryLevel): Pairs<string> =>
    [...fields]
      .filter(([field, value]) => !value.match(PIPE) && !taken.has(field))
      .map(([field, value]) => [field, fromHtml(value).plain]);
  const picks = (level: LotteryLevel) => [...level.picks].filter(([{ FlowID }]) => FlowID);
  // Where several children set the same field, the one shown last wins.
  const lastPlace = ({ SubSet, Flow }: FlowStep) => String(Math.min(Number(SubSet) || Infinity, Flow.length));
  const split = (level: LotteryLevel): Pairs<string> =>
    picks(level).map(([step, child]) => [`${step.FlowID}_DO_${nameOf(child, conversion)}`, lastPlace(step)]);
  const joined = (level: LotteryLevel): Pairs<string> =>
    picks(level).map(([{ FlowID }, child]) => [`${FlowID}_DO`, nameOf(child, conversion)]);

  return [embedded, split, joined].flatMap((cellsOf): object | [] => {
    const byLevel = lottery.levels
      .map((level) => [level.id, cellsOf(level)] as const)
      .filter(([, { length }]) => length);
    return byLevel.length > 0 ? Object.fromEntries(byLevel.map(([id, cells]) => [id, Object.fromEntries(cells)])) : [];
  });
}
