// Finds the imported columns that say which factor levels and randomised texts each respondent got.

import { entryOf } from "../../base/record.js";
import type { Study } from "../../study/study.js";
import type { ColumnFinder, FileColumn, FileLayout } from "./layout.js";
import type { ImportMap } from "./map/map-file.js";
import { excerpt, listed } from "./map/wording.js";
import { codeOf } from "./rows/cell-reader.js";

interface FactorOrDraw {
  id: string;
  kind: "factor" | "draw";
  levels: { id: string; label: string }[];
}

/** For each level of a factor, the cell values showing that a respondent got it. */
export type Signs = Map<string, { column: FileColumn; value: string }[]>;

/** A column that names each row's level. `otherwise` is the level for a value that `codes` lacks, `blank` for none. */
export interface LevelColumn {
  column: FileColumn;
  codes: Map<string, string>;
  otherwise?: string;
  blank?: string;
}

/** The ways to tell a row's level of a factor or draw, in the order in which they are tried. */
export interface LevelSource extends FactorOrDraw {
  named: LevelColumn | undefined;
  signs: Signs[];
  /** The columns that only some levels can fill, each with those levels. */
  arms: Map<FileColumn, string[]>;
  /** Whether a level that is still unknown is inferred from the items answered. If not, it is an error. */
  infers: boolean;
}

export function factorsAndDraws({ factors, questionnaires }: Study): FactorOrDraw[] {
  const byId = new Map(questionnaires.flatMap(({ draws }) => draws.map((draw) => [draw.id, draw] as const)));
  const draws = [...byId.values()].map(
    ({ id, values }): FactorOrDraw => ({
      ...{ id, kind: "draw" },
      levels: values.map((value) => ({ id: value.id, label: value.words[id] ?? value.id })),
    }),
  );
  return [...factors.map((factor): FactorOrDraw => ({ ...factor, kind: "factor" })), ...draws];
}

/** Maps each level's label and id to its id. If one level's label is another's id, the id wins. */
export function levelNames(levels: FactorOrDraw["levels"]): Map<string, string> {
  const byLabel = new Map<string, string | null>();
  for (const { id, label } of levels) byLabel.set(codeOf(label), byLabel.has(codeOf(label)) ? null : id);
  return new Map([
    ...[...byLabel].flatMap(([label, id]) => (id === null ? [] : [[label, id] as const])),
    ...levels.map(({ id }) => [codeOf(id), id] as const),
    ...levels.map(({ id }) => [id, id] as const),
  ]);
}

export function levelCodes(levels: FactorOrDraw["levels"], codes: [string, string][]): Map<string, string> {
  // If the user gave codes, an unlisted number must not be read as a level's id.
  const names = [...levelNames(levels)].filter(([name]) => codes.length === 0 || Number.isNaN(Number(name)));
  return new Map([...names, ...codes.map(([code, id]) => [codeOf(code), id] as const)]);
}

export function levelSources(study: Study, layout: FileLayout, map: ImportMap, finder: ColumnFinder): LevelSource[] {
  const { bindListed, metadata, problems } = finder;
  const all = factorsAndDraws(study);
  const known = new Set(all.map(({ id }) => id));
  for (const key of ["levels", "arms"] as const)
    for (const id of Object.keys(map[key] ?? {}).filter((id) => !known.has(id)))
      problems.push({ path: [key, id], message: "is not a factor or a draw of the study" });

  return all.flatMap((varied): LevelSource[] => {
    const ids = varied.levels.map(({ id }) => id);
    const check = (id: string | undefined, key: "levels" | "arms", ...path: (string | number)[]) => {
      if (id === undefined || ids.includes(id)) return;
      const message = `${excerpt(id)} is not a level of ${varied.id} (${listed(ids)})`;
      problems.push({ path: [key, varied.id, ...path], message });
    };
    const written = entryOf(map.levels, varied.id);
    const writtenArms = entryOf(map.arms, varied.id);

    const arms: LevelSource["arms"] = new Map();
    for (const [level, names] of Object.entries(writtenArms ?? {})) {
      check(level, "arms", level);
      // These columns are only clues, so one whose heading is in doubt is passed over.
      const found = names.flatMap((name, index) =>
        layout.unsure?.has(name) ? [] : (bindListed(name, ["arms", varied.id, level, index]) ?? []),
      );
      for (const column of found) arms.set(column, [...(arms.get(column) ?? []), level]);
    }
    if (Array.isArray(written) || (!written && writtenArms && map.importIds)) {
      const signs = (written ?? []).map((tier, index) => {
        for (const level of Object.keys(tier)) check(level, "levels", index, level);
        // The mapping may list columns that this export lacks. Skip those.
        const inFile = (cells: Record<string, string>) =>
          Object.entries(cells).flatMap(([name, value]) => layout.find(name).map((column) => ({ column, value })));
        return new Map(Object.entries(tier).map(([level, cells]) => [level, inFile(cells)]));
      });
      return [{ ...varied, named: undefined, signs, arms, infers: true }];
    }

    const column = written
      ? bindListed(written.column, ["levels", varied.id, "column"])
      : metadata(`${varied.kind}_${varied.id}`, varied.id);
    const { otherwise, blank } = written ?? {};
    const codes = Object.entries(written?.codes ?? {});
    for (const [code, id] of codes) check(id, "levels", "codes", code);
    check(otherwise, "levels", "otherwise");
    check(blank, "levels", "blank");
    // With `otherwise`, a cell that happens to be a level's name is one more value that the codes lack.
    const meanings = new Map([...levelCodes(otherwise === undefined ? varied.levels : [], codes), ...codes]);
    const named = column && { column, codes: meanings, otherwise, blank };
    const infers = Boolean(writtenArms || (written && map.importIds));
    return named || infers ? [{ ...varied, named, signs: [], arms, infers }] : [];
  });
}
