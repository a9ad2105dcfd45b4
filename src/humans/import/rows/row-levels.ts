import { parseHTML } from "linkedom";
import { groupBy } from "../../../base/group-by.js";
import { itemRule } from "../../../instrument/flow.js";
import { type Questionnaire, questionnaire } from "../../../instrument/questionnaire.js";
import { holds } from "../../../instrument/rule.js";
import { allows } from "../../../instrument/ties.js";
import type { Study } from "../../../study/study.js";
import type { SheetRow } from "../../../tables/sheet.js";
import type { ImportErrors } from "../errors.js";
import { type FileColumn, holdsValue } from "../layout.js";
import type { LevelColumn, LevelSource, Signs } from "../levels.js";
import { listed } from "../map/wording.js";
import type { ConditionSource, ImportPlan } from "../plan.js";
import { codeOf, unguarded } from "./cell-reader.js";
import { stagesOf } from "./row-flow.js";

export interface RowDesign {
  condition: string | null;
  draws: Map<string, string>;
  /** The randomised variables about which the row's columns disagree. The most reliable column was used. */
  disputed: string[];
  /** For a row without a condition: the factors whose level it does not tell. */
  untold: string[];
}

/** Indexes of the items that a condition always hides, and of the required items that it always shows. */
interface Visibility {
  hidden: Set<number>;
  required: number[];
}

/** Returns a reader of a row's condition and randomised texts. If `needed`, a missing condition is an error. */
export function designReader(study: Study, plan: ImportPlan, errors: ImportErrors) {
  const keyOf = plainKeys();
  const signIn = signReader(keyOf);
  const plainCodes = new Map(
    plan.levels.map(({ named }) => [named, groupBy(named?.codes ?? [], ([code]) => keyOf(code))] as const),
  );
  const visibilityOf = visibilityFinder(study, plan);
  const tied = (study.questionnaires[0]?.draws ?? []).flatMap(({ id, tie }) => {
    const source = tie?.draws[0] === id ? plan.levels.find((one) => one.id === id) : undefined;
    return tie && source?.named ? { tie, source, column: source.named.column } : [];
  });

  /** Looks up a cell in a column's codes, as written and else normalised. */
  function lookUp(row: SheetRow, { column, codes }: { column: FileColumn; codes: Map<string, string> }) {
    const cell = unguarded(row.cells[column.index] ?? "", plan.layout);
    return codes.get(cell) ?? codes.get(codeOf(cell));
  }

  function conditionIn(row: SheetRow, source: Exclude<ConditionSource, { kind: "levels" }>, needed: boolean) {
    if (source.kind === "always") return source.condition;
    const whole = source.kind === "column" ? lookUp(row, source) : undefined;
    if (whole !== undefined) return whole;
    // A display-order column joins with "|" the names of all the blocks that were shown.
    const found = new Set(
      source.kind === "column"
        ? unguarded(row.cells[source.column.index] ?? "", plan.layout)
            .split("|")
            .flatMap((part) => source.codes.get(codeOf(part)) ?? [])
        : source.columns.flatMap(({ column, condition }) => (holdsValue(row, column) ? condition : [])),
    );
    if (found.size === 1) return [...found][0] ?? null;
    if (found.size > 1) errors.inRow(row.number, `the row belongs to several conditions: ${listed([...found])}`);
    else if (source.kind === "column") {
      if (needed || holdsValue(row, source.column))
        errors.inCell(row, source.column, `is not a condition (${listed(study.conditions.map(({ id }) => id))})`);
    } else if (needed) errors.inRow(row.number, "none of the columns that tell the condition is filled");
    return null;
  }

  function levelIn(row: SheetRow, named: LevelColumn) {
    const level = lookUp(row, named);
    if (level !== undefined || !holdsValue(row, named.column)) return level ?? named.blank;
    const cell = row.cells[named.column.index] ?? "";
    const alike = MARKUP.test(cell) ? plainCodes.get(named)?.get(keyOf(cell)) : undefined;
    const [first = named.otherwise, other] = new Set(alike?.map(([, id]) => id));
    return other === undefined ? first : undefined;
  }

  /** The levels of one factor that fit the row's cells. */
  function stated(row: SheetRow, source: LevelSource, needed: boolean, disputed: string[]) {
    const { named, signs, arms, infers } = source;
    const all = source.levels.map(({ id }) => id);
    const level = named && levelIn(row, named);
    if (named && level === undefined && ((needed && !infers) || holdsValue(row, named.column)))
      errors.inCell(row, named.column, `is not a level of ${source.id} (${listed(all)})`);
    let open = level === undefined ? all : [level];
    const narrow = (found: string[]) => {
      const agreed = open.filter((level) => found.includes(level));
      if (agreed.length > 0) open = agreed;
      else if (!disputed.includes(source.id)) disputed.push(source.id);
    };
    for (const found of signs.map((tier) => signIn(row, tier))) if (found.length > 0) narrow(found);
    const filled = [...arms].flatMap(([column, levels]) => (holdsValue(row, column) ? [levels] : []));
    if (filled.length > 0) narrow(all.filter((level) => filled.every((levels) => levels.includes(level))));
    return open;
  }

  return (row: SheetRow, needed: boolean, answered: (place: number) => boolean) => {
    const design: RowDesign = { condition: null, draws: new Map(), disputed: [], untold: [] };
    /** Keeps the candidate conditions or values that would have shown the questions that this row answered. */
    const byAnswers = <T>(candidates: T[], visibility: (candidate: T) => Visibility) => {
      const possible = candidates.filter((each) => ![...visibility(each).hidden].some(answered));
      if (!needed) return possible;
      const discriminates = (place: number) => possible.some((other) => visibility(other).hidden.has(place));
      return possible.filter((each) => !visibility(each).required.some(discriminates));
    };
    const only = <T>(candidates: T[]) => (candidates.length === 1 ? candidates[0] : undefined);

    if (plan.condition.kind === "levels") {
      const factors = plan.levels.filter(({ kind }) => kind === "factor");
      const open = factors.map((source) => stated(row, source, needed, design.disputed));
      const conditions = study.conditions.filter(({ levels }) =>
        factors.every(({ id }, index) => open[index]?.includes(levels[id] ?? "")),
      );
      const infers = conditions.length > 1 && factors.some(({ infers }) => infers);
      const fitting = infers ? byAnswers(conditions, ({ id }) => visibilityOf(id)) : conditions;
      design.condition = only(fitting)?.id ?? null;
      const left = fitting.length > 0 ? fitting : conditions;
      design.untold = factors.flatMap(({ id }) =>
        left.some(({ levels }) => levels[id] !== left[0]?.levels[id]) ? id : [],
      );
    } else design.condition = conditionIn(row, plan.condition, needed);

    const { condition } = design;
    for (const source of plan.levels) {
      if (source.kind !== "draw" || condition === null) continue;
      const open = stated(row, source, false, design.disputed);
      const inferred = () => (source.infers ? byAnswers(open, (id) => visibilityOf(condition, [source.id, id])) : []);
      const value = only(open) ?? only(inferred());
      if (value !== undefined) design.draws.set(source.id, value);
    }
    for (const { tie, source, column } of condition === null ? [] : tied) {
      if (allows(tie, design.draws)) continue;
      const others = tie.draws.flatMap((id) => (id === source.id ? [] : (design.draws.get(id) ?? [])));
      errors.inCell(row, column, `stands beside ${listed(others)}, which the study's never rules forbid`);
    }
    return design;
  };
}

const MARKUP = /[<&]/;

/** Returns a function that reduces a text to a key. Qualtrics cells may hold HTML, while the map has plain text. */
function plainKeys() {
  const keys = new Map<string, string>();
  return (text: string) => {
    const plain = () => parseHTML(`<html><body>${text}</body></html>`).document.body.textContent ?? "";
    const key = keys.get(text) ?? codeOf(MARKUP.test(text) ? plain() : text).replaceAll(" ", "");
    keys.set(text, key);
    return key;
  };
}

/** Returns a function that finds the factor levels whose expected cell values (`signs`) best match a row. */
function signReader(keyOf: (text: string) => string) {
  const known = new Map<Signs, Map<FileColumn, Set<string>>>();
  const valuesIn = (signs: Signs) => {
    const byColumn = () => [...groupBy([...signs.values()].flat(), ({ column }) => column)];
    const values =
      known.get(signs) ??
      new Map(byColumn().map(([column, cells]) => [column, new Set(cells.map(({ value }) => keyOf(value)))]));
    known.set(signs, values);
    return values;
  };

  return (row: SheetRow, signs: Signs) => {
    // A display-order cell lists all that was shown, as "a|b", such as a block's other questions. Of the parts that
    // stand for a level, the last one counts.
    const cellIn = (column: FileColumn) => {
      const cell = row.cells[column.index] ?? "";
      const parts = (column.records === "order" ? cell.split("|") : [cell]).map(keyOf);
      return parts.findLast((part) => valuesIn(signs).get(column)?.has(part)) ?? parts.at(-1);
    };
    const scores = [...signs].map(([level, cells]) => {
      const filled = cells.filter(({ column }) => cellIn(column) !== "");
      const agrees = filled.every(({ column, value }) => cellIn(column) === keyOf(value));
      return {
        level,
        score: agrees && filled.length > 0 ? 2 * filled.length + Number(filled.length === cells.length) : 0,
      };
    });
    const best = Math.max(1, ...scores.map(({ score }) => score));
    return scores.filter(({ score }) => score === best).map(({ level }) => level);
  };
}

function visibilityFinder(study: Study, { fields }: ImportPlan) {
  const columned = new Set(fields.flatMap(({ kind, place }) => (kind === "answer" ? place : [])));
  const unknown = new Set([...study.demographics, ...study.items].map(({ id }) => id));
  const known = new Map<string, Visibility>();

  function find(asked: Questionnaire, draws: Map<string, string>) {
    const stages = stagesOf(asked);
    const visibility: Visibility = { hidden: new Set(), required: [] };
    // After a page that may screen people out, no item is sure to be shown.
    const exits = [...asked.pages.values()].filter(({ screenOutIf }) => screenOutIf !== undefined);
    const firstExit = Math.min(...exits.map(({ id }) => stages.get(id)?.stage ?? 0));
    study.items.forEach(({ id, required }, place) => {
      const shown = holds(itemRule(asked, id), { draws, answers: new Map(), unknown });
      const { sampled, timed, stage = 0 } = stages.get(asked.items.get(id)?.page.id ?? "") ?? {};
      if (shown === false) visibility.hidden.add(place);
      if (shown && required && !sampled && !timed && stage < firstExit && columned.has(place))
        visibility.required.push(place);
    });
    return visibility;
  }
  return (condition: string, draw?: [string, string]) => {
    const key = `${condition} ${draw}`;
    const visibility = known.get(key) ?? find(questionnaire(study, condition), new Map(draw && [draw]));
    known.set(key, visibility);
    return visibility;
  };
}
