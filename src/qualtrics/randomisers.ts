import { groupBy } from "../base/group-by.js";
import { sumOf } from "../base/sum-of.js";
import { IdSet } from "../base/words/names.js";
import { MAX_CONDITIONS } from "../instrument/schema/instrument.js";
import type { RuleDefinition } from "../instrument/schema/rule.js";
import { fromHtml } from "./markdown.js";
import { everyStep, type FlowStep, isBlock, type QsfSurvey } from "./survey-file.js";
import { all, any, factored, not, testsOf, type When } from "./when.js";

/**
 * Replaces a Qualtrics randomiser that shows one branch, nested randomisers included. A `factor` is assigned in
 * balance, a `draw` by pure chance.
 */
export interface Lottery {
  kind: "factor" | "draw";
  id: string;
  /** The outermost of its randomisers. */
  step: FlowStep;
  levels: LotteryLevel[];
}

export interface LotteryLevel {
  id: string;
  label: string | undefined;
  /** The child that each randomiser shows at this level. */
  picks: Map<FlowStep, FlowStep>;
  chance: number;
  fields: Map<string, string>;
  vars: Record<string, string>;
}

const MAX_LABEL = 60;
const MAX_CONDITION_ID = 64;

function fieldsSetBy(step: FlowStep): [string, string][] {
  if (step.Type === "Group") return step.Flow.flatMap(fieldsSetBy);
  return step.EmbeddedData.flatMap(({ Field, Value }): [string, string][] => (Field && Value ? [[Field, Value]] : []));
}

/**
 * Whether a step is a randomiser that picks one branch. Running several counts too if they only set the same fields,
 * since the last overwrites the others.
 */
export function picksOne(step: FlowStep): boolean {
  if (step.Type !== "BlockRandomizer" || step.Flow.length < 2) return false;
  if (Number(step.SubSet) === 1) return true;
  const names = step.Flow.map((child) =>
    fieldsSetBy(child)
      .map(([field]) => field)
      .sort()
      .join("\n"),
  );
  return !everyStep(step.Flow).some(isBlock) && names.every((each) => each !== "" && each === names[0]);
}

export class Lotteries {
  readonly all: Lottery[] = [];
  private readonly levelIds = new Map<string, string[]>();
  private readonly simplified = new WeakMap<RuleDefinition, When>();
  private readonly byStep = new Map<FlowStep, Lottery>();

  constructor(
    private readonly survey: QsfSurvey,
    flow: FlowStep[],
    names: IdSet,
    withoutFactors = false,
  ) {
    const found: { step: FlowStep; forEveryone: boolean; outcomes: Combination[] }[] = [];
    const covered = new Set<FlowStep>();
    const search = (steps: FlowStep[], forEveryone: boolean) => {
      for (const step of steps) {
        const picking = picksOne(step);
        if (picking && !covered.has(step)) {
          const outcomes = outcomesOf(step);
          for (const { picks } of outcomes) for (const randomiser of picks.keys()) covered.add(randomiser);
          found.push({ step, forEveryone, outcomes });
        }
        const showsAll = step.Type !== "BlockRandomizer" || !(Number(step.SubSet) < step.Flow.length);
        search(step.Flow, forEveryone && !picking && showsAll && step.Type !== "Branch");
      }
    };
    search(flow, true);

    // Groups can be assigned in balance only if everyone reaches the randomiser and its outcomes are equally likely.
    const crossable = found.filter(
      ({ step, forEveryone, outcomes }) =>
        forEveryone && !step.standsFor?.isDrawn && new Set(outcomes.map(({ chance }) => chance)).size === 1,
    );
    const cells = crossable.reduce((count, { outcomes }) => count * outcomes.length, 1);
    const factors = cells <= MAX_CONDITIONS && !withoutFactors ? crossable : [];
    for (const each of found) {
      const kind = factors.includes(each) ? "factor" : "draw";
      const room = kind === "factor" ? Math.min(24, Math.floor(MAX_CONDITION_ID / factors.length) - 3) : 32;
      const lottery = { ...this.named(kind, each.outcomes, names, room), step: each.step };
      this.levelIds.set(
        lottery.id,
        lottery.levels.map(({ id }) => id),
      );
      this.all.push(lottery);
      for (const { picks } of lottery.levels) for (const step of picks.keys()) this.byStep.set(step, lottery);
    }
  }

  levelsOf(id: string): string[] | undefined {
    return this.levelIds.get(id);
  }

  /** A rule that holds for the respondents to whom `randomiser` shows `child`. */
  shows(randomiser: FlowStep, child: FlowStep): When {
    const lottery = this.byStep.get(randomiser);
    return lottery ? among(lottery, ({ picks }) => picks.get(randomiser) === child) : true;
  }

  /** The randomisation that these rules test, if they test one and nothing else. */
  soleSubject(rules: When[]): Lottery | undefined {
    const [id, second] = new Set(rules.flatMap(testsOf).map(({ factor, draw }) => factor ?? draw ?? ""));
    return second === undefined ? this.all.find((lottery) => lottery.id === id) : undefined;
  }

  /** Joins a rule's tests of each randomisation into one list of its outcomes, and says once what alternatives share. */
  simplify(when: When): When {
    if (typeof when === "boolean") return when;
    const simple = this.simplified.get(when) ?? this.reduced(when);
    this.simplified.set(when, simple);
    if (typeof simple === "object") this.simplified.set(simple, simple);
    return simple;
  }

  private reduced(when: RuleDefinition): When {
    const lottery = this.soleSubject([when]);
    if (lottery) {
      const passing = levelsMeeting(when, this.levelsOf(lottery.id) ?? []);
      return among(lottery, ({ id }) => passing.has(id));
    }
    if (when.not) return not(this.simplify(when.not));
    const parts = (when.all ?? when.any)?.map((part) => this.simplify(part));
    if (!parts) return when;
    const join = when.all ? all : any;
    const [shared, rests] = when.any ? factored(parts) : [true, parts];
    const groups = [...groupBy(rests, (part) => this.soleSubject([part]))];
    return all([
      shared,
      join(groups.flatMap(([sole, own]) => (sole && own.length > 1 ? this.simplify(join(own)) : own))),
    ]);
  }

  conditions(): [id: string, levels: Map<string, string>][] {
    let cells = [new Map<string, string>()];
    for (const { id, levels } of this.all.filter(({ kind }) => kind === "factor"))
      cells = cells.flatMap((cell) => levels.map((level) => new Map([...cell, [id, level.id]])));
    return cells.map((cell) => [[...cell.values()].join("_"), cell]);
  }

  /** Names a randomisation and its outcomes after the embedded data that differ between them, or else the blocks. */
  private named(kind: Lottery["kind"], outcomes: Combination[], names: IdSet, room: number): Omit<Lottery, "step"> {
    const fields = outcomes.map(({ picks }) => new Map([...picks.values()].flatMap(fieldsSetBy)));
    const valuesOf = (name: string) => fields.map((set) => set.get(name) ?? "");
    const varying = [...new Set(fields.flatMap((set) => [...set.keys()]))].filter(
      (name) => new Set(valuesOf(name)).size > 1,
    );
    const unique = varying.filter((name) => new Set(valuesOf(name)).size === outcomes.length);
    const best = unique.find((name) => valuesOf(name).every((value) => /^\D.{0,39}$/.test(value))) ?? unique[0];
    const chosen = best
      ? [best]
      : varying.filter((name) => valuesOf(name).every(({ length }) => length < 40)).slice(0, 3);
    const blocks = outcomes.map(({ picks }) => everyStep([...picks.values()].slice(-1)).filter(isBlock));
    const uses = groupBy(blocks.flat(), ({ ID }) => ID);
    const levelNames = new IdSet(["default"]);
    const levels = outcomes.map((outcome, index): LotteryLevel => {
      const own = blocks[index] ?? [];
      const block = own.find(({ ID }) => uses.get(ID)?.length === 1) ?? own[0];
      const words = chosen
        .map((name) => fields[index]?.get(name) ?? "")
        .join(" ")
        .trim();
      const name = fromHtml(words || this.survey.blocks.get(block?.ID ?? "")?.Description).plain.replace(/[{}]/g, "");
      const id = levelNames.claim(name.replace(/^-(?=\d)/, "minus "), String(index + 1), room);
      const label = kind === "factor" && name !== id && name.length <= MAX_LABEL ? name || undefined : undefined;
      return { ...outcome, id, label, fields: fields[index] ?? new Map(), vars: {} };
    });
    return { kind, id: names.claimPlaceholder(chosen.join("_") || "group"), levels };
  }
}

function among({ kind, id, levels }: Lottery, test: (level: LotteryLevel) => boolean): When {
  const oneOf = levels.filter(test).map((level) => level.id);
  return oneOf.length === 0 ? false : oneOf.length === levels.length || { [kind]: id, oneOf };
}

/** The levels for which a rule holds that tests nothing else. */
function levelsMeeting(when: RuleDefinition, levels: string[]): Set<string> {
  const parts = (when.all ?? when.any ?? (when.not && [when.not]))?.map((part) => levelsMeeting(part, levels));
  if (!parts) return new Set(when.oneOf);
  if (when.any) return new Set(parts.flatMap((part) => [...part]));
  return new Set(levels.filter((level) => parts.every((part) => part.has(level)) !== Boolean(when.not)));
}

type Combination = Pick<LotteryLevel, "picks" | "chance">;

/**
 * The possible combinations of a randomiser's branches and those of nested randomisers. A nested one that would give
 * too many is left out, and randomised separately.
 */
function outcomesOf(randomiser: FlowStep): Combination[] {
  const inner = (step: FlowStep): FlowStep[] =>
    picksOne(step) && !step.standsFor?.isDrawn ? [step] : step.Type === "Group" ? step.Flow.flatMap(inner) : [];
  const room = MAX_CONDITIONS / randomiser.Flow.length;
  const total = sumOf(randomiser.Flow, ({ weight = 1 }) => weight);
  return randomiser.Flow.flatMap((child) => {
    let outcomes: Combination[] = [{ picks: new Map([[randomiser, child]]), chance: (child.weight ?? 1) / total }];
    for (const further of inner(child).map(outcomesOf)) {
      if (outcomes.length * further.length > room) continue;
      outcomes = outcomes.flatMap(({ picks, chance }) =>
        further.map((next) => ({ picks: new Map([...picks, ...next.picks]), chance: chance * next.chance })),
      );
    }
    return outcomes;
  });
}
