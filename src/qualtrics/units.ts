import { blockOrder } from "./choices.js";
import type { Conversion, Where } from "./conversion.js";
import { unreadIn, unreadNote } from "./lenient.js";
import { testOf } from "./logic.js";
import { blockName, blockTopic, titleOf } from "./notes.js";
import { ADD_RULE } from "./remarks.js";
import type { QsfBlock, QsfQuestion } from "./survey-file.js";
import { skipTest } from "./survey-schema.js";
import { all, needsAnAnswer, not, subjectsOf, unlessTooLong, type When } from "./when.js";

const MAX_SECONDS = { least: 600, most: 3600 };

/** A question at one place of the flow. Its `path` ends with its own display logic. */
export interface Version extends Where {
  question: QsfQuestion;
}

/** What becomes one text, item or group of items: a question, or the same question in several arms. */
export interface Unit {
  versions: [Version, ...Version[]];
  fixed: boolean;
  /** Whether its page ends with it. */
  breaks: boolean;
  screenOut: When;
  minSeconds?: number;
  maxSeconds?: number;
  unsettled: string[];
}

/** Where skip logic ends the survey: after `unit`, for those of whom `when` holds. */
export interface Skipping {
  question: QsfQuestion;
  unit: Unit | undefined;
  when: When;
}

/** A block's questions, with who is shown each. `onEnd` says whether an early end is a screen-out. */
export function unitsOf(
  block: QsfBlock,
  where: Where,
  inherited: string[],
  conversion: Conversion,
  onEnd: (skipping: Skipping) => boolean,
): Unit[] {
  const { survey, notes, lotteries } = conversion;
  const { places, shuffled, sample } = blockOrder(block);
  const unread = unreadIn(block);
  const ofBlock = [...inherited];
  if (unread.length > 0)
    ofBlock.push(notes.unsettled(blockTopic(block), unreadNote(unread, `the ${blockName(block)}`)));
  const elements = new Map(
    block.BlockElements.map((element, index) => [
      element.QuestionID,
      { ...element, next: block.BlockElements[index + 1] },
    ]),
  );
  const order = new Map([...places.map(({ id }) => id), "ENDOFBLOCK", "ENDOFSURVEY"].map((id, place) => [id, place]));
  const placeOf = (destination: string) => order.get(destination) ?? places.length;
  const units: Unit[] = [];
  let skips: { until: string; when: When; unsettled?: string }[] = [];
  let timer: Pick<Unit, "minSeconds" | "maxSeconds"> = {};

  for (const { id, fixed } of places) {
    const [question, element] = [survey.questions.get(id), elements.get(id)];
    if (!question || !element) continue;
    skips = skips.filter(({ until }) => until !== id);
    const unsettled = [...ofBlock, ...skips.flatMap((skip) => skip.unsettled ?? [])];
    const isCarried = conversion.carried.has(id) || conversion.conjoints.has(id);
    let isLogicLost = false;
    const rules = [question.arm ?? [], question.DisplayLogic, question.InPageDisplayLogic].map((logic) => {
      const rule = conversion.rule(logic, where);
      isLogicLost ||= rule === null;
      if (rule === null && isCarried)
        unsettled.push(
          notes.unsettled(
            question,
            `In Qualtrics, display logic showed it to some people only. That logic could not be carried over, so here everyone sees it. ${ADD_RULE}`,
          ),
        );
      return rule ?? true;
    });
    const whole = unlessTooLong(lotteries.simplify(all([...skips.map(({ when }) => not(when)), ...rules])));
    if (whole === null)
      unsettled.push(
        notes.unsettled(
          question,
          `In Qualtrics, it was shown to some people only, by logic that is too long to carry over. Here everyone sees it. ${ADD_RULE}`,
        ),
      );
    const own = whole ?? true;
    const path = own === true ? where.path : [...where.path, own];
    const tested = new Set(subjectsOf(own));
    const isShown =
      own === true ||
      (own !== false &&
        conversion.isPossible(all(path.filter((rule) => subjectsOf(rule).some((subject) => tested.has(subject))))));
    // Showing it to everyone is a stand-in. Skips and branches must not take that to mean that everyone saw it.
    const isAudienceKnown = !isLogicLost && whole !== null;
    conversion.addShown(
      id,
      !isShown ? false : !isAudienceKnown || (sample && !fixed) || where.isSampled ? null : all(path),
    );
    const unit: Unit = { versions: [{ ...where, question, path }], fixed, breaks: false, screenOut: false, unsettled };
    if (isShown && isCarried) units.push(unit);

    if (question.QuestionType === "Timing" && isShown) {
      const [least = 0, most = 0] = [question.Configuration.MinSeconds, question.Configuration.MaxSeconds].map(
        (seconds) => Number(seconds) || 0,
      );
      const maxSeconds = most > 0 && most <= MAX_SECONDS.most ? most : undefined;
      timer = {
        minSeconds: Math.max(0, Math.min(least, maxSeconds ?? Infinity, MAX_SECONDS.least)) || undefined,
        maxSeconds,
      };
      if (own !== true && least + most > 0)
        notes.changed(
          question,
          "In Qualtrics, the page's wait or time limit held for some people only. Here it holds for everyone. Check that this will do.",
        );
    }
    const previous = units.at(-1);
    for (const skip of isShown ? element.SkipLogic : []) {
      const test = testOf(skipTest(skip), conversion.subjects(where));
      const until = skip.SkipToDestination;
      // A test that needs an answer implies that the question was shown. Nor need a skip exclude those who have skipped
      // as far already. Both keep a chain of skips short.
      const shorter = skips.filter((earlier) => placeOf(earlier.until) < placeOf(until)).map(({ when }) => not(when));
      const when =
        test === null || needsAnAnswer(test)
          ? test
          : isAudienceKnown
            ? unlessTooLong(all([...shorter, ...rules, test]))
            : null;
      const lost = () =>
        notes.unsettled(
          question,
          `In Qualtrics, skip logic after ${titleOf(question)} let some people skip questions. It could not be carried over, so here nobody skips them. Give each of them a rule for who is shown it.`,
        );
      if (when === null) skips.push({ until, when: false, unsettled: lost() });
      if (when === null) continue;
      const isScreenOut = until === "ENDOFSURVEY" && onEnd({ question, unit: previous, when });
      if (!isScreenOut) skips.push({ until, when });
    }
    const breaks = element.SkipLogic.length > 0 || (!shuffled && element.next?.Type === "Page Break");
    if (previous && !previous.breaks && (timer.minSeconds || timer.maxSeconds)) {
      Object.assign(previous, timer);
      timer = {};
    }
    if (previous && breaks) previous.breaks = true;
    if (breaks) timer = {};
  }
  return units;
}
