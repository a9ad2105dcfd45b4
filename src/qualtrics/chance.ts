// Qualtrics has several ways to draw lots. Each is rewritten as one: a randomiser that shows one of its children.
import { groupBy } from "../base/group-by.js";
import { blockOrder } from "./choices.js";
import type { FieldUse } from "./field-uses.js";
import { textTest } from "./logic.js";
import { everyStep, type FlowStep, isBlock, type QsfBlock, type QsfSurvey } from "./survey-file.js";
import { newStep, settingStep } from "./survey-schema.js";

/** A range with more values than this is thinned out. */
const MOST_VALUES = 1000;
const THINNED = 100;
/** More numbers than this are drawn by chance, and make no conditions. */
const MOST_BALANCED = 12;
const MOST_SUBSETS = 200;

/** The values of `${rand://int/1:4}` and the like. `isThinned` if they are only an evenly spaced few of them. */
export function randomValues(pipe = ""): { values: string[]; isThinned: boolean } | null {
  const [, kind, from, to] = /^\$\{rand:\/\/(int|float)\/(-?[\d.]+):(-?[\d.]+)\}$/.exec(pipe.trim()) ?? [];
  const [low, span] = [Number(from), Number(to) - Number(from)];
  if (!(span >= 0)) return null;
  const isThinned = kind === "float" || span >= MOST_VALUES;
  const values = Array.from({ length: isThinned ? THINNED : span + 1 }, (_, index) => {
    const value = low + (isThinned ? ((index + 0.5) * span) / THINNED : index);
    return String(kind === "int" ? Math.round(value) : Number(value.toPrecision(6)));
  });
  return { values: [...new Set(values)], isThinned };
}

const oneOf = (Flow: FlowStep[], more: Partial<FlowStep> = {}) =>
  newStep("BlockRandomizer", { SubSet: "1", Flow, ...more });

function randomField(field: string, value: string | undefined, use: FieldUse | undefined): FlowStep {
  const random = use && randomValues(value);
  if (!use || !random) return settingStep([[field, value]]);
  // A number that is only tested matters by the tests that it passes.
  const outcomeOf = (one: string) => (use.isPiped ? one : use.tests.map((test) => textTest(test)?.(one)).join());
  const alike = [...groupBy(random.values, random.values.length > MOST_BALANCED ? outcomeOf : (one) => one).values()];
  const children = alike.map((cells) => settingStep([[field, cells[0]]], { weight: cells.length, cells }));
  return oneOf(children, {
    standsFor: { column: field, isDrawn: alike.length > MOST_BALANCED, isThinned: random.isThinned },
  });
}

function subsetsOf<T>([first, ...rest]: T[], size: number): T[][] {
  if (size === 0 || first === undefined) return size === 0 ? [[]] : [];
  if (rest.length < size - 1) return [];
  return [...subsetsOf(rest, size - 1).map((others) => [first, ...others]), ...subsetsOf(rest, size)];
}

/** A randomiser that runs some of its children, each of which only sets fields of its own, picks one such subset. */
function someFields({ SubSet, Flow }: FlowStep): FlowStep | null {
  const size = Number(SubSet);
  const fields = Flow.flatMap(({ EmbeddedData }) => EmbeddedData.map(({ Field }) => Field));
  const count = Array.from({ length: Math.min(size, Flow.length) }).reduce<number>(
    (ways, _, index) => (ways * (Flow.length - index)) / (index + 1),
    1,
  );
  const fits = size > 1 && size < Flow.length && count <= MOST_SUBSETS && new Set(fields).size === fields.length;
  if (!fits || Flow.some(({ Type }) => Type !== "EmbeddedData")) return null;
  return oneOf(
    subsetsOf(Flow, size).map((chosen) => newStep("Group", { Flow: chosen })),
    { standsFor: { isDrawn: true } },
  );
}

/** The field that says which of a block's questions was drawn. Its first character keeps it apart from real ones. */
const fieldOf = ({ Description, ID }: QsfBlock) => `\u200b${Description ?? ID}`;

/** For a block that presents one of several questions: the randomiser that picks it. Marks those questions. */
function oneQuestion(block: QsfBlock, { questions }: QsfSurvey): FlowStep | null {
  const shown = blockOrder(block).oneOf.flatMap((id) => questions.get(id) ?? []);
  const tags = shown.map(({ DataExportTag, QuestionID }) => DataExportTag ?? QuestionID);
  const children = shown.map((question, index) => {
    const tag = tags[index] ?? "";
    const isUnique = tags.indexOf(tag) === tags.lastIndexOf(tag);
    const test = {
      LogicType: "EmbeddedField",
      LeftOperand: fieldOf(block),
      Operator: "EqualTo",
      RightOperand: isUnique ? tag : question.QuestionID,
    };
    question.arm = [{ expressions: [test] }];
    return settingStep([[test.LeftOperand, test.RightOperand]], { cells: isUnique ? [tag] : [] });
  });
  return children.length > 0 ? oneOf(children, { standsFor: { column: `${block.ID}_DO`, isOrder: true } }) : null;
}

export function withRandomisers(flow: FlowStep[], survey: QsfSurvey, uses: Map<string, FieldUse>): FlowStep[] {
  // The group keeps the step's id, by which an export's display order names it.
  const grouped = (step: FlowStep, Flow: FlowStep[]) => ({ ...step, Type: "Group", EmbeddedData: [], Flow });
  return flow.map((step) => {
    const block = isBlock(step) && survey.blocks.get(step.ID ?? "");
    const picking = block && oneQuestion(block, survey);
    if (picking) return grouped(step, [picking, step]);
    if (step.EmbeddedData.some(({ Value }) => randomValues(Value)))
      return grouped(
        step,
        step.EmbeddedData.map(({ Field = "", Value }) => randomField(Field, Value, uses.get(Field))),
      );
    const inner = { ...step, Flow: withRandomisers(step.Flow, survey, uses) };
    const isUsed = everyStep(step.Flow).some(({ EmbeddedData }) =>
      EmbeddedData.some(({ Field = "" }) => uses.has(Field)),
    );
    return (step.Type === "BlockRandomizer" && isUsed && someFields(inner)) || inner;
  });
}
