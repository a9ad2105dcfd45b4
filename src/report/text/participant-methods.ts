import type { Dataset } from "../../analysis/dataset.js";
import { includedParticipants } from "../../analysis/dataset.js";
import { rakingMethods } from "../../analysis/population/findings.js";
import { count } from "../../analysis/prose/numbers.js";
import { variablePhrase } from "../../analysis/prose/outcome-names.js";
import { listOf, paragraph } from "../../analysis/prose/prose.js";
import { labelOf } from "../../analysis/results.js";
import { counted } from "../../base/words/counted.js";
import type { QualityRules } from "../../study/schema/fielding.js";
import { countedVisits } from "../../study/standing.js";
import type { Study } from "../../study/study.js";
import { ruleInWords } from "../data/codebook-design.js";
import { during } from "./date-words.js";
import { fillIn } from "./methods-section.js";

const PANEL_NAMES = { prolific: "Prolific", sona: "a Sona participant pool", code: null, link: null };

/** How people were recruited, asked and chosen for the analysis. Their numbers are in the results. */
export function participantMethods(dataset: Dataset): string[] {
  const participants = countedVisits(dataset.participants);
  if (participants.length === 0) return [];
  const imported = participants.filter(({ source }) => source === "import").length;
  const isSimulated = dataset.origin === "simulated";
  return [
    paragraph(
      isSimulated && "The participants were simulated by a program, and no person took part.",
      !isSimulated && imported < participants.length && surveyed(dataset),
      !isSimulated && imported > 0 && importedPeople(dataset, imported < participants.length ? count(imported) : null),
      fillIn("who was recruited and where, what they were paid, and how the sample size was chosen"),
    ),
    paragraph(
      (isSimulated || imported < participants.length) && eligibility(dataset.study),
      exclusions(dataset),
      rakingMethods(dataset) || weights(dataset),
    ),
  ];
}

function surveyed({ study, surveyed: days }: Dataset): string {
  const { panels, strata, target } = study.definition.fielding;
  const sites = new Set(panels.flatMap(({ type }) => PANEL_NAMES[type] ?? []));
  const within = listOf(strata.map(({ item }) => variablePhrase(study, item)));
  return paragraph(
    `Participants gave their consent and answered the questionnaire in a web browser${days ? ` ${during(days)}` : ""}.`,
    sites.size > 0 && `The survey was set up for recruiting through ${listOf(sites)}.`,
    target !== undefined && `Its target was ${counted(target, "participant")}.`,
    study.definition.population?.quotas &&
      "The population's margins served as quotas: people were turned away once their category had its share of the target.",
    study.conditions.length > 1 &&
      `Each person was assigned at random to one condition, in a way that kept the groups similar in size${within && `, also within each answer to ${within}`}.`,
  );
}

function importedPeople({ study }: Dataset, number: string | null): string {
  return paragraph(
    `${number ? `The answers of ${number} of them` : "The participants' answers"} were collected separately and imported from a file.`,
    fillIn(
      `when and with what software they were collected${study.conditions.length > 1 ? ", and how people were assigned to conditions" : ""}`,
    ),
  );
}

function eligibility(study: Study): string | false {
  const rules = study.definition.fielding.eligibility.map(({ item, ...test }) => {
    const variable = study.demographicVariables.find(({ id }) => id === item);
    const options = variable?.measure === "category" ? variable.options : null;
    const oneOf = options ? test.oneOf?.map((answer) => `“${labelOf(options, answer)}”`) : test.oneOf;
    return ruleInWords({ ...test, oneOf, item, variable: `the answer to ${variablePhrase(study, item)}` }) ?? "";
  });
  return (
    rules.length > 0 &&
    `People could take part under ${rules.length > 1 ? "these conditions" : "this condition"}: ${listOf(rules)}.`
  );
}

/** Each of the study's quality rules, as what a participant did. */
function rulesInWords({ definition, demographics, items }: Study): Record<keyof QualityRules, string | undefined> {
  const { attention, manipulation, speeding, fastPages, straightLining, focusLoss, resumed } =
    definition.fielding.quality;
  const failed = (kind: string, most: number) => {
    const checks = [...demographics, ...items].filter(({ check }) => check?.kind === kind).length;
    if (checks === 1 && most === 0) return `failed the ${kind} check`;
    return `failed ${most > 0 ? `more than ${most}` : "any"} of the ${checks} ${kind} checks`;
  };
  return {
    attention: attention && failed("attention", attention.maxFailed),
    manipulation: manipulation && failed("manipulation", manipulation.maxFailed),
    speeding: speeding && `took under ${speeding.minSeconds} seconds`,
    fastPages:
      fastPages &&
      `spent under ${fastPages.underSeconds} seconds on ${fastPages.maxPages > 0 ? `more than ${counted(fastPages.maxPages, "page")}` : "any page"}`,
    straightLining: straightLining && `gave more than ${straightLining.maxRun} equal ratings in a row`,
    focusLoss: focusLoss && `left the survey's window more than ${counted(focusLoss.maxTimes, "time")}`,
    resumed: resumed && "came back in another browser or took part twice",
  };
}

function exclusions({ study, participants }: Dataset): string {
  const words = rulesInWords(study);
  const rules = Object.keys(words) as (keyof QualityRules)[];
  const those = (exclude: boolean) =>
    ANY_OF.format(
      rules.flatMap((rule) => (study.definition.fielding.quality[rule]?.exclude === exclude && words[rule]) || []),
    );
  const overridden = (verdict: string) =>
    countedVisits(participants).filter(({ override }) => override?.verdict === verdict).length;
  const [dropped, kept] = [overridden("exclude"), overridden("include")];
  return paragraph(
    "Only participants who finished were analysed.",
    those(true) ? `They were excluded if they ${those(true)}.` : "No automatic rule excluded any of them.",
    those(false) && `Those who ${those(false)} were flagged but kept.`,
    dropped > 0 && `The researchers excluded ${counted(dropped, "participant")} by their own judgement.`,
    kept > 0 && `The researchers kept ${counted(kept, "participant")} regardless of the rules.`,
    dropped + kept > 0 && fillIn("the reasons for these decisions"),
  );
}

const ANY_OF = new Intl.ListFormat("en-GB", { type: "disjunction" });

function weights(dataset: Dataset): string | false {
  return (
    includedParticipants(dataset).some(({ weight }) => weight !== undefined) &&
    `Participants had survey weights, which were used in the results that are marked as weighted. ${fillIn("how the weights were made")}`
  );
}
