// A table of placeholders: the rows of a repeated block, a factor's levels or a draw's values, with a column for each.
import { UserError } from "../../base/user-error.js";
import { placeholdersOf } from "../../instrument/resolving/template.js";
import { checkedPlaceholder } from "../changes/naming.js";
import { addRows, columnsOf, dropColumn, rowName, rowTitle } from "../changes/rows.js";
import { renameRowScores, scoreNewRows } from "../changes/scores.js";
import { columnOf } from "../changes/variants.js";
import type { Edit } from "../edit.js";
import type { Located } from "../layout.js";
import type { Names } from "../references/names.js";
import { placeholdersIn, renamePlaceholder, usesOf } from "../references/placeholders.js";
import { type Place, startsWith } from "../tree.js";
import { rightAnswerField } from "../widgets/answers.js";
import { textField } from "../widgets/fields.js";
import { deleteButton, orderButtons } from "../widgets/lists.js";
import { type Box, box, button, input, linesIn, note, row, type Widget } from "../widgets/widget.js";
import { wordingField } from "../widgets/wording.js";

interface Columns {
  /** The list whose entries are the table's rows. */
  list: Place;
  names: string[];
  /** Where a row has its cells. */
  cellsOf(entry: Place): Place;
  remove?(column: string): void;
  isKept?(column: string): boolean;
  hintOf?(column: string): string | undefined;
}

function columnHeads(names: Names, { list, names: columns, cellsOf, remove, isKept, hintOf }: Columns): Widget[] {
  return columns.map((column, index) => {
    const name = `${list.name}|column${index}`;
    const set = (typed: string, edit: Edit) =>
      renamePlaceholder(names.layout, list.path, column, checkedPlaceholder(edit, typed, column));
    const drop = () => {
      for (const entry of list.entries) cellsOf(entry).at(column).set(undefined);
      remove?.(column);
    };
    return box("stack", [
      {
        kind: "line",
        name,
        label: `Name of column ${index + 1}`,
        isLabelHidden: true,
        value: column,
        savesWhenDone: true,
        set,
      },
      note(hintOf?.(column) ?? `{${column}}`),
      !isKept?.(column) && button(`${name}|delete`, "Delete column", drop, { style: "link", about: column }),
    ]);
  });
}

function columnAdder({ list, cellsOf }: Columns, about: string): Widget {
  const name = `${list.name}|add-column`;
  const add = button(name, "Add column", (edit, sent) => {
    if (!sent(`${name}|name`).trim()) throw new UserError("Type a name for the column first.");
    const column = edit.freshId(sent(`${name}|name`), "words");
    for (const entry of list.entries) cellsOf(entry).at(column).set("");
    edit.remarks.push(`Write {${column}} in a text, or choose it under Insert.`);
  });
  return row(input("line", `${name}|name`, "Name of a new column", { about }), { ...add, about });
}

/** Further words for each level or value, such as a name and its pronoun. `titleOf` heads an entry's row. */
export function wordsTable(
  names: Names,
  list: Place,
  word: string,
  about: string,
  titleOf: (entry: Place) => string,
): Box {
  const cellsOf = (entry: Place) => entry.at("vars");
  const columns = {
    list,
    cellsOf,
    names: [...new Set(list.entries.flatMap((entry) => Object.keys(cellsOf(entry).part)))],
  };
  const rows = list.entries.map((entry) => [
    note(titleOf(entry), "plain"),
    ...columns.names.map((column, index) =>
      wordingField(names, cellsOf(entry).at(column, index), {
        label: `${column} for ${titleOf(entry)}`,
        isLabelHidden: true,
        isCell: true,
        isCompact: true,
      }),
    ),
  ]);
  const table: Widget = {
    kind: "table",
    label: `Words for each ${word} ${about}`,
    head: [note(word, "plain"), ...columnHeads(names, columns)],
    rows,
  };
  const hint = note(
    `Each column is a placeholder, such as {name} or {she}, that any text can have. It says something else for each ${word}.`,
  );
  const hasColumns = columns.names.length > 0;
  return box("fold", [hint, hasColumns && table, columnAdder(columns, about)], {
    name: `${list.name}|words`,
    title: `Words that go with each ${word}`,
    isOpen: hasColumns,
  });
}

export function rowsTable(names: Names, section: Located): Widget {
  const { layout } = names;
  const list = section.place.at("each");
  const named = layout.idColumns(section);
  const pages = layout.pages.filter(({ place }) => startsWith(place.path, section.place.path));
  const pictures = pages.map(({ place }) => columnOf(layout, place.at("image").at("file")));
  const answers = new Map(
    layout.questions.flatMap((question) =>
      question.place
        .at("check")
        .at("pass")
        .entries.map((entry) => [columnOf(layout, entry), question] as const),
    ),
  );
  // A column that only some rows' own words use, or that the whole study has a value for, may have gaps.
  const uses = usesOf(layout.study);
  const shared = placeholdersIn(layout).flatMap(({ name, scope }) => (scope.length === 0 ? name : []));
  const isNeeded = (column: string) =>
    !shared.includes(column) && uses.get(column)?.some((path) => !startsWith(path, list.path));
  const tags = placeholdersOf(JSON.stringify(layout.questions.map(({ part }) => part.facets)));
  const columns: Columns = {
    ...{ list, names: columnsOf(section), cellsOf: (entry) => entry },
    hintOf: (column) => (named.includes(column) ? "Its name in the data" : undefined),
    remove: (column) => dropColumn(section, column),
    isKept: (column) => named.includes(column) || pictures.includes(column) || answers.has(column),
  };
  const rows = list.entries.map((entry, at) => {
    const cells = columns.names.map((column, index) => {
      const cell = entry.at(column, index);
      const shown = { label: `${column} in row ${at + 1}`, isLabelHidden: true, look: { row: at } };
      const checked = answers.get(column);
      const kind = checked
        ? rightAnswerField(names, checked)
        : pictures.includes(column) && { kind: "picture" as const, isRequired: true };
      if (!named.includes(column))
        return wordingField(names, cell, {
          ...shown,
          isCell: cell.value !== undefined || isNeeded(column),
          isCompact: true,
          // Scores may take questions by these words.
          savesWhenDone: tags.includes(column),
          ...kind,
        });
      return textField(cell, {
        ...shown,
        savesWhenDone: true,
        set(typed, edit) {
          cell.set(rowName(edit, section, column, typed));
          renameRowScores(edit, section.part);
        },
      });
    });
    const title = rowTitle(entry.part, at);
    return [
      box("tools", [
        orderButtons(entry, `row ${title}`),
        deleteButton(entry, `row ${title}`, list.entries.length === 1),
      ]),
      ...cells,
    ];
  });
  const name = `${list.name}|add`;
  const add = button(name, "Add rows", (edit, sent) => {
    const lines = linesIn(sent(`${name}|lines`)).map((line) => line.split("\t").map((cell) => cell.trim()));
    addRows(edit, section, lines.length > 0 ? lines : [[]]);
    scoreNewRows(edit, section.part);
  });
  const hint = "A row's name, or all its cells as copied from a spreadsheet. Leave this empty for one empty row.";
  return box(
    "set",
    [
      note(
        "Each row is one story or stimulus, and the block's pages are asked once for each. On a page, tick “Differs by row” under a text or picture, and it becomes a column here. Or add a column, and insert its name in braces into any text.",
      ),
      { kind: "table", label: "Rows", head: [note("Order", "plain"), ...columnHeads(names, columns)], rows },
      row(input("area", `${name}|lines`, "New rows, one a line", { hint }), add),
      columnAdder(columns, "of the rows"),
    ],
    { title: "Rows", path: list.path },
  );
}
