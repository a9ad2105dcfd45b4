import type { Dataset } from "../../analysis/dataset.js";
import { modelOf } from "../../analysis/dataset.js";
import { count } from "../../analysis/prose/numbers.js";
import { listOf, paragraph } from "../../analysis/prose/prose.js";
import { sumOf } from "../../base/sum-of.js";
import { counted } from "../../base/words/counted.js";
import { SOFTWARE } from "../software.js";
import { fillIn } from "./methods-section.js";
import { accessOf } from "./model-access.js";

/** The statements that journals ask for: ethics, personal data, cost, reproducibility, funding. */

const HOSTED = new Set(["openai", "anthropic", "gemini", "openrouter"]);

/** The judges that are models, each with what is stored of its replies. */
export function judgesOf({ codedTexts = [] }: Dataset) {
  return codedTexts.flatMap(({ coder: { name, judge }, answered, rankings, uncoded }) =>
    judge ? { name, ...answered, requested: judge.model, settings: judge.settings, writers: [rankings, uncoded] } : [],
  );
}

export function ethicsMethods(dataset: Dataset): string[] {
  const hasPeople = dataset.participants.length > 0;
  return [
    paragraph(
      hasPeople &&
        fillIn("the ethics committee that approved the study and its reference number, and how consent was obtained"),
      fillIn("whether and where the study was preregistered, and any departures from that plan"),
    ),
    personalData(dataset),
  ];
}

function personalData(dataset: Dataset): string {
  const { setups, participants, study } = dataset;
  const twins = setups.filter(({ kind, imported }) => kind === "twins" && !imported);
  const judges = judgesOf(dataset);
  const readers = judges.filter(({ writers }) => participants.some(({ id }) => writers.some((texts) => texts.has(id))));
  const disclosure = study.definition.models.twins?.disclosure;
  const isShared = [...twins, ...readers].some((use) => !["local", "simulated"].includes(accessOf([use]).provider));
  const asked = setups.filter(({ imported }) => !imported);
  const isKnown = asked.length === setups.length;
  const hasPersonas = asked.some(({ kind }) => kind === "personas");
  return paragraph(
    twins.length > 0 &&
      `To make the twins, the participants' answers named above were given to ${listOf(new Set(twins.map(modelOf)))}, without any participant number or recruitment ID.`,
    twins.length > 0 &&
      disclosure &&
      `Only participants recorded as having agreed to this statement had a twin: “${disclosure}”`,
    readers.length > 0 &&
      `Participants' written explanations were given to ${listOf(new Set(readers.map(({ name }) => name)))} for coding, without any participant number or recruitment ID.`,
    isShared &&
      fillIn(
        "the consent and legal basis for this, where the data were processed, and whether the provider keeps them or trains on them",
      ),
    participants.length > 0 &&
      twins.length + readers.length === 0 &&
      asked.length + judges.length > 0 &&
      `No participant's answers were sent to ${isKnown ? "a model" : "the models that were asked through Twinpanel"}${hasPersonas ? ", unless the personas were made from them" : ""}.`,
    !isKnown && fillIn("whether any personal data were given to an imported model"),
  );
}

function cost({ spending = [] }: Dataset): string | false {
  const real = spending.filter(({ model }) => !model.startsWith("simulated:"));
  const [replies, unknown] = [sumOf(real, (one) => one.replies), sumOf(real, (one) => one.unknownCosts)];
  if (replies === 0) return false;
  const usd = sumOf(real, (one) => one.usd);
  const fees = usd > 0 && usd < 0.005 ? "less than US$0.01" : `US$${usd.toFixed(2)}`;
  return paragraph(
    `Over the whole study, including trial runs and repeated attempts, the models gave ${counted(replies, "reply", "replies")}.`,
    unknown < replies &&
      `${unknown > 0 ? `The ${count(replies - unknown)} with a known price` : "These"} cost ${fees} in fees.`,
    unknown > 0 && fillIn(`the cost of ${unknown < replies ? "the others" : "these replies"}`),
  );
}

export function availabilityMethods(dataset: Dataset): string[] {
  const asked = dataset.setups.filter(({ imported }) => !imported);
  const isHosted = [...asked, ...judgesOf(dataset)].some((use) => HOSTED.has(accessOf([use]).provider));
  const contents = [
    "the questionnaire",
    ...(dataset.participants.length > 0 ? ["the participants' answers under new identifiers"] : []),
    ...(dataset.setups.length > 0 ? [asked.length > 0 ? "the models' replies" : "the models' answers"] : []),
    "a script in R that recomputes the main tables",
  ];
  return [
    paragraph(
      `The data were ${asked.length > 0 ? "collected from the models and " : ""}analysed with Twinpanel ${SOFTWARE.version}.`,
      `The study's replication package holds ${listOf(contents)}.`,
      `Every table and figure can be made again from it${dataset.setups.length > 0 ? ", with no call to a model" : ""}.`,
      isHosted && "Asking the models again may give other replies, since providers change and withdraw them.",
      fillIn("where the replication package can be found"),
    ),
    cost(dataset) || "",
  ];
}

export function fundingMethods({ setups }: Dataset): string {
  return fillIn(
    `funding and competing interests${setups.length > 0 ? ", including free access to a model and any tie to its provider" : ""}`,
  );
}
