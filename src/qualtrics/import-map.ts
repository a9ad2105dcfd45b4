import { loopRows } from "./blocks.js";
import { type Conversion, isLoop } from "./conversion.js";
import { fromHtml, PIPE } from "./markdown.js";
import type { Level, Lottery } from "./randomisers.js";
import { type Block, isBlock, type Step } from "./survey-file.js";

/** The map with which `import` reads the survey's export. */
export function importMap(blocks: Block[], conversion: Conversion): object {
  const columns: [string, string][] = [];
  const codes: [string, Record<string, string>][] = [];
  const labels: typeof codes = [];
  for (const block of blocks) {
    const prefixes = isLoop(block) ? loopRows(block, conversion).map(({ number }) => `${number}_`) : [""];
    const placed = conversion.questionsOf(block).filter(({ QuestionID }) => conversion.placed.has(QuestionID));
    const rows = placed.flatMap(({ QuestionID }) => conversion.carried.get(QuestionID)?.rows ?? []);
    for (const prefix of prefixes) {
      for (const row of rows) {
        for (const [id, column] of Object.entries(row.columns)) columns.push([prefix + id, prefix + column]);
        if (Object.entries(row.codes).some(([code, answer]) => code !== answer))
          codes.push([prefix + row.item.id, row.codes]);
        if (Object.keys(row.labels).length > 0) labels.push([prefix + row.item.id, row.labels]);
      }
    }
  }
  const agreed = [...conversion.consent.agreeing]
    .filter(([question]) => conversion.reached.has(question))
    .map(([{ QuestionID }, entries]) => [QuestionID, entries.flatMap(({ code, exported }) => [code, exported])]);
  const levels = conversion.lotteries.all.map((lottery) => [
    lottery.id,
    Object.fromEntries(lottery.levels.map((level) => [level.id, signsOf(level, lottery, conversion)])),
  ]);
  const written = { consent: agreed, levels, columns, codes, labels };
  return Object.fromEntries(
    Object.entries(written).flatMap(([key, entries]) =>
      entries.length > 0 ? [[key, Object.fromEntries(entries)]] : [],
    ),
  );
}

/**
 * What an export holds for someone with this level, best first: the embedded data that it sets, then the display
 * order, which has a column for each child or one for all of them.
 */
function signsOf(level: Level, lottery: Lottery, conversion: Conversion): Record<string, string>[] {
  const others = conversion.lotteries.all.filter((other) => other !== lottery).flatMap(({ levels }) => levels);
  // An export has only a field's last value, which another randomiser may have set.
  const own = [...level.fields].filter(
    ([field, value]) => !value.match(PIPE) && !others.some(({ fields }) => fields.has(field)),
  );
  const embedded = own.map(([field, value]) => [field, fromHtml(value).plain]);
  const picks = [...level.picks];
  const nameOf = (child: Step) =>
    isBlock(child)
      ? (conversion.survey.blocks.get(child.ID ?? "")?.Description ?? "").replace(/\s/g, "")
      : (child.FlowID ?? "");
  const ordered = picks.every(([randomiser]) => randomiser.FlowID && Number(randomiser.SubSet) === 1);
  const split = picks.map(([{ FlowID }, child]) => [`${FlowID}_DO_${nameOf(child)}`, "1"]);
  const joined = picks.map(([{ FlowID }, child]) => [`${FlowID}_DO`, nameOf(child)]);
  return [embedded, ...(ordered ? [split, joined] : [])].filter(({ length }) => length > 0).map(Object.fromEntries);
}
