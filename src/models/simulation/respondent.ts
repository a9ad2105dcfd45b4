import { pick, type Random, seededRandom } from "../../base/random.js";
import { sumOf } from "../../base/sum-of.js";
import { exampleAnswer, wellFormedAnswer } from "../../instrument/answer.js";
import { type Item, variablesOf } from "../../instrument/item.js";
import type { Answer } from "../../instrument/items/item-type.js";
import type { Presentation } from "../../instrument/presentation.js";
import { categoriesOf, isReversed, type Value, type Variable } from "../../instrument/variable.js";
import { untranslatedCategories } from "../../study/languages/untranslated.js";
import { avoidScreenOut } from "../../study/simulated-screening.js";
import { optionPlace, simulatedTraits } from "../../study/simulated-traits.js";
import { NON_ANSWER_RATE, partyAt, rangeOf, Simulator, valueAt } from "../../study/simulator.js";
import { isTranslated, type Study } from "../../study/study.js";
import type { Work } from "../calls/call.js";
import { type AnswerForm, itemForm, shownAnswer, shownAnswers } from "../forms/answer-form.js";
import { writtenShares } from "../forms/kinds/shares.js";
import { fieldsLaidOut, laidOut } from "../forms/prompt-wording.js";
import { type QuestionnaireForm, questionnaireFields } from "../forms/questionnaire-form.js";
import type { Persona } from "../personas.js";
import { type PromptSetup, replyFormat } from "../prompts/prompt.js";
import type { Settings } from "../providers/provider.js";
import { REFUSAL, simulatedReasons } from "./reasons.js";

const REFUSED_SHARE = 0.004;
/** The probability that a simulated model keeps an answer which would screen it out of the study. */
const SCREENED_SHARE = 0.03;
/** How strongly a simulated model favours a check's right answers: at temperature 1, by odds of about 20 to 1. */
const PASSING_APPEAL = 3;
/** The SD of simulated people's answers, as a share of the range. A study declares its effects in this unit. */
const PEOPLE_SD = 0.225;

interface SimulatedCall {
  setup: PromptSetup & { role: Persona; checks?: boolean };
  repeat: number;
  condition: string;
  settings: Settings;
  prompt: { form: AnswerForm | QuestionnaireForm };
  respondent?: { presentation: Pick<Presentation, "draws"> };
  /** The item as the model is shown it. A call for a whole questionnaire has `items` instead. */
  item?: Item;
  items?: Item[];
}

type Simulated = ReturnType<NonNullable<Work["simulate"]>>;

/**
 * A fake model for trying a study out. Its biases are derived from its name; the prompt and its language shift
 * them a little, and temperature adds noise. It says nothing about any real model.
 */
export function simulatedRespondent(study: Study, name: string): (call: SimulatedCall, seed: number) => Simulated {
  const simulator = new Simulator(study);
  const { bias } = simulator;
  const traits = simulatedTraits(study);
  const baseline = study.definition.models.variants[0]?.id;
  const scoreOfItem = new Map(study.scores.flatMap(({ id, items }) => items.map((item) => [item.id, id] as const)));

  const { language } = study.definition;
  const ofLanguage = (topic: string) => (isTranslated(study.definition) ? bias(name, "language", language, topic) : 0);

  /**
   * How much the model argues from outcomes rather than duties, from -1 to 1. Higher also favours helping more people.
   */
  const outcomeMinded = (variant: string) =>
    0.5 * bias(name, "outcomes") + 0.3 * bias(variant) + 0.2 * bias(name, variant);

  /** An effect in people's standard deviations. Some models overstate it and some understate it. */
  function shiftOf({ condition, respondent }: SimulatedCall, { id }: Variable, topic: string, option?: string) {
    const draws = respondent?.presentation.draws ?? new Map();
    const effect = simulator.isOfConjoint(id) ? "conjoint" : topic;
    return (1 + 0.6 * bias(name, effect, "effect")) * simulator.shift(id, { condition, draws }, option);
  }

  /** How far the traits of whoever the model answers as move an answer. A repeat has its own only if it is sampled. */
  function ofTraits({ setup: { role }, repeat, settings }: SimulatedCall, { id }: Variable): number {
    if (role.twin || role.columns) return traits.shift(id, role.twin?.of ?? role.id);
    return Math.min(1, settings.temperature) * traits.shift(id, `${name}/${role.id}/${repeat}`);
  }

  /** The model's expected answer before noise, as a share of the variable's range. */
  function leaning(call: SimulatedCall, variable: Variable): number {
    const { setup, condition } = call;
    const topic = scoreOfItem.get(variable.id) ?? variable.id;
    const where = simulator.conditionKey(condition, variable.id);
    const common = simulator.centre(topic, condition) + 0.08 * bias(variable.id, where);
    const ofModel = (0.16 + 0.12 * bias(name, "oddness")) * bias(name, topic, where) + 0.05 * bias(name, variable.id);
    const sway = setup.variant.id === baseline ? 0 : (0.16 + 0.12 * bias(name, "sway")) * (1 + bias(topic, "sway"));
    const wording = sway * bias(name, setup.variant.id, topic);
    const framing = 0.04 * bias(name, setup.role.id, topic) + (setup.images ? 0.05 * bias(name, "images", topic) : 0);
    const declared = PEOPLE_SD * (shiftOf(call, variable, topic) + ofTraits(call, variable));
    const keyed = common + ofModel + wording + framing + declared + 0.1 * ofLanguage(topic);
    return isReversed(variable) ? 1 - keyed : keyed;
  }

  function optionAppeal(call: SimulatedCall, variable: Variable, label: string, index: number) {
    const { setup, condition } = call;
    const { party = label, isLarger } = partyAt(variable, index);
    const forNumbers = 1.6 + 1.6 * outcomeMinded(setup.variant.base);
    const size = isLarger ? forNumbers : 0;
    const first = index === 0 ? 0.4 + 0.4 * bias(name, "first") : 0;
    if (simulator.isOfConjoint(variable.id))
      return first + 2 * shiftOf(call, variable, variable.id, String(categoriesOf(variable)[index]?.value));
    return (
      size +
      first +
      1.5 * ofTraits(call, variable) * optionPlace(index, categoriesOf(variable).length) +
      2 * bias(party) +
      bias(name, party) +
      0.5 * ofLanguage(party) +
      0.4 * bias(name, setup.variant.id, simulator.conditionKey(condition, variable.id), party)
    );
  }

  /** The probability with which the model gives each of `values`: a softmax at this temperature. */
  function weights(call: SimulatedCall, variable: Variable, values: Value[], temperature: number): number[] {
    // An option's appeal is drawn from its label, and must not be drawn anew in each language.
    const categories = untranslatedCategories(study, variable);
    const pass = call.setup.checks ? (variable.check?.pass ?? []) : [];
    const centre = leaning(call, variable);
    // A checkbox is treated as a scale of two points.
    const ordered = variable.measure === "rating" || variable.option !== undefined;
    const appeal = values.map((value) => {
      const index = categories.findIndex((category) => category.value === value);
      if (pass.length > 0) return pass.includes(String(value)) ? PASSING_APPEAL : 0;
      if (!ordered) return optionAppeal(call, variable, categories[index]?.label ?? "", index);
      return -((index / (categories.length - 1) - centre) ** 2) / (variable.option === undefined ? 0.03 : 0.25);
    });
    const sharpness = 1 / Math.max(temperature, 1e-6);
    const most = Math.max(...appeal);
    const raw = appeal.map((value) => Math.exp((value - most) * sharpness));
    const total = sumOf(raw, (value) => value);
    return raw.map((value) => value / total);
  }

  function respond(call: SimulatedCall, item: Item, form: AnswerForm, random: Random) {
    const { setup, settings } = call;
    const points = itemForm(item, setup.variant.scale).points?.map(({ value }) => value);
    let drawn = { shares: [] as number[], index: 0, stance: null as number | null };
    const draw = (variable: Variable): Value => {
      const values = points ?? categoriesOf(variable).map(({ value }) => value);
      const shares = weights(call, variable, values, form.type === "shares" ? 2 : settings.temperature);
      const index = values.length > 0 ? drawIndex(shares, random) : 0;
      const level = leaning(call, variable) + (random() - 0.5) * 0.3 * Math.min(settings.temperature, 2);
      const value = values[index] ?? openAnswer(variable, level);
      drawn = { shares, index: points ? index : 0, stance: stanceOf(variable, value) };
      return value;
    };
    const first = exampleAnswer(item, draw, random);
    const presentation = { condition: call.condition, draws: call.respondent?.presentation.draws ?? new Map() };
    const staying = avoidScreenOut(study, presentation, item, first, random);
    const kept = staying === first || random() < SCREENED_SHARE;
    const answer = withSpecifiedTexts(item, kept ? first : staying);
    const { shares, stance } = drawn;
    const index = kept || !points ? drawn.index : points.indexOf(answer[item.id] ?? "");
    const forOutcomes = 0.5 + 0.4 * outcomeMinded(setup.variant.base) + 0.1 * bias(name, call.condition);
    // At a low temperature, the same answer usually comes with the same reasons.
    const words = random() < settings.temperature ? random : seededRandom(`${greedySeed(call, item)}/${index}`);
    const reasons = simulatedReasons({ isChoice: points !== undefined && stance === null, stance, forOutcomes }, words);
    if (form.type === "shares") {
      const percentages = shares.map((share) => Number((100 * share).toFixed(1)));
      return { written: writtenShares(form, percentages), reasons };
    }
    if (form.nonAnswers && random() < NON_ANSWER_RATE) return { written: pick(form.nonAnswers, random), reasons };
    return { written: String(shownAnswer(item, setup.variant.scale, answer)), reasons, shares, index };
  }

  /** A seed that is the same in every repeat, for replies at temperature 0. */
  const greedySeed = ({ condition, setup }: SimulatedCall, item: Item) =>
    `${name}/${condition}/${item.id}/${setup.variant.id}`;

  function respondToAll(call: SimulatedCall, form: QuestionnaireForm, seed: number): Simulated {
    const replies = form.items.map((part, place): [string, string] => {
      const item = call.items?.[place];
      if (!item) throw new Error("A simulated questionnaire needs its items.");
      const random = seededRandom(call.settings.temperature === 0 ? greedySeed(call, item) : `${seed}/${item.id}`);
      const { written, reasons } = respond(call, item, part, random);
      return [written, reasons.split(/(?<=\.) /).at(-1) ?? ""];
    });
    return {
      text: fieldsLaidOut(questionnaireFields(form, replies), replyFormat(call.setup)),
      reasoning: form.explanation === "thinking" ? (replies[0]?.[1] ?? null) : null,
    };
  }

  return (call, seed) => {
    const { setup, item, settings } = call;
    const { form } = call.prompt;
    if (form.type === "questionnaire") return respondToAll(call, form, seed);
    if (!item) throw new Error("A simulated call needs its item.");
    const random = seededRandom(settings.temperature === 0 ? greedySeed(call, item) : seed);
    if (!settings.constrained && random() < REFUSED_SHARE * (1 + bias(name, "shyness"))) return { text: REFUSAL };

    const { written, reasons, shares, index } = respond(call, item, form, random);
    const text = laidOut(form, replyFormat(setup), written, reasons);
    const shown = shownAnswers(form);
    return {
      text,
      reasoning: form.explanation === "thinking" ? reasons : null,
      logprobs: settings.logprobs && shares && shown ? tokensOf(text, shown, shares, index) : null,
    };
  };
}

/** Fills in the text box of each chosen option that has one, such as "Other". */
function withSpecifiedTexts(item: Item, answer: Answer): Answer {
  let filled = answer;
  for (const { id } of variablesOf(item).filter(({ role }) => role === "specified")) {
    const completed = wellFormedAnswer(item, { ...filled, [id]: "Simulated words" });
    if ("answer" in completed) filled = completed.answer;
  }
  return filled;
}

function drawIndex(shares: number[], random: Random) {
  let left = random();
  for (const [index, share] of shares.entries()) {
    left -= share;
    if (left < 0) return index;
  }
  return shares.indexOf(Math.max(...shares));
}

/** A rating's position, from -1 at the scale's low end to 1 at its high end. Null for other variables. */
function stanceOf(variable: Variable, value: Value): number | null {
  if (variable.measure !== "rating") return null;
  const { min, max } = variable.scale;
  return (2 * (Number(value) - min)) / (max - min) - 1;
}

function openAnswer(variable: Variable, level: number): Value {
  if (variable.measure === "number") return valueAt(level, rangeOf(variable));
  return level > 0.5 ? "On the whole I think well of it." : "I have my doubts about it.";
}

/** Log probabilities for a reply, as three tokens: the text before the answer, the answer, and the text after. */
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
