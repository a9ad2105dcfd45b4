// A study has each item once, whereas Qualtrics repeats a block in each branch, and its users copy a question into each
// arm. Here those become one again, while each respondent keeps their own order.
import { groupBy } from "../base/group-by.js";
import { memoized } from "../base/memoized.js";
import { isLoop } from "./choices.js";
import type { Conversion } from "./conversion.js";
import { quotedQuestions } from "./field-uses.js";
import { type BlockPart, blocksIn, type FlowPart, type ListPart } from "./flow.js";
import { likeness, SAME, wordingOf } from "./likeness.js";
import { blockName, blockTopic, nameOf, questionIdsOf, quoted, tagOf } from "./notes.js";
import type { QsfQuestion } from "./survey-file.js";
import type { Unit } from "./units.js";
import { all, any, given, testsChance, testsOf, type When } from "./when.js";

/** The likeness of a block or a question to itself. */
const IDENTICAL = 3;

interface Merging<T> {
  /** 0 if the two stay apart. */
  likeness(earlier: T, later: T): number;
  combined(earlier: T, later: T): T;
  /** Whether one respondent can meet both. */
  overlap(first: T, second: T): boolean;
  /** Whether they are merged even if some respondents' order changes by it. */
  mayReorder(earlier: T, later: T): boolean;
}

/** Adds the parts to those `before`, each merged with the likest earlier one. `into` says what each part has become. */
function merged<T>(parts: T[], { likeness, combined, overlap, mayReorder }: Merging<T>, before: T[] = []) {
  const list = [...before];
  const next = new Map<T, T>();
  for (const part of parts) {
    const candidates = list.map((one) => ({ one, score: likeness(one, part) })).filter(({ score }) => score > 0);
    const isMerged = candidates
      .sort((first, second) => second.score - first.score)
      .some(({ one, score }) => {
        const between = list.slice(list.indexOf(one) + 1);
        // These must stay after the earlier part, for those who meet both. The others can go before it.
        const after = [one];
        for (const other of between) if (after.some((earlier) => overlap(earlier, other))) after.push(other);
        const isBlocked = after.slice(1).some((other) => overlap(other, part));
        if (isBlocked && score < IDENTICAL && !mayReorder(one, part)) return false;
        const both = combined(one, part);
        next.set(one, both).set(part, both);
        const ahead = isBlocked ? between : between.filter((other) => !after.includes(other));
        list.splice(list.indexOf(one), Infinity, ...ahead, both, ...(isBlocked ? [] : after.slice(1)));
        return true;
      });
    if (!isMerged) list.push(part);
  }
  const into = (part: T): T => {
    let found = part;
    for (let later = next.get(found); later; later = next.get(found)) found = later;
    return found;
  };
  return { list, into };
}

const questionsOf = ({ versions }: Unit) => [...new Set(versions.map(({ question }) => question))];
export const unitsIn = (parts: FlowPart[]) => blocksIn(parts).flatMap(({ units }) => units);

/** `isEnough` says of a likeness whether two arms' questions are merged by it. */
function mergedFlow(root: ListPart, conversion: Conversion, isEnough: (likeness: number) => boolean): ListPart {
  const { lotteries, notes, carried, shown } = conversion;
  const points = new Map<unknown, string>(
    [...conversion.converter.scales.values()].map(({ id, scale }) => [
      id,
      JSON.stringify({ ...scale, descending: undefined }),
    ]),
  );
  const quotedIds = quotedQuestions(conversion.survey);
  const ruleOf = memoized((path: When[]) => lotteries.simplify(all(path)));
  const either = (places: { path: When[] }[]) => lotteries.simplify(any(places.map(({ path }) => ruleOf(path))));
  /** Kept as parts are merged, since working it out afresh would take time with the square of the arms. */
  const reaches = new WeakMap<Unit | FlowPart, When>();
  const remembered =
    <T extends Unit | FlowPart>(placesOf: (part: T) => { path: When[] }[]) =>
    (part: T): When => {
      const reach = reaches.get(part) ?? either(placesOf(part));
      reaches.set(part, reach);
      return reach;
    };
  const withReach = <T extends Unit | FlowPart>(both: T, ...own: When[]) => {
    reaches.set(both, lotteries.simplify(any(own)));
    return both;
  };
  const reachOfUnit = remembered(({ versions }: Unit) => versions);
  const reachOf = remembered((part: FlowPart) => blocksIn([part]).flatMap(({ places }) => places));
  const meet = (first: When, second: When) => conversion.meet(first, second);
  /** Who is shown any of a unit's questions, anywhere in the survey. Null unless that is a matter of their arm. */
  const armOf = memoized((unit: Unit) => {
    const rules = questionsOf(unit).map(({ QuestionID }) =>
      quotedIds.has(QuestionID) ? true : (shown.get(QuestionID) ?? reachOfUnit(unit)),
    );
    const arm = lotteries.simplify(any(rules));
    return testsChance(arm) ? arm : null;
  });
  const askedIn = memoized((part: FlowPart) =>
    unitsIn([part]).filter((unit) => conversion.asks(unit.versions[0].question) && armOf(unit) !== null),
  );
  const questionsIn = memoized((part: FlowPart) => new Set(unitsIn([part]).flatMap(questionsOf)));
  const sharedBy = (earlier: FlowPart, later: FlowPart) =>
    [...questionsIn(later)].filter((question) => questionsIn(earlier).has(question)).length;
  /** Who is shown any of a part's questions, here or elsewhere. */
  const everywhere = memoized((part: FlowPart) =>
    lotteries.simplify(
      any([reachOf(part), ...[...questionsIn(part)].map(({ QuestionID }) => shown.get(QuestionID) ?? false)]),
    ),
  );

  const ofUnits: Merging<Unit> = {
    likeness(earlier, later) {
      const [{ question }] = later.versions;
      if (earlier.versions.some((one) => one.question === question)) return IDENTICAL;
      const score = likeness(
        carried.get(earlier.versions[0].question.QuestionID),
        carried.get(question.QuestionID),
        (id) => points.get(id),
      );
      const [first, second] = score > 0 ? [armOf(earlier), armOf(later)] : [];
      return first && second && !meet(first, second) && isEnough(score) ? score : 0;
    },
    combined: (earlier, later) =>
      withReach<Unit>(
        {
          versions: [...earlier.versions, ...later.versions],
          fixed: earlier.fixed && later.fixed,
          breaks: earlier.breaks || later.breaks,
          screenOut: any([earlier.screenOut, later.screenOut]),
          minSeconds: earlier.minSeconds ?? later.minSeconds,
          maxSeconds: earlier.maxSeconds ?? later.maxSeconds,
          unsettled: [...new Set([...earlier.unsettled, ...later.unsettled])],
        },
        reachOfUnit(earlier),
        reachOfUnit(later),
      ),
    overlap: (first, second) => (first.fixed || second.fixed) && meet(reachOfUnit(first), reachOfUnit(second)),
    mayReorder: () => false,
  };

  /** How a part repeats and samples. Only parts that agree in this can share a section. */
  const formOf = memoized((part: FlowPart) => {
    if (!("units" in part)) return JSON.stringify([part.shuffle, part.sample, part.sample && part.parts.length]);
    const [block] = part.blocks;
    const { shuffled, perPage, sample } = part.layout;
    const isOwn =
      !block ||
      isLoop(block) ||
      sample ||
      part.units.some(({ versions }) => conversion.conjoints.has(versions[0].question.QuestionID));
    return isOwn ? block?.ID : `block ${part.units.some(({ fixed }) => !fixed) && shuffled && perPage}`;
  });

  function combinedBlocks(earlier: BlockPart, later: BlockPart): BlockPart {
    const isRepeated = sharedBy(earlier, later) > 0 && meet(reachOf(earlier), reachOf(later));
    const again =
      isRepeated &&
      notes.unsettled(
        blockTopic(later.blocks[0]),
        `In Qualtrics, some people got the ${blockName(later.blocks[0])} more than once. Here it is shown once. If you need the repeats, copy its pages.`,
      );
    const isCopy =
      earlier.units.length === later.units.length &&
      later.units.every((unit, index) => earlier.units[index]?.versions[0].question === unit.versions[0].question);
    const units = isCopy
      ? later.units.map((unit, index) => ofUnits.combined(earlier.units[index] ?? unit, unit))
      : merged(later.units, ofUnits, earlier.units).list;
    return {
      blocks: [...new Set([...earlier.blocks, ...later.blocks])],
      places: [...earlier.places, ...later.places],
      units: units.map((unit) =>
        again ? withReach({ ...unit, unsettled: [...new Set([...unit.unsettled, again])] }, reachOfUnit(unit)) : unit,
      ),
      layout: earlier.layout.shuffled ? earlier.layout : later.layout,
      screenOut: any([earlier.screenOut, later.screenOut]),
    };
  }

  const areOfOneForm = (earlier: FlowPart, later: FlowPart) =>
    formOf(earlier) !== undefined && formOf(earlier) === formOf(later);
  const isSample = (part: FlowPart) => !("units" in part) && part.sample !== undefined;
  const isOneWith = (earlier: FlowPart, later: FlowPart) =>
    areOfOneForm(earlier, later) && sharedBy(earlier, later) >= (isSample(later) ? questionsIn(later).size : 1);

  const ofParts: Merging<FlowPart> = {
    likeness(earlier, later) {
      if (!areOfOneForm(earlier, later) || isSample(later)) return 0;
      const [own, others] = [askedIn(later), askedIn(earlier)];
      if (own.length === 0 || others.length === 0) return 0;
      const scores = own.map((unit) => Math.max(...others.map((other) => ofUnits.likeness(other, unit))));
      const isAlike = scores.some((score) => score > 0) && !meet(everywhere(earlier), everywhere(later));
      return isAlike ? scores.reduce((sum, score) => sum + score) / (scores.length + 1) : 0;
    },
    combined: (earlier, later) =>
      withReach(
        "units" in earlier && "units" in later
          ? combinedBlocks(earlier, later)
          : { ...(earlier as ListPart), parts: [earlier, later].flatMap((list) => (list as ListPart).parts) },
        reachOf(earlier),
        reachOf(later),
      ),
    overlap: (first, second) => meet(reachOf(first), reachOf(second)),
    // Each condition can have its own order of sections.
    mayReorder: (...both) => both.every((part) => testsOf(reachOf(part)).every(({ factor }) => factor)),
  };

  /** Merges a list's parts, first each block with itself and then like ones, as far as `ofLike` lets it. */
  function arranged(list: ListPart, ofLike: Merging<FlowPart>) {
    const rules = list.shuffle ? { overlap: () => false } : {};
    const onlyItself = (earlier: FlowPart, later: FlowPart) => (isOneWith(earlier, later) ? IDENTICAL : 0);
    const once = merged(list.parts, { ...ofParts, ...rules, likeness: onlyItself });
    const { list: parts, into: further } = merged(once.list, { ...ofLike, ...rules });
    const into = (part: FlowPart) => further(once.into(part));
    const order = new Map<string, FlowPart[]>();
    let isTrue = true;
    for (const [condition, levels] of list.shuffle || parts.length === list.parts.length
      ? []
      : lotteries.conditions()) {
      const ways = list.parts
        .map((part) => ({ part: into(part), when: given(reachOf(part), levels) }))
        .filter(({ when }) => when !== false);
      /** Whether everyone in this condition meets their parts in the order that they did in Qualtrics. */
      const suits = (sequence: FlowPart[]) => {
        const places = new Map(sequence.map((part, place) => [part, place]));
        const placed = ways.map(({ part, when }) => ({ when, place: places.get(part) ?? 0 }));
        return placed.every((later, index) =>
          placed.every((earlier, at) => at >= index || earlier.place <= later.place || !meet(earlier.when, later.when)),
        );
      };
      if (suits(parts)) continue;
      const own = [...new Set([...ways.map(({ part }) => part), ...parts])];
      if (suits(own)) order.set(condition, own);
      else isTrue = false;
    }
    return { parts, order, isTrue };
  }

  function mergedList(list: ListPart): ListPart {
    // Where merging like blocks would change anyone's order, they stay apart.
    let found = arranged(list, ofParts);
    if (!found.isTrue) found = arranged(list, { ...ofParts, mayReorder: () => false });
    if (!found.isTrue) found = arranged(list, { ...ofParts, likeness: () => 0 });
    if (!found.isTrue)
      notes.changed(
        {
          about: "The survey flow",
          pagesOf: blocksIn(found.parts).flatMap(({ blocks }) => questionIdsOf(blocks[0]).slice(0, 1)),
        },
        "Its branches showed the same blocks in different orders. Here everyone gets one order. Check whether your design needs the others.",
      );
    const done = new Map(found.parts.map((part) => [part, "units" in part ? part : mergedList(part)]));
    const order = new Map(
      [...found.order].map(([condition, parts]) => [condition, parts.flatMap((part) => done.get(part) ?? [])]),
    );
    return { ...list, parts: [...done.values()], ...(order.size > 0 && { order }) };
  }

  /** A block that also stands in another list is shown at its first place only. */
  function withEachBlockOnce(whole: ListPart): ListPart {
    const firsts = new Map<QsfQuestion, BlockPart>();
    const replaced = new Map<BlockPart, BlockPart | null>();
    for (const part of blocksIn([whole])) {
      const [first = part, ...others] = new Set([
        ...[...questionsIn(part)].flatMap((question) => firsts.get(question) ?? []),
        part,
      ]);
      for (const other of others) {
        replaced
          .set(first, combinedBlocks(replaced.get(first) ?? first, replaced.get(other) ?? other))
          .set(other, null);
        notes.changed(
          blockTopic(other.blocks[0]),
          "It stood at several places of the survey flow. Here it is shown at the first only. Check that people still meet it at the right time.",
        );
      }
      for (const question of questionsIn(replaced.get(first) ?? first)) firsts.set(question, first);
    }
    const rebuilt = memoized((part: FlowPart): FlowPart[] => {
      if ("units" in part) return [replaced.has(part) ? replaced.get(part) : part].flatMap((one) => one ?? []);
      const order =
        part.order &&
        new Map([...part.order].map(([condition, parts]) => [condition, parts.flatMap((one) => rebuilt(one))]));
      return [{ ...part, parts: part.parts.flatMap((one) => rebuilt(one)), order }];
    });
    return rebuilt(whole)[0] as ListPart;
  }

  return withEachBlockOnce(mergedList(root));
}

const MOST_NAMED = 4;

/** The flow with each block and each question once. Whether similar questions are one is the researcher's decision. */
export function withEachQuestionOnce(root: ListPart, conversion: Conversion): ListPart {
  let hasSimilar = false;
  const strict = mergedFlow(root, conversion, (score) => {
    hasSimilar ||= score < SAME;
    return score >= SAME;
  });
  const loose = hasSimilar ? mergedFlow(root, conversion, () => true) : strict;
  const setsOf = (flow: ListPart) =>
    unitsIn([flow])
      .map(questionsOf)
      .filter(({ length }) => length > 1);
  const same = new Map(setsOf(strict).flatMap((set) => set.map((question) => [question, set])));
  const similar = setsOf(loose).filter((set) => set.length > (same.get(set[0] as (typeof set)[number])?.length ?? 1));
  const named = similar.slice(0, MOST_NAMED).map((set) =>
    [...new Set(set.map((question) => same.get(question)?.[0] ?? question))]
      .slice(0, 2)
      .map((question) => `${nameOf(question)} ${quoted(question.QuestionText, 50)}`)
      .join(" with "),
  );
  const isLoose =
    similar.length > 0 &&
    conversion.decisions.ask({
      id: "similar-questions",
      about: similar.flat().map(({ QuestionID }) => QuestionID),
      question: `Some questions have the same answers in each arm, and differ in a few words or in the direction of their scale: ${named.join("; ")}${similar.length > MOST_NAMED ? `; and ${similar.length - MOST_NAMED} more sets` : ""}. Is each set one outcome?`,
      options: { together: "Yes, report how the arms differ on it", apart: "No, they are different questions" },
      proposal: "together",
      meanwhile: "apart",
    }) === "together";
  const flow = isLoose ? loose : strict;
  for (const set of setsOf(flow))
    conversion.notes.changed(
      {
        about: set.map((question) => tagOf(question) || question.QuestionID).join(" = "),
        questions: set.map(({ QuestionID }) => QuestionID),
      },
      "In Qualtrics, each condition had its own copy of the question. Here the copies are one question, so that the conditions can be compared. Check that they measure the same thing.",
    );
  noteCopiesLeftApart(flow, conversion);
  return flow;
}

/** Without a note, an outcome whose copies could not be merged would just be missing from the report. */
function noteCopiesLeftApart(flow: ListPart, conversion: Conversion) {
  const ofArms = unitsIn([flow]).flatMap((unit) => {
    const [{ question }] = unit.versions;
    const [carried, arm] = [conversion.carried.get(question.QuestionID), conversion.shown.get(question.QuestionID)];
    return carried?.rows.length && arm && testsChance(arm) ? { question, arm, wording: wordingOf(carried) } : [];
  });
  for (const [wording, [first, ...others]] of groupBy(ofArms, (one) => one.wording)) {
    const copies = [first, ...others.filter(({ arm }) => !conversion.meet(first.arm, arm))];
    if (wording && copies.length > 1)
      conversion.notes.changed(
        {
          about: copies
            .map(({ question }) => nameOf(question))
            .slice(0, MOST_NAMED)
            .join(", "),
          questions: copies.map(({ question }) => question.QuestionID),
        },
        "These ask the same in different conditions, but differ in their answers or their place. They stay separate questions, so the report does not compare the conditions on them. If it should, give them the same answers in Qualtrics and convert again.",
      );
  }
}
