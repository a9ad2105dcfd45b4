import { groupBy } from "../base/group-by.js";
import type { Conversion } from "./conversion.js";
import type { Place } from "./embedded-data.js";
import { picksOne } from "./randomisers.js";
import { type Block, everyStep, isBlock, type Step } from "./survey-file.js";
import { all, any, given, not, type When } from "./when.js";

/** A block, with everything that leads to it. */
export interface BlockPart extends Place {
  block: Block;
  unsettled: string[];
  /** Those for whom the study ends after this block. */
  screenOut: When;
}

/** Parts that stay together, in their order or shuffled. */
export interface ListPart {
  name: string;
  parts: Part[];
  shuffle?: boolean;
  sample?: number;
  /** By condition, where that differs from the order of `parts`. */
  order?: Map<string, Part[]>;
}

export type Part = BlockPart | ListPart;

export function blocksIn(parts: Part[]): BlockPart[] {
  return parts.flatMap((part) => ("block" in part ? part : blocksIn(part.parts)));
}

const PASSED_THROUGH = new Set(["Group", "TableOfContents", "Authenticator"]);

/** Follows the flow for everyone at once. A branch becomes a rule on each block inside it. */
export function followFlow(flow: Step[], conversion: Conversion): ListPart {
  const { survey, lotteries, notes } = conversion;
  let settings: Place["settings"] = null;
  /** What must hold of someone who has not been sent to the end yet. */
  const going: When[] = [];
  const passed: BlockPart[] = [];

  function end(step: Step, path: When[], branch: Step[]): void {
    const when = lotteries.plain(all(path));
    const asks = everyStep(branch).some(({ ID = "" }) => conversion.asksSomething(survey.blocks.get(ID)));
    const flagged = /Screened|QuotaMet/.test(step.Options.ResponseFlag ?? "");
    const last = passed.findLast(
      (part) =>
        part.path.every((rule) => path.includes(rule) || going.includes(rule)) && conversion.showsSomething(part.block),
    );
    const byAnswer = typeof when === "object" && JSON.stringify(when).includes('"item"');
    if (last && (flagged || (byAnswer && !asks))) last.screenOut = any([last.screenOut, when]);
    else going.push(not(when));
  }

  function follow(steps: Step[], path: When[], unsettled: string[]): Part[] {
    return steps.flatMap((step): Part[] => {
      const here = [...path, ...going].filter((rule) => rule !== true);
      if (lotteries.plain(all(here)) === false) return [];
      const block = isBlock(step) && survey.blocks.get(step.ID ?? "");
      const about = `${step.Type} ${step.FlowID ?? ""} in the flow`;
      if (block) {
        const part = { block, path: here, settings, unsettled, screenOut: false };
        passed.push(part);
        conversion.reach(block);
        return [part];
      }
      if (step.Type === "Branch") {
        const rule = conversion.rule(step.BranchLogic, { path: here, settings });
        if (rule !== null) return follow(step.Flow, [...path, rule], unsettled);
        const ends = step.Flow.some(({ Type }) => Type === "EndSurvey");
        const text = `Its logic cannot be carried over, so ${ends ? "nobody takes this branch. Write a screenOutIf" : "everyone takes this branch. Write a showIf"} for it.`;
        const note = notes.add(ends ? "changed" : "unsettled", about, text);
        return ends ? [] : follow(step.Flow, path, [...unsettled, note]);
      }
      if (picksOne(step))
        return step.Flow.flatMap((child) => follow([child], [...path, lotteries.shows(step, child)], unsettled));
      if (step.Type === "BlockRandomizer") return shuffle(step, path, unsettled, about);
      if (step.Type === "EndSurvey") end(step, path, path.length > 0 ? steps : []);
      else if (step.Type === "EmbeddedData") {
        for (const { Field: field, Value: value } of step.EmbeddedData)
          if (field && value !== undefined) settings = { field, value, path, earlier: settings };
      } else if (step.Type !== "Group") notes.add("left out", about, "Twinpanel has no such step.");
      return PASSED_THROUGH.has(step.Type) ? follow(step.Flow, path, unsettled) : [];
    });
  }

  function shuffle(step: Step, path: When[], unsettled: string[], about: string): Part[] {
    const before = settings;
    const made: NonNullable<Place["settings"]>[] = [];
    // No child can count on what another sets, since that may come later.
    const children = step.Flow.map((child) => {
      settings = before;
      const parts = follow([child], path, unsettled);
      const own = [];
      for (let setting: Place["settings"] = settings; setting && setting !== before; setting = setting.earlier)
        own.unshift(setting);
      made.push(...own);
      return parts;
    });
    settings = made.reduce<Place["settings"]>((earlier, setting) => ({ ...setting, earlier }), before);
    const parts = children.flatMap((parts): Part[] => (parts.length > 1 ? [{ name: "group", parts }] : parts));
    const sample = Number(step.SubSet) < step.Flow.length ? Number(step.SubSet) : undefined;
    if (sample && made.length > 0)
      notes.add(
        "changed",
        about,
        `It shows ${sample} of its children, but here the embedded data of all of them are set.`,
      );
    return parts.length > 1
      ? [{ name: "shuffled", parts, shuffle: true, sample: sample && sample < parts.length ? sample : undefined }]
      : parts;
  }

  return withEachBlockOnce({ name: "main", parts: follow(flow, [], []) }, conversion);
}

/**
 * Qualtrics lets one block stand in several branches, with one set of columns. Here it stands once, for all who
 * reach any of its places, and a condition that meets the blocks in another order is given that order.
 */
function withEachBlockOnce(root: ListPart, { lotteries, notes }: Conversion): ListPart {
  const reach = (part: Part) => any(blocksIn([part]).map(({ path }) => all(path)));
  const keyOf = (part: Part) =>
    blocksIn([part])
      .map(({ block }) => block.ID)
      .sort()
      .join();
  const places = groupBy(blocksIn([root]), ({ block }) => block);
  const placed = new Set<Block>();

  function merge(list: ListPart): ListPart {
    const keys = new Map(list.parts.map((part) => [part, keyOf(part)]));
    const kept = [...new Map(list.parts.map((part) => [keys.get(part), part])).values()];
    const lastPlace = (part: Part) => list.parts.findLastIndex((other) => keys.get(other) === keys.get(part));
    const merged = new Map<string | undefined, Part>();
    for (const part of kept.sort((left, right) => lastPlace(left) - lastPlace(right))) {
      const result = "block" in part ? mergedBlock(part) : merge(part);
      if (result && blocksIn([result]).length > 0) merged.set(keys.get(part), result);
    }
    const parts = [...merged.values()];
    const order = new Map<string, Part[]>();
    if (list.shuffle || kept.length === list.parts.length) return { ...list, parts };

    const inTurn = (met: Part[]) =>
      [...new Set(met.toReversed().flatMap((part) => merged.get(keys.get(part)) ?? []))].toReversed();
    const agrees = (own: Part[], usual: Part[]) =>
      usual.filter((part) => own.includes(part)).every((part, index) => part === own[index]);
    for (const [condition, levels] of lotteries.conditions()) {
      const met = list.parts.filter((part) => given(reach(part), levels) !== false);
      const own = inTurn(met);
      if (!agrees(own, parts)) order.set(condition, [...own, ...parts.filter((part) => !own.includes(part))]);
      const branches = groupBy(met, (part) => JSON.stringify(given(reach(part), levels)));
      if ([...branches.values()].some((branch) => !agrees(inTurn(branch), own)))
        notes.add(
          "changed",
          "The flow",
          "Its branches show the same blocks in different orders. Here they have one order.",
        );
    }
    return { ...list, parts, ...(order.size > 0 && { order }) };
  }

  function mergedBlock(part: BlockPart): BlockPart | null {
    const { block } = part;
    const everywhere = places.get(block) ?? [];
    if (placed.has(block)) {
      notes.add(
        "changed",
        `Block ${block.Description}`,
        "It stands at several places of the flow. Here it is shown once, at the first.",
      );
      return null;
    }
    placed.add(block);
    if (everywhere.length === 1) return part;
    return {
      ...(everywhere.at(-1) ?? part),
      path: [lotteries.plain(any(everywhere.map(reach)))],
      unsettled: everywhere.flatMap(({ unsettled }) => unsettled),
      screenOut: any(everywhere.map(({ screenOut }) => screenOut)),
    };
  }

  return merge(root);
}
