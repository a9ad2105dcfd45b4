import { groupBy } from "../base/group-by.js";
import { blockOrder, isLoop } from "./choices.js";
import type { Conversion } from "./conversion.js";
import { headingsOf, orderKeysOf } from "./headings.js";
import { armColumns, levelCells, nameInOrder } from "./import-levels.js";
import { LOOP_NUMBER, roundsOf } from "./loops.js";
import type { CarriedQuestion, ItemRow } from "./questions.js";
import { picksOne } from "./randomisers.js";
import type { SectionWriter } from "./sections.js";
import { everyStep, type FlowStep, type QsfQuestion, questionsOf } from "./survey-file.js";

type Pairs<T> = [string, T][];

/** The content of map.yaml, with which the `import` command reads this survey's export. `written` are the study's items. */
export function importMap(conversion: Conversion, writer: SectionWriter, written: Set<string>): object {
  const { survey, carried } = conversion;
  const sharedAs = writer.placer.sharedAs();
  const sources: { question: string; variable: string; column: string; row?: ItemRow }[] = [];
  const orders = blockOrders(conversion, writer);
  for (const block of survey.blocks.values()) {
    const round = isLoop(block) ? `{${LOOP_NUMBER}}_` : "";
    const placed = questionsOf(survey, block).flatMap((source) => {
      const { QuestionID: id, DataExportTag: tag = id } = source;
      const question = carried.get(id);
      const rows = (question?.rows ?? [])
        .map((row) => ({ ...row, id: sharedAs.get(row.item.id) ?? row.item.id }))
        .filter((row) => written.has(round + row.id) && !row.isContact);
      return question && rows.length > 0 ? { ...question, id, tag, rows, source } : [];
    });
    if (blockOrder(block).places.some(({ fixed }) => !fixed) && !round)
      orders.push([`${block.ID}_DO`, placed.map(({ tag, rows }) => [tag, rows.map(({ id }) => id)])]);
    for (const prefix of round ? roundsOf(block, survey).map(({ number }) => `${number}_`) : [""]) {
      for (const question of placed)
        orders.push([`${prefix}${question.id}_DO`, partsOf(question, prefix, orderKeysOf(question.source))]);
      for (const { id: question, rows, source } of placed)
        for (const row of rows)
          for (const [id, column] of Object.entries(row.columns)) {
            // A constant sum has a column for each option, and none of its own.
            if (id === row.item.id && row.item.type === "allocation") continue;
            const variable = prefix + row.id + id.slice(row.item.id.length);
            sources.push({
              question,
              variable,
              column: prefix + asExported(column, source),
              ...(id === row.item.id && row.answers.size > 0 && { row }),
            });
          }
    }
  }

  const byVariable = [...groupBy(sources, ({ variable }) => variable)];
  const meanings = (kind: "codes" | "labels") =>
    byVariable.flatMap(([variable, [first, ...others]]): Pairs<object> => {
      // Another arm's copy of a question may number its choices differently.
      const own = others.filter(({ row }) => JSON.stringify(row?.[kind]) !== JSON.stringify(first.row?.[kind]));
      return first.row
        ? [
            [variable, first.row[kind]],
            ...own.map(({ column, row }): [string, object] => [`${variable} in ${column}`, row?.[kind] ?? {}]),
          ]
        : [];
    });
  const consent = [...conversion.consent.agreeing, ...conversion.laterConsent].map(
    ([{ QuestionID }, entries]) => [QuestionID, entries.flatMap(({ code, exported }) => [code, exported])] as const,
  );
  const shuffled = orders.flatMap(([column, parts]) =>
    parts.length > 1 ? [[column, Object.fromEntries(parts)] as const] : [],
  );
  const ofConjoints = (key: "columns" | "codes" | "labels" | "conjoints") =>
    [...writer.conjoints].flatMap(({ map }) => Object.entries(map[key]));
  const { all: lotteries } = conversion.lotteries;
  const columns = byVariable.map(
    ([variable, own]) => [variable, own.length > 1 ? own.map(({ column }) => column) : own[0].column] as const,
  );
  const tables = {
    consent,
    levels: lotteries.map((lottery) => [lottery.id, levelCells(lottery, conversion)] as const),
    arms: lotteries.flatMap((lottery) => armColumns(lottery, sources, conversion)),
    columns: [...columns, ...ofConjoints("columns")],
    codes: [...meanings("codes"), ...ofConjoints("codes")],
    labels: [...meanings("labels"), ...ofConjoints("labels")],
    conjoints: ofConjoints("conjoints"),
    orders: shuffled,
  };
  const undecided = conversion.decisions.all.flatMap(({ id, question, answer, holdsImport }) =>
    holdsImport && answer === null
      ? { ask: `${question} Convert the survey again, and decide ${id}.`, ...holdsImport }
      : [],
  );
  const named = [
    ...tables.columns.flatMap(([, column]) => column),
    ...[...consent, ...shuffled].map(([id]) => id),
    ...tables.arms.flatMap(([, byLevel]) => Object.values(byLevel).flat()),
    ...undecided.flatMap(({ column }) => column ?? []),
    // Without an entry, such a column would be found under its item's id.
    ...[...carried.values()].flatMap(({ rows }) =>
      rows.flatMap((row) => (row.isContact ? Object.values(row.columns) : [])),
    ),
  ];
  return {
    importIds: true,
    // Keep answers that break an item's limits: Qualtrics accepted them, perhaps under other limits.
    keep: ["irregular"],
    ...(undecided.length > 0 && { undecided }),
    ...Object.fromEntries(
      Object.entries(tables).flatMap(([key, entries]) =>
        entries.length > 0 ? [[key, Object.fromEntries<unknown>(entries)]] : [],
      ),
    ),
    headings: headingsOf(survey, [...new Set(named.map(String))]),
  };
}

/** A side-by-side has no columns but its parts'. The box beside a row is exported with each, and read from the first. */
function asExported(column: string, { QuestionID, QuestionType, parts: [first] }: QsfQuestion) {
  return QuestionType === "SBS" && first ? column.replace(`${QuestionID}_`, `${first.QuestionID}_`) : column;
}

/** For each randomiser that shuffles: its display-order column, and the section ids of each of its children. */
function blockOrders({ survey }: Conversion, { sectionIds }: SectionWriter): Pairs<Pairs<string[]>> {
  const sectionsIn = (child: FlowStep) => [
    ...new Set(everyStep([child]).flatMap(({ ID = "" }) => sectionIds.get(ID) ?? [])),
  ];
  return everyStep(survey.flow)
    .filter((step) => step.Type === "BlockRandomizer" && step.FlowID && !picksOne(step))
    .map(({ FlowID, Flow }) => [
      `${FlowID}_DO`,
      Flow.map((child): [string, string[]] => [nameInOrder(child, survey), sectionsIn(child)]).filter(
        ([, { length }]) => length > 0,
      ),
    ]);
}

/** The rows or options that a question shuffles: each one's number in its display order, with its id in the study. */
function partsOf(
  { hasRows, shuffle, rows }: Omit<CarriedQuestion, "rows"> & { rows: (ItemRow & { id: string })[] },
  prefix: string,
  orderKeys: Map<string, string>,
): Pairs<string[]> {
  if (hasRows)
    return shuffle
      ? [...groupBy(rows, ({ key }) => key?.split("/")[0] ?? "")].map(([key, own]) => [
          orderKeys.get(key) ?? key,
          own.map(({ id }) => prefix + id),
        ])
      : [];
  const optionsOf = ({ item, answers }: ItemRow) =>
    answers.size > 0 ? [...answers] : (item.options as { id: string }[]).map(({ id }) => [id, id]);
  return rows
    .filter(({ item }) => item.shuffle)
    .flatMap((row) => optionsOf(row).map(([key = "", id]): [string, string[]] => [key, [`${prefix}${row.id}_${id}`]]));
}
