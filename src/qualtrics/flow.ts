import { sumOf } from "../base/sum-of.js";
import { type BlockOrder, blockOrder, isLoop } from "./choices.js";
import type { Conversion, Where } from "./conversion.js";
import type { FieldSetting } from "./embedded-data.js";
import { isScreenOut, type Progress } from "./endings.js";
import { unreadIn, unreadNote } from "./lenient.js";
import { ruleOf } from "./logic.js";
import { blockName, blockTopic, questionIdsOf, type Topic } from "./notes.js";
import { picksOne } from "./randomisers.js";
import { ADD_RULE } from "./remarks.js";
import {
  everyStep,
  type FlowStep,
  isBlock,
  type QsfBlock,
  type QsfQuestion,
  questionsIn,
  questionsOf,
} from "./survey-file.js";
import { type Unit, unitsOf } from "./units.js";
import { all, any, not, subjectsOf, testsAnswers, type When } from "./when.js";

/** A block at its places in the flow. Like blocks of several arms become one part. */
export interface BlockPart {
  /** None for a page that only ends the study. */
  blocks: QsfBlock[];
  places: [Where, ...Where[]];
  units: Unit[];
  layout: Pick<BlockOrder, "shuffled" | "perPage" | "sample">;
  /** Holds for those whose study ends after it. */
  screenOut: When;
}

/** A list of Qualtrics blocks or nested lists, which becomes a questionnaire section. */
export interface ListPart {
  name: string;
  parts: FlowPart[];
  shuffle?: boolean;
  sample?: number;
  /** The order of the parts for each condition whose order differs from that of `parts`. */
  order?: Map<string, FlowPart[]>;
}

export type FlowPart = BlockPart | ListPart;

export function blocksIn(parts: FlowPart[]): BlockPart[] {
  return parts.flatMap((part) => ("units" in part ? part : blocksIn(part.parts)));
}

const PASSED_THROUGH = new Set(["Group", "TableOfContents", "Authenticator"]);

/** The steps as Qualtrics's editor calls them. */
const STEP_NAMES = new Map([
  ["Block", "block"],
  ["Standard", "block"],
  ["Branch", "branch"],
  ["BlockRandomizer", "randomiser"],
  ["EndSurvey", "end of the survey"],
  ["EmbeddedData", "embedded data"],
  ["Group", "group"],
  ["WebService", "web service"],
  ["Authenticator", "authenticator"],
  ["TableOfContents", "table of contents"],
  ["ReferenceSurvey", "reference survey"],
]);

const stepName = ({ Type }: FlowStep) => STEP_NAMES.get(Type) ?? "step";

/** What the steps around a step mean for it. */
interface Around {
  path: When[];
  unsettled: string[];
  /** Whether it is unknown who gets there, so that the fields it sets cannot be relied on. */
  isUnknown?: boolean;
  isSampled?: boolean;
  /** The child of a shuffling randomiser that it is in. */
  shuffledIn?: FlowStep;
  /** The steps that follow, in each list around it. */
  later: (() => FlowStep[])[];
}

/** Turns the flow into nested lists of blocks. A branch becomes a rule on each block inside it. */
export function followFlow(conversion: Conversion): ListPart {
  const { survey, lotteries, notes } = conversion;
  let settings: FieldSetting | null = null;
  /** Rules that hold for a respondent who has not met an "end of survey" step so far. */
  const notEnded = new Set<When>();
  const passed: { part: BlockPart; around: Around }[] = [];
  const asking = (questions: QsfQuestion[]) => questions.filter((question) => conversion.asks(question));
  const everyQuestion = new Set(asking(questionsIn(survey, conversion.flow)));
  const isOnTheWay = ({ path }: Where, way: When[]) => path.every((rule) => way.includes(rule) || notEnded.has(rule));

  /** A step is named after the first block in it, or else after the one before it. */
  function topicOf(step: FlowStep): Topic {
    const inside = everyStep([step]).flatMap((one) => (isBlock(one) && survey.blocks.get(one.ID ?? "")) || []);
    if (isBlock(step)) return blockTopic(inside[0]);
    const before = passed.at(-1)?.part.blocks[0];
    const place = inside[0]
      ? `with the ${blockName(inside[0])}`
      : before
        ? `after the ${blockName(before)}`
        : "at the start of the survey flow";
    return {
      about: `The ${stepName(step)} ${place}`,
      pagesOf: inside[0] ? inside.flatMap(questionIdsOf) : questionIdsOf(before).slice(-1),
    };
  }

  /** Whether someone on this way can still be in the survey. Endings that test other things cannot tell. */
  function isReached(path: When[]) {
    const subjects = new Set(path.flatMap(subjectsOf));
    const bearing = [...notEnded].filter(
      (rule) => !testsAnswers(rule) || subjectsOf(rule).every((subject) => subjects.has(subject)),
    );
    return conversion.isPossible(all([...path, ...bearing]));
  }

  /** The questions that people on this way have had, those of them that only they get, and those that others go on to. */
  function progress({ path, later }: Around, inBlock = { behind: 0, ahead: 0 }): Progress {
    const way = lotteries.simplify(all(path));
    const met = passed.filter(({ around }) => conversion.meet(way, lotteries.simplify(all(around.path))));
    const count = (parts: typeof passed) =>
      sumOf(parts, ({ part }) => asking(part.units.map(({ versions }) => versions[0].question)).length);
    const lookup = { ...conversion.subjects({ path, settings }), question: () => null };
    const arm = path.filter((rule) => !testsAnswers(rule));
    const ahead = (steps: FlowStep[]): number =>
      sumOf(steps, (step) => {
        if (isBlock(step)) return asking(questionsOf(survey, survey.blocks.get(step.ID ?? ""))).length;
        const isOtherArm =
          step.Type === "Branch" &&
          !conversion.meet(lotteries.simplify(all(arm)), ruleOf(step.BranchLogic, lookup) ?? true);
        return isOtherArm
          ? 0
          : picksOne(step)
            ? Math.max(...step.Flow.map((child) => ahead([child])))
            : ahead(step.Flow);
      });
    const following = later.toReversed().flatMap((steps) => steps());
    const end = following.findIndex(({ Type }) => Type === "EndSurvey");
    const byAnswer = path.findLast(testsAnswers);
    return {
      behind: count(met) + inBlock.behind,
      own: byAnswer ? count(met.filter(({ around }) => around.path.includes(byAnswer))) : 0,
      ahead: ahead(end < 0 ? following : following.slice(0, end)) + inBlock.ahead,
    };
  }

  function end(step: FlowStep, around: Around): FlowPart[] {
    const { path } = around;
    const when = lotteries.simplify(all(path));
    const isFlagged = /Screened|QuotaMet/.test(step.Options.ResponseFlag ?? "");
    if (!isScreenOut({ id: step.FlowID ?? "", when, isFlagged, progress: () => progress(around) }, conversion)) {
      notEnded.add(not(when));
      return [];
    }
    const last = passed.findLast(({ part }) => isOnTheWay(part.places[0], path));
    const [block] = last?.part.blocks ?? [];
    // The rule may test any answer so far, so it needs a page that is certain to come after all of them.
    const isLatest =
      last &&
      passed
        .slice(passed.indexOf(last) + 1)
        .every(({ part }) => !conversion.meet(when, lotteries.simplify(all(part.places[0].path))));
    if (
      last &&
      block &&
      isLatest &&
      last.around.shuffledIn === around.shuffledIn &&
      !isLoop(block) &&
      !last.part.layout.shuffled &&
      !conversion.conjoints.has(last.part.units.at(-1)?.versions[0].question.QuestionID ?? "")
    ) {
      last.part.screenOut = any([last.part.screenOut, when]);
      return [];
    }
    return [
      {
        blocks: [],
        places: [{ path: [...path, ...notEnded], settings }],
        units: [],
        layout: { shuffled: false },
        screenOut: when,
      },
    ];
  }

  function blockPart(block: QsfBlock, here: When[], around: Around): FlowPart[] {
    const where = { path: here, settings, block, isSampled: around.isSampled };
    const units = unitsOf(block, where, around.unsettled, conversion, ({ question, unit, when }) => {
      const own = asking(questionsOf(survey, block));
      const behind = own.filter(({ QuestionID }) => conversion.shown.has(QuestionID)).length;
      const ending = {
        ...{ id: question.QuestionID, question, when: all([...around.path, when]), isFlagged: false },
        progress: () => progress(around, { behind, ahead: own.length - behind }),
      };
      const isOut = unit !== undefined && typeof when === "object" && isScreenOut(ending, conversion);
      if (isOut) unit.screenOut = any([unit.screenOut, ending.when]);
      else if (!isLoop(block)) notEnded.add(not(lotteries.simplify(ending.when)));
      return isOut;
    });
    for (const { QuestionID } of questionsOf(survey, block)) conversion.addShown(QuestionID, false);
    const part: BlockPart = { blocks: [block], places: [where], units, layout: blockOrder(block), screenOut: false };
    if (units.length > 0) passed.push({ part, around });
    return units.length > 0 ? [part] : [];
  }

  function branch(step: FlowStep, here: When[], around: Around): FlowPart[] {
    const where = { path: here, settings };
    const rule = conversion.rule(step.BranchLogic, where);
    if (rule !== null) return follow(step.Flow, { ...around, path: [...around.path, rule] });
    const inside = questionsIn(survey, step.Flow);
    const isEnd = ({ Type }: FlowStep) => Type === "EndSurvey";
    if (step.Flow.some(isEnd) && asking(inside).length < everyQuestion.size / 2) {
      notes.changed(
        topicOf(step),
        "It ended the survey for some people, by logic that could not be carried over in full. Here some or all of them go on. If they should not, give a page a rule for who is screened out.",
      );
      return follow(step.Flow, {
        ...around,
        path: [...around.path, conversion.rule(step.BranchLogic, where, false) ?? false],
      });
    }
    const text = `In Qualtrics, a branch of the survey flow showed it to some people only. Its logic could not be carried over, so here everyone sees it. ${ADD_RULE}`;
    const unsettled = inside.some(({ QuestionID }) => conversion.carried.has(QuestionID))
      ? [...around.unsettled, notes.unsettled(topicOf(step), text)]
      : around.unsettled;
    return follow(
      step.Flow.filter((one) => !isEnd(one)),
      { ...around, unsettled, isUnknown: true },
    );
  }

  function follow(steps: FlowStep[], outer: Around): FlowPart[] {
    return steps.flatMap((step, index): FlowPart[] => {
      const around = { ...outer, later: [...outer.later, () => steps.slice(index + 1)] };
      if (!isReached(around.path)) return [];
      const here = [...around.path, ...notEnded].filter((rule) => rule !== true);

      const isKnown = isBlock(step) || /^(Branch|BlockRandomizer|EndSurvey|EmbeddedData|Group)$/.test(step.Type);
      const unread = isKnown ? unreadIn(step, "Flow") : [];
      const lost =
        unread.length > 0 && notes.unsettled(topicOf(step), unreadNote(unread, `the survey flow's ${stepName(step)}`));
      const inner = lost ? { ...around, unsettled: [...around.unsettled, lost] } : around;

      const block = isBlock(step) && survey.blocks.get(step.ID ?? "");
      if (block) return blockPart(block, here, inner);
      if (step.Type === "Branch") return branch(step, here, inner);
      if (picksOne(step))
        return step.Flow.flatMap((child) =>
          follow([child], { ...inner, path: [...around.path, lotteries.shows(step, child)] }),
        );
      if (step.Type === "BlockRandomizer") return shuffle(step, inner);
      if (step.Type === "EndSurvey") return end(step, around);
      for (const { Field: field, Value: value } of step.EmbeddedData) {
        const { path, isUnknown } = around;
        if (field && value !== undefined)
          settings = { field, value, path, isUnknown, isUnworded: step.isRest && value !== "", earlier: settings };
      }
      if (!isKnown)
        notes.leftOut(
          topicOf(step),
          "Twinpanel has no such step in its flow, so what it did does not happen here. Check whether the study needs it.",
        );
      return PASSED_THROUGH.has(step.Type) ? follow(step.Flow, inner) : [];
    });
  }

  function shuffle(step: FlowStep, around: Around): FlowPart[] {
    if (step.Flow.length < 2) return follow(step.Flow, around);
    const before = settings;
    const made: FieldSetting[] = [];
    const size = Number(step.SubSet);
    const isSampled = size > 0 && size < step.Flow.length;
    // The branches run in random order, so each sees only the embedded data set before the randomiser.
    const children = step.Flow.map((child) => {
      settings = before;
      const parts = follow([child], { ...around, shuffledIn: child, isSampled: around.isSampled || isSampled });
      const added = [];
      for (let setting: FieldSetting | null = settings; setting && setting !== before; setting = setting.earlier)
        added.unshift(setting);
      const earlier = new Set(made.map(({ field }) => field));
      // Which of several children set a field last is not known.
      made.push(
        ...added.map((setting) => ({
          ...setting,
          isUnknown: setting.isUnknown || isSampled || earlier.has(setting.field),
        })),
      );
      return parts;
    });
    settings = made.reduce<FieldSetting | null>((earlier, setting) => ({ ...setting, earlier }), before);
    const parts = children.flatMap((parts): FlowPart[] => (parts.length > 1 ? [{ name: "group", parts }] : parts));
    if (isSampled && parts.length > 0 && parts.length < step.Flow.length)
      notes.changed(
        topicOf(step),
        "It gave each person a few of its parts, some of which show nothing here. So people get the others more often than in Qualtrics. Check how many each person should get.",
      );
    return parts.length > 1
      ? [{ name: "shuffled", parts, shuffle: true, sample: isSampled && size < parts.length ? size : undefined }]
      : parts;
  }

  return { name: "main", parts: follow(conversion.flow, { path: [], unsettled: [], later: [] }) };
}
