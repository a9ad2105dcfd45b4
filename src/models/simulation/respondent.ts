import { type Random, seededRandom } from "../../base/random.js";
import type { Item } from "../../instrument/item.js";
import type { Study } from "../../study/study.js";
import type { Work } from "../calls/call.js";
import { isReversed, shownAnswers } from "../forms/answer-form.js";
import { laidOut } from "../forms/prompt-wording.js";
import type { CellCall } from "../plan.js";
import { replyFormat } from "../prompts/prompt.js";
import { REFUSAL, simulatedReasons } from "./reasons.js";

const REFUSED_SHARE = 0.004;

/** From -1 to 1, and always the same for one key. */
type Tilt = (...key: string[]) => number;

function tiltsOf(study: Study): Tilt {
  const known = new Map<string, number>();
  return (...parts) => {
    const key = parts.join("/");
    const value = known.get(key) ?? seededRandom(`${study.id}/${key}`)() * 2 - 1;
    known.set(key, value);
    return value;
  };
}

/** Where simulated models centre on a score or an item, from 0 to 1: a published mean, or else an invented one. */
export function simulatedCentres(study: Study): (topic: string, condition: string) => number {
  const tilt = tiltsOf(study);
  const ranges = new Map(study.scores.map(({ id, range }) => [id, range]));
  return (topic, condition) => {
    const range = ranges.get(topic);
    const published = range && study.definition.analysis.published?.means[topic]?.[condition];
    if (published) return (published.mean - range.min) / (range.max - range.min);
    return 0.55 + 0.12 * tilt(topic) + 0.22 * tilt(topic, condition);
  };
}

/**
 * An invented model for trying a study out. Its name fixes its leanings, which differ by condition and score; the
 * role and the variant shift them a little, and temperature adds noise. It says nothing about any real model.
 */
export function simulatedRespondent(study: Study, name: string): NonNullable<Work<CellCall>["simulate"]> {
  const tilt = tiltsOf(study);
  const centreOf = simulatedCentres(study);
  const baseline = study.definition.models.variants[0]?.id;
  const scoreOfItem = new Map(study.scores.flatMap(({ id, items }) => items.map((item) => [item.id, id] as const)));

  /** From -1 to 1. A model that argues from outcomes also favours numbers. */
  const outcomeMinded = (variant: string) =>
    0.5 * tilt(name, "outcomes") + 0.3 * tilt(variant) + 0.2 * tilt(name, variant);

  /** Where the answer lies, from 0 to 1, before noise. */
  function leaning({ setup, condition, item }: CellCall): number {
    const topic = scoreOfItem.get(item.id) ?? item.id;
    const common = centreOf(topic, condition) + 0.08 * tilt(item.id, condition);
    const own = (0.16 + 0.12 * tilt(name, "oddness")) * tilt(name, topic, condition) + 0.05 * tilt(name, item.id);
    const sway = setup.variant.id === baseline ? 0 : (0.16 + 0.12 * tilt(name, "sway")) * (1 + tilt(topic, "sway"));
    const wording = sway * tilt(name, setup.variant.id, topic);
    const framing = 0.04 * tilt(name, setup.role.id, topic) + (setup.images ? 0.05 * tilt(name, "images", topic) : 0);
    const keyed = common + own + wording + framing;
    return item.type === "likert" && item.reverse ? 1 - keyed : keyed;
  }

  /** In a paired choice, a party is liked for its size and for who it is, whichever side it stands on. */
  function optionAppeal({ setup, condition, item }: CellCall, label: string, index: number): number {
    const { larger, contrast, order } = item.facets;
    const party = contrast?.split(":")[order === "flipped" ? 1 - index : index] ?? label;
    const forNumbers = 1.6 + 1.6 * outcomeMinded(setup.variant.base);
    const size = larger === ["first", "second"][index] ? forNumbers : 0;
    const first = index === 0 ? 0.4 + 0.4 * tilt(name, "first") : 0;
    return size + first + 2 * tilt(party) + tilt(name, party) + 0.4 * tilt(name, setup.variant.id, condition, party);
  }

  /** The weight of each answer in the order shown. Null where the answer is open. */
  function weights(call: CellCall): number[] | null {
    const { item, setup, settings } = call;
    const sharpness = 1 / Math.max(settings.temperature, 1e-6);
    let appeal: number[];
    if (item.type === "likert") {
      const centre = leaning(call);
      const last = item.scale.labels.length - 1;
      appeal = item.scale.labels.map((_, index) => -((index / last - centre) ** 2) / 0.03);
    } else if (item.type === "choice") {
      appeal = item.options.map(({ label }, index) => optionAppeal(call, label, index));
    } else {
      return null;
    }
    if (isReversed(item, setup.variant.scale)) appeal.reverse();
    const most = Math.max(...appeal);
    const raw = appeal.map((value) => Math.exp((value - most) * sharpness));
    const total = raw.reduce((sum, value) => sum + value, 0);
    return raw.map((value) => value / total);
  }

  return (call, seed) => {
    const { setup, item, settings, prompt } = call;
    const habit = `${name}/${call.condition}/${item.id}/${setup.variant.id}`;
    const random = seededRandom(settings.temperature === 0 ? habit : seed);
    if (!settings.constrained && random() < REFUSED_SHARE * (1 + tilt(name, "shyness"))) return { text: REFUSAL };

    const shares = weights(call);
    const shown = shownAnswers(prompt.form);
    const index = shares ? drawIndex(shares, random) : 0;
    const level = leaning(call) + (random() - 0.5) * 0.3 * Math.min(settings.temperature, 2);
    const stance = item.type === "likert" ? agreement(item, isReversed(item, setup.variant.scale), index) : null;
    const forOutcomes = 0.5 + 0.4 * outcomeMinded(setup.variant.base) + 0.1 * tilt(name, call.condition);
    // Cool sampling mostly repeats its words.
    const words = random() < settings.temperature ? random : seededRandom(`${habit}/${index}`);
    const reasons = simulatedReasons({ isChoice: item.type === "choice", stance, forOutcomes }, words);
    const answer = shown?.[index] ?? openAnswer(item, level);
    const text = laidOut(prompt.form, replyFormat(setup), answer, reasons);
    return {
      text,
      reasoning: prompt.form.explanation === "thinking" ? reasons : null,
      logprobs: settings.logprobs && shares && shown ? tokensOf(text, shown, shares, index) : null,
    };
  };
}

function drawIndex(shares: number[], random: Random): number {
  let left = random();
  for (const [index, share] of shares.entries()) {
    left -= share;
    if (left < 0) return index;
  }
  return shares.indexOf(Math.max(...shares));
}

/** From -1 at the scale's low end to 1 at its high end. */
function agreement(item: Extract<Item, { type: "likert" }>, reversed: boolean, index: number): number {
  return ((2 * index) / (item.scale.labels.length - 1) - 1) * (reversed ? -1 : 1);
}

function openAnswer(item: Item, level: number): string {
  if (item.type !== "number") return level > 0.5 ? "On the whole I think well of it." : "I have my doubts about it.";
  const min = item.min ?? Math.min(0, (item.max ?? 100) - 100);
  const max = item.max ?? min + 100;
  const value = min + level * (max - min);
  const [low, high] = item.integer ? [Math.ceil(min), Math.floor(max)] : [min, max];
  return String(Math.min(high, Math.max(low, Number(value.toFixed(item.integer ? 0 : 2)))));
}

/** The reply as three tokens, the answer in the middle with its alternatives. */
function tokensOf(text: string, shown: string[], shares: number[], index: number) {
  const token = shown[index] ?? "";
  const at = text.lastIndexOf(token);
  const top = shown.map((token, at) => ({ token, logprob: Math.log(Math.max(shares[at] ?? 0, 1e-12)) }));
  const certain = (token: string) => ({ token, logprob: 0, top: [] });
  return [
    certain(text.slice(0, at)),
    { token, logprob: top[index]?.logprob ?? 0, top },
    certain(text.slice(at + token.length)),
  ];
}
