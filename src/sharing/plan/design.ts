import { describeMargins } from "../../analysis/compare/margins.js";
import { effectsPlan } from "../../analysis/effects/plan.js";
import { EFFECTS_METHOD } from "../../analysis/effects/tables.js";
import { listOf, paragraph } from "../../analysis/prose/prose.js";
import { groupBy } from "../../base/group-by.js";
import { counted } from "../../base/words/counted.js";
import { percent } from "../../base/words/percent.js";
import { variablesOf } from "../../instrument/item.js";
import { isReversed } from "../../instrument/variable.js";
import { designTable } from "../../report/data/codebook-design.js";
import { heading, notes, type PlanBlock, paragraphs, table } from "../../report/document/blocks.js";
import { conjointSentences, goingBackSentence } from "../../report/text/design-methods.js";
import { longConjoints } from "../../study/long-format.js";
import { withPicturesDescribed } from "../../study/prose.js";
import type { Study } from "../../study/study.js";
import { furtherAnalysisBlocks } from "./further-analyses.js";
import { plainRule } from "./item-words.js";
import { conditionsInWords } from "./questionnaire.js";

export function designBlocks(study: Study): PlanBlock[] {
  const { definition, factors, conditions, items } = study;
  const { strata } = definition.fielding;
  const levels = factors.map(({ label, levels }) => `${label} (${listOf(levels.map((level) => level.label))})`);
  const design =
    factors.length > 1
      ? `The ${conditions.length} conditions cross ${listOf(levels)} in a ${factors.map(({ levels }) => levels.length).join(" × ")} design.`
      : `There are ${conditions.length} conditions: ${listOf(conditions.map(({ label }) => label))}.`;
  const balance = strata.length > 0 ? `, also within the answers to ${listOf(strata.map(({ item }) => item))}` : "";
  // A conjoint's profiles all have the same values, so only the first one's are listed.
  const later = new Set(
    longConjoints(study).flatMap(({ profiles }) =>
      profiles.slice(1).flatMap(({ draws }) => [...draws.values()].map(({ id }) => id)),
    ),
  );
  const open = designTable(study).rows.filter(
    ({ kind, id }) => (kind === "draw" || kind === "quote") && !later.has(String(id)),
  );
  const weights = new Map(
    [...groupBy(open, ({ id, conditions }) => `${id} ${conditions}`).values()].flatMap((group) =>
      group.map((row) => [
        row,
        group.every(({ weight }) => weight === row.weight) ? "" : `, with weight ${row.weight}`,
      ]),
    ),
  );
  const filled = open.map((row) => [
    `{${row.id}}`,
    withPicturesDescribed(study, String(row.text || "(nothing)")),
    row.kind === "draw" ? `drawn at random${weights.get(row)}${row.rule ? `; ${row.rule}` : ""}` : String(row.rule),
    conditionsInWords(study, String(row.conditions).split(";")),
  ]);
  return [
    ...heading("Design"),
    ...paragraphs(
      definition.description,
      paragraph(
        `People answer a questionnaire of ${counted(items.length, "item")} in a web browser.`,
        conditions.length > 1
          ? `${design} Each person gets one, by a random assignment that keeps the groups balanced${balance}.`
          : "There is one condition.",
        goingBackSentence(study, "present"),
      ),
      ...conjointSentences(study),
      later.size > 0 &&
        "The table gives the values for the first profile of the first task. Every other profile has the same.",
    ),
    ...table("What is filled in for each respondent", ["Name", "Words", "When", "Conditions"], filled),
  ];
}

export function exclusionBlocks({ definition, demographics, items, questionnaires }: Study): PlanBlock[] {
  const { eligibility, quality } = definition.fielding;
  const variables = withPicturesDescribed({ definition }, demographics.flatMap(variablesOf));
  const eligible = eligibility.map(
    ({ item, ...test }) => plainRule({ item, variable: item, ...test }, variables) ?? "",
  );
  const failing = (kind: "attention" | "manipulation") => {
    const checks = [...demographics, ...items].filter(({ check }) => check?.kind === kind).map(({ id }) => id);
    const most = quality[kind]?.maxFailed ?? 0;
    return (
      checks.length > 0 && `Fails ${most > 0 ? `more than ${most}` : "any"} of the ${kind} checks (${listOf(checks)})`
    );
  };
  const { speeding, fastPages, straightLining, focusLoss, resumed } = quality;
  const rules: Record<keyof typeof quality, string | false | undefined> = {
    attention: failing("attention"),
    manipulation: failing("manipulation"),
    speeding: speeding && `Takes under ${speeding.minSeconds} seconds from consent to the last page`,
    fastPages:
      fastPages && `Spends under ${fastPages.underSeconds} seconds on more than ${counted(fastPages.maxPages, "page")}`,
    straightLining: straightLining && `Gives more than ${straightLining.maxRun} equal ratings in a row`,
    focusLoss: focusLoss && `Leaves the survey's window more than ${counted(focusLoss.maxTimes, "time")}`,
    resumed: resumed && "Comes back by their panel ID in another browser, or takes part twice with it",
  };
  const rows = (Object.keys(rules) as (keyof typeof rules)[]).flatMap((name) => {
    const rule = rules[name];
    return rule ? [[rule, quality[name]?.exclude ? "Excluded" : "Flagged, and analysed"]] : [];
  });
  const ending = new Set(
    questionnaires.flatMap(({ pages }) => [...pages.values()].flatMap((page) => (page.screenOutIf ? page.id : []))),
  );
  return [
    ...heading("Who is analysed"),
    ...paragraphs(
      paragraph(
        eligible.length > 0 &&
          `People may take part if ${listOf(eligible)}. Others are screened out before they get a condition.`,
        ending.size > 0 && `Certain answers on ${listOf([...ending].map((id) => `page “${id}”`))} end the study early.`,
        "Only those who finish are analysed.",
        rows.length === 0 && "No rule excludes anyone who finishes.",
        "The researcher can include or exclude a person by hand; that is recorded with its reason.",
      ),
    ),
    ...table("Quality rules", ["A participant who", "Is"], rows),
  ];
}

export function outcomeBlocks(study: Study): PlanBlock[] {
  const { primary, effects } = study.definition.analysis;
  const plan = effectsPlan(study);
  const outcomes = plan.outcomes.filter((outcome) => outcome.primary);
  const others = plan.outcomes.filter((outcome) => !outcome.primary).map(({ id }) => id);
  const rows = [...groupBy(outcomes, ({ contrasts }) => contrasts.map(({ label }) => label).join("; "))].map(
    ([contrasts, group]) => [
      group.map(({ label, isShare }) => (isShare ? `${label} (share)` : label)).join("; "),
      contrasts,
    ],
  );
  const declared = (effects?.contrasts ?? []).map(
    ({ id, label, weights }) =>
      `${label ?? id} has the weights ${Object.entries(weights)
        .map((entry) => entry.join(" = "))
        .join(", ")}.`,
  );
  const scores = study.scores.map(({ label, items, minAnswered }) => [
    label,
    items.map((item) => (isReversed(item) ? `${item.id} (reversed)` : item.id)).join(", "),
    percent(minAnswered),
  ]);
  return [
    ...heading("Outcomes and contrasts"),
    ...paragraphs(
      paragraph(
        primary
          ? `The primary outcomes are ${listOf(primary)}.`
          : "The study names no primary outcome, so all count as primary.",
        others.length > 0 && `The secondary ones are ${listOf(others, 20)}.`,
        ...declared,
        !!effects?.by.length && `Effects are also given for each group of ${listOf(effects.by)}.`,
        study.scores.length > 0 &&
          `On scores, people and a model count as equivalent within ${describeMargins(study)}.`,
      ),
    ),
    ...table("Primary contrasts", ["Outcomes", "Contrasts"], rows),
    ...notes(paragraph(...(rows.length > 0 ? EFFECTS_METHOD : []), ...plan.notes)),
    ...furtherAnalysisBlocks(study),
    ...table("Scores", ["Score", "The mean of", "Missing with fewer answered than"], scores, 2),
  ];
}
