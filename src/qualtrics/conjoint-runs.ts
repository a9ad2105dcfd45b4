// Finds the runs of conjoint tasks in a survey's flow: tasks that follow one another and are worded alike.
import { groupBy } from "../base/group-by.js";
import { fieldsOf, profileTableIn } from "./conjoint-table.js";
import { isText, isTimer, readTask, type Task } from "./conjoint-task.js";
import { fromHtml } from "./markdown.js";
import { everyStep, type FlowStep, isBlock, type QsfBlock, type QsfQuestion, type QsfSurvey } from "./survey-file.js";

export interface PlacedTask extends Task {
  /** What the import ids of its answers start with: in a Loop & Merge, the loop's number. */
  prefix: string;
  /** Whether respondents met the tasks in a random order. */
  shuffled: boolean;
}

export interface Run {
  tasks: [PlacedTask, ...PlacedTask[]];
  /** The texts of every task, with `{task}` where they count the tasks. */
  texts: Texts;
  /** The tasks that show fields of this run again, and so are no part of it. */
  repeats: Task[];
}

type Texts = Record<"text" | "choice" | "rating", string>;
type IsOutside = (field: string) => boolean;

/** A task, which is read with the texts before it on its page (`introduced`) or without. Null for anything else. */
type Candidate = { introduced: PlacedTask; bare: PlacedTask } | null;

const MAX_TASKS = 100;

export function findRuns(survey: QsfSurvey, isOutside: IsOutside): Run[] {
  const runs: Run[] = [];
  const uses = groupBy(everyStep(survey.flow).filter(isBlock), ({ ID }) => ID);
  const done = new Set<QsfBlock>();

  /** `shown` has the run of each field that a respondent may have seen before this part of the flow. */
  function walk(flow: FlowStep[], shown: Map<string, Run>) {
    let waiting: Candidate[] = [];
    const close = (isLoop = false) => {
      runs.push(...runsIn(waiting, shown, isLoop));
      waiting = [];
    };
    for (const step of flow.flatMap(ungrouped)) {
      const block = isBlock(step) ? survey.blocks.get(step.ID ?? "") : undefined;
      const shuffled = shuffledTasks(step);
      if (block) {
        // A block that the flow shows in several places has other neighbours in each.
        const standsAlone = isLoop(block) || uses.get(block.ID)?.length !== 1;
        if (standsAlone) close();
        if (!done.has(block)) waiting.push(...candidatesIn(block, survey, isOutside, false));
        done.add(block);
        if (standsAlone) close(isLoop(block));
      } else if (shuffled) {
        close();
        waiting = shuffled;
        close();
      } else if (step.Type !== "EmbeddedData" && step.Type !== "WebService") {
        close();
        // Arms of an experiment may show the same fields under different wordings.
        if (step.Type !== "BlockRandomizer") walk(step.Flow, new Map(shown));
        else for (const child of step.Flow) walk([child], step.SubSet === "1" ? new Map(shown) : shown);
      }
    }
    close();
  }

  /** The tasks of a randomiser that shows all its blocks, if they hold one task each and nothing else. */
  function shuffledTasks({ Type, SubSet, Flow }: FlowStep) {
    if (Type !== "BlockRandomizer" || Number(SubSet) < Flow.length) return null;
    const tasks = Flow.map(({ ID = "" }) => {
      const block = uses.get(ID)?.length === 1 ? survey.blocks.get(ID) : undefined;
      const found = block && !isLoop(block) ? candidatesIn(block, survey, isOutside, true) : [];
      return found.length === 1 ? (found[0] ?? null) : null;
    });
    return tasks.includes(null) ? null : tasks;
  }

  walk(survey.flow, new Map());
  return runs;
}

const ungrouped = (step: FlowStep): FlowStep[] => (step.Type === "Group" ? step.Flow.flatMap(ungrouped) : [step]);
const isLoop = ({ Options }: QsfBlock) => (Options.Looping ?? "None") !== "None";

function runsIn(candidates: Candidate[], shown: Map<string, Run>, isLoop: boolean): Run[] {
  const runs: Run[] = [];
  const seen = isLoop ? new Map(shown) : shown;
  let open: { run: Run; first: NonNullable<Candidate> } | null = null;
  for (const candidate of candidates) {
    const fields = candidate ? fieldsOf(candidate.bare.table) : [];
    // One field may name a row's attribute in every task, so only the profiles' fields make a repeat.
    const values = candidate?.bare.table.rows.flatMap((row) => row.fields) ?? [];
    const earlier = values.map((field) => seen.get(field)).find(Boolean);
    if (candidate) earlier?.repeats.push(candidate.bare);
    if (!candidate || earlier || new Set(fields).size < fields.length) {
      open = null;
      continue;
    }
    // Only the first task's page may have an introduction, which then stays an ordinary text before the conjoint.
    const joined: boolean =
      open !== null &&
      (join(open.run, open.run.tasks[0], candidate.introduced) ||
        (open.run.tasks.length === 1 && !isLoop && join(open.run, open.first.bare, candidate.introduced)));
    if (!open || !joined) {
      const { introduced } = candidate;
      open = { run: { tasks: [introduced], texts: textsOf(introduced), repeats: [] }, first: candidate };
      runs.push(open.run);
    }
    for (const field of values) seen.set(field, open.run);
  }
  if (!isLoop) return runs;
  // A loop's questions are the same in every round, so a conjoint replaces all rounds or none.
  if (runs[0]?.tasks.length !== candidates.length) return [];
  for (const [field, run] of seen) shown.set(field, run);
  return runs;
}

const textsOf = ({ text, choice, rating }: Task): Texts => ({
  text,
  choice: choice?.text ?? "",
  rating: rating?.text ?? "",
});

/** What all tasks of a conjoint have in common, besides their texts. */
function formOf({ table: { corner, profiles, rows }, choice, rating }: Task) {
  const labels = rows.map(({ label, around }) => JSON.stringify(["text" in label && label.text, around])).sort();
  return JSON.stringify([corner, profiles, labels, choice && [choice.none], rating?.format]);
}

/** Adds `next` to a run that starts with `first`, if their wording differs at most by the task's number. */
function join(run: Run, first: PlacedTask, next: PlacedTask): boolean {
  const number = String(run.tasks.length + 1);
  const [own, texts] = [textsOf(next), number === "2" ? textsOf(first) : { ...run.texts }];
  for (const key of ["text", "choice", "rating"] as const) {
    const parts = own[key].split(/(\d+)/);
    if (number === "2")
      texts[key] = texts[key]
        .split(/(\d+)/)
        .map((part, index) => (part === "1" && parts[index] === "2" ? "{task}" : part))
        .join("");
    if (texts[key].replace(/(?<!\{)\{task\}/g, number) !== own[key]) return false;
  }
  if (formOf(first) !== formOf(next) || run.tasks.length === MAX_TASKS) return false;
  run.texts = texts;
  run.tasks[0] = first;
  run.tasks.push(next);
  return true;
}

function candidatesIn(block: QsfBlock, survey: QsfSurvey, isOutside: IsOutside, inRandomOrder: boolean): Candidate[] {
  const pages: QsfQuestion[][] = [[]];
  for (const { QuestionID } of block.BlockElements) {
    const question = survey.questions.get(QuestionID ?? "");
    if (question) pages.at(-1)?.push(question);
    else pages.push([]);
  }
  const { RandomizeQuestions = "false", LoopingOptions } = block.Options;
  const skips = block.BlockElements.some(({ SkipLogic }) => SkipLogic.length > 0);
  const mayHoldTable = pages.flat().some(({ QuestionText = "" }) => /<table/i.test(QuestionText));
  if (skips || !mayHoldTable || !/^(false|RandomWithXPerPage|RandomizeAll)$/.test(RandomizeQuestions)) return [null];
  const shufflesQuestions = RandomizeQuestions !== "false";
  const shuffled = inRandomOrder || shufflesQuestions || (isLoop(block) && LoopingOptions.Randomization === "All");

  const candidates = roundsOf(block).flatMap(({ prefix, filled }) =>
    pages
      .flatMap((page) => stretchesOf(page.map(filled), isOutside))
      .map((stretch): Candidate => {
        const read = (questions: QsfQuestion[]) => {
          const task = readTask(questions, isOutside);
          return task && { ...task, prefix, shuffled };
        };
        const bare = stretch && read(stretch.rest);
        const introduced = bare && stretch.lead.length > 0 ? read([...stretch.lead, ...stretch.rest]) : bare;
        return bare && { introduced: introduced ?? bare, bare };
      }),
  );
  const areWhole = candidates.every((each) => each?.introduced.questions.length === 1);
  const isOneEach = candidates.length === LoopingOptions.Static.size;
  return (shufflesQuestions && !areWhole) || (isLoop(block) && !isOneEach) ? [null] : candidates;
}

/** Divides a page at each table of profiles. `lead` has the texts just before; null stands for other questions. */
function stretchesOf(page: QsfQuestion[], isOutside: IsOutside) {
  const stretches: { lead: QsfQuestion[]; rest: QsfQuestion[] }[] = [];
  const before: QsfQuestion[] = [];
  for (const question of page) {
    const current = stretches.at(-1)?.rest ?? before;
    if (fromHtml(question.QuestionText).paragraphs.some((paragraph) => profileTableIn(paragraph, isOutside))) {
      const lead = current.splice(current.findLastIndex((each) => !isText(each) && !isTimer(each)) + 1);
      stretches.push({ lead, rest: [question] });
    } else current.push(question);
  }
  return before.length > 0 ? [null, ...stretches] : stretches;
}

/** The rounds of a Loop & Merge, each with a function that fills its fields into a question. Other blocks have one. */
function roundsOf(block: QsfBlock): { prefix: string; filled: (question: QsfQuestion) => QsfQuestion }[] {
  if (!isLoop(block)) return [{ prefix: "", filled: (question) => question }];
  const { Static, Randomization = "None" } = block.Options.LoopingOptions;
  if (block.Options.Looping !== "Static" || !/^(None|All)$/.test(Randomization) || Static.size > MAX_TASKS) return [];
  return [...Static].map(([number, fields], index) => ({
    prefix: `${number}_`,
    filled: (question) => {
      const text = (question.QuestionText ?? "")
        .replace(/\$\{lm:\/\/Field\/(\d+)\}/g, (_, field) => fields.get(field) ?? "")
        .replace(/\$\{lm:\/\/TotalLoops\}/g, String(Static.size));
      // In a shuffled loop this counts the rounds as shown, so it does not say which field goes with which answer.
      const isAmbiguous = Randomization === "All" && /\$\{e:[^{}]*\$\{lm:/.test(text);
      const counted = text.replace(/\$\{lm:\/\/CurrentLoopNumber\}/g, String(index + 1));
      return { ...question, QuestionText: isAmbiguous ? text : counted };
    },
  }));
}
