import { loopRows } from "./blocks.js";
import { type Conversion, isLoop } from "./conversion.js";
import { fromHtml, PIPE } from "./markdown.js";
import type { Carried, Row } from "./questions.js";
import { type Level, type Lottery, picksOne } from "./randomisers.js";
import { type Block, everyStep, isBlock, type Step } from "./survey-file.js";

type Entries<T> = [string, T][];

/** The map with which `import` reads the survey's export. */
export function importMap(blocks: Block[], conversion: Conversion): object {
  const columns: Entries<string> = [];
  const codes: Entries<object> = [];
  const labels: Entries<object> = [];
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
  const levels = conversion.lotteries.all.map((lottery) => [lottery.id, signsOf(lottery, conversion)]);
  const shuffled = orders.flatMap(([column, parts]) => (parts.length > 1 ? [[column, Object.fromEntries(parts)]] : []));
  const tables = Object.entries({ consent, levels, columns, codes, labels, orders: shuffled }).flatMap(
    ([key, entries]) => (entries.length > 0 ? [[key, Object.fromEntries(entries)]] : []),
  );
  // Qualtrics accepted these answers, by rules that may have changed while the survey ran.
  return { importIds: true, keep: ["irregular"], ...Object.fromEntries(tables) };
}

/** What a display-order column calls a randomiser's child. */
function nameOf(child: Step, { survey }: Conversion): string {
  return isBlock(child)
    ? (survey.blocks.get(child.ID ?? "")?.Description ?? "").replace(/\s/g, "")
    : (child.FlowID ?? "");
}

/** For each randomiser that shuffles: the sections that each of its children holds. */
function blockOrders(conversion: Conversion): Entries<Entries<string[]>> {
  const sectionsIn = (child: Step) => everyStep([child]).flatMap(({ ID = "" }) => conversion.sections.get(ID) ?? []);
  return everyStep(conversion.survey.flow)
    .filter((step) => step.Type === "BlockRandomizer" && step.FlowID && !picksOne(step))
    .map(({ FlowID, Flow }) => [`${FlowID}_DO`, Flow.map((child) => [nameOf(child, conversion), sectionsIn(child)])]);
}

/** The rows or the options that a question shuffles, by their numbers in Qualtrics. */
function partsOf({ hasRows, shuffle, rows }: Carried, prefix: string): Entries<string[]> {
  if (hasRows) return shuffle ? rows.map(({ key, item }) => [key ?? "", [prefix + item.id]]) : [];
  const optionsOf = ({ item, answers }: Row) =>
    answers.size > 0 ? [...answers] : (item.options as { id: string }[]).map(({ id }) => [id, id]);
  return rows
    .filter(({ item }) => item.shuffle)
    .flatMap((row) =>
      optionsOf(row).map(([key = "", id]): [string, string[]] => [key, [`${prefix}${row.item.id}_${id}`]]),
    );
}

/**
 * What an export holds for someone with each level, best first: the embedded data that it sets, then the display
 * order, which has a column for each child or one for all of them.
 */
function signsOf(lottery: Lottery, conversion: Conversion): object[] {
  // An export has only a field's last value, which another randomiser may have set.
  const others = conversion.lotteries.all.filter((other) => other !== lottery).flatMap(({ levels }) => levels);
  const taken = new Set(others.flatMap(({ fields }) => [...fields.keys()]));
  const embedded = ({ fields }: Level): Entries<string> =>
    [...fields]
      .filter(([field, value]) => !value.match(PIPE) && !taken.has(field))
      .map(([field, value]) => [field, fromHtml(value).plain]);
  const picks = (level: Level) => [...level.picks].filter(([{ FlowID }]) => FlowID);
  // Where several children set the same field, the one shown last wins.
  const lastPlace = ({ SubSet, Flow }: Step) => String(Math.min(Number(SubSet) || Infinity, Flow.length));
  const split = (level: Level): Entries<string> =>
    picks(level).map(([step, child]) => [`${step.FlowID}_DO_${nameOf(child, conversion)}`, lastPlace(step)]);
  const joined = (level: Level): Entries<string> =>
    picks(level).map(([{ FlowID }, child]) => [`${FlowID}_DO`, nameOf(child, conversion)]);

  return [embedded, split, joined].flatMap((cellsOf): object | [] => {
    const signs = lottery.levels.map((level) => [level.id, cellsOf(level)] as const).filter(([, { length }]) => length);
    return signs.length > 0 ? Object.fromEntries(signs.map(([id, cells]) => [id, Object.fromEntries(cells)])) : [];
  });
}
