import { count } from "../../analysis/prose/numbers.js";
import { listOf, paragraph } from "../../analysis/prose/prose.js";
import { groupBy } from "../../base/group-by.js";
import { sumOf } from "../../base/sum-of.js";
import { counted } from "../../base/words/counted.js";
import { setupsOf } from "../../jobs/plans.js";
import type { SpecOf } from "../../jobs/spec.js";
import { requireDeclaration } from "../../jobs/twins.js";
import { callsOf } from "../../models/asking/cell-calls.js";
import { needsPictures } from "../../models/asking/usual-way.js";
import type { AskingWay } from "../../models/asking/ways.js";
import { modelSpec, nameOf } from "../../models/providers/model-spec.js";
import { estimateStudy } from "../../models/run-study.js";
import { editionFor } from "../../models/setups/by-edition.js";
import { conditionsOf, type PlannedSetup } from "../../models/setups/planned-setup.js";
import { dollars } from "../../models/spending/cost.js";
import { totalNeed } from "../../protocol/forecast.js";
import {
  heading,
  notes,
  type PlanBlock,
  paragraphs,
  subheading,
  table,
  verbatim,
} from "../../report/document/blocks.js";
import type { Study } from "../../study/study.js";
import { inventedTwins } from "./invented-twins.js";

const ASKING: Record<AskingWay, string> = {
  item: "Each item is sent in a request by itself.",
  conversation: "Items are sent one at a time in a conversation, of which the first turn is shown below.",
  questionnaire: "Many items are sent in one request.",
};
const MOST_ROLES = 10;
const USUAL_TWINS = 100;

/** Example prompts: one for each wording of the prompt, and for the first wording one for each item type. */
function promptBlocks(study: Study, setups: PlannedSetup[]): PlanBlock[] {
  return [...groupBy(setups, ({ variant, language }) => `${language} ${variant.id}`)].flatMap(([, [setup]], index) => {
    const variant = setup.variant.id;
    const blocks: PlanBlock[] = [];
    const types = new Set<string>();
    for (const { item, items, condition, prompt } of callsOf(editionFor(study, setup), {
      ...setup,
      assigned: setup.role.twin ? setup.assigned : null,
      repeats: 1,
    })) {
      if (types.has(item.type)) continue;
      types.add(item.type);
      const { label } = study.conditions.find(({ id }) => id === condition) ?? {};
      const asked = items.length > 1 ? counted(items.length, "item") : `item ${item.id}`;
      blocks.push(
        ...subheading(
          `Prompt of variant “${variant}” for ${asked}${setup.language ? `, language ${setup.language}` : ""}`,
        ),
        ...notes(
          paragraph(
            `Condition: ${label}.`,
            !setup.role.twin && `Role: ${setup.role.id}.`,
            prompt.images.length > 0 && `With ${counted(prompt.images.length, "picture")}.`,
          ),
        ),
        ...(prompt.system === null
          ? []
          : [...notes("System message:"), ...verbatim(prompt.system), ...notes("User's message:")]),
        ...verbatim(prompt.user),
      );
      if (index > 0 || setup.asking !== "item") break;
    }
    return blocks;
  });
}

/** The tables of models and their cost. `times` scales the cost of a few example respondents to the full sample. */
async function costBlocks(study: Study, setups: PlannedSetup[], times: number): Promise<PlanBlock[]> {
  const parts = (await estimateStudy(null, study, setups)).map(({ model, ...part }) => ({
    ...part,
    label: nameOf(model),
  }));
  const total = { ...totalNeed(parts), fewestCalls: sumOf(parts, (part) => part.fewestCalls) };
  const attempts = setups.reduce((most, { maxAttempts }) => Math.max(most, maxAttempts), 1);
  const scaled = (amount: number) => count(Math.round(amount * times));
  const settings = [...groupBy(setups, ({ model }) => nameOf(model))].map(([name, ofModel]) => {
    const values = groupBy(
      ofModel.flatMap(({ settings }) => Object.entries(settings)),
      ([setting]) => setting,
    );
    const listed = [...values].map(
      ([setting, all]) => `${setting} = ${[...new Set(all.map(([, value]) => value))].join(" or ")}`,
    );
    const { id } = ofModel[0].model;
    return [name === id ? id : `${name} (${id})`, listed.join("; "), scaled(ofModel.length)];
  });
  const costs = [...parts, ...(parts.length > 1 ? [{ ...total, label: "Total" }] : [])].map((part) => [
    part.label,
    part.fewestCalls < part.calls ? `${scaled(part.fewestCalls)} to ${scaled(part.calls)}` : scaled(part.calls),
    scaled(part.inputTokens),
    scaled(part.mostOutputTokens),
    dollars(part.mostUsd && part.mostUsd * times),
  ]);
  return [
    ...table("Models", ["Model", "Settings", "Setups"], settings, 2),
    ...table(
      "Estimated calls and cost",
      ["Model", "Calls", "Input tokens", "Most output tokens", "Most cost"],
      costs,
      1,
    ),
    ...notes(
      paragraph(
        "A setup is one model with one role, prompt variant and temperature. The cost is that of every reply using its whole allowance, and input tokens are estimated from the prompts' length.",
        attempts > 1 && `An unreadable reply is asked for up to ${attempts} times in all, which costs more.`,
        ...new Set(setups.flatMap(({ caveats }) => caveats.map(({ sentence }) => sentence))),
      ),
    ),
  ];
}

/** The study plan's section on language models. If no model is named, it shows the prompts without a cost. */
export async function modelBlocks(
  study: Study,
  spec: SpecOf<"run">,
  target = study.definition.fielding.target,
): Promise<PlanBlock[]> {
  if (spec.twins) requireDeclaration(study);
  const twins = spec.twins ? inventedTwins(study) : undefined;
  const people = target ?? USUAL_TWINS;
  const isNamed = spec.models.length > 0;
  const anyRun = () => ({ ...spec, models: [modelSpec("simulated:any")], images: spec.images || needsPictures(study) });
  const setups = await setupsOf(study, isNamed ? spec : anyRun(), twins);
  const everyCondition = setups.every((setup) => conditionsOf(study, setup).length === study.conditions.length);
  const [first] = setups;
  if (!first) return [];
  const roles = [...groupBy(setups, ({ role }) => role.id).values()].map(([{ role }]) => [
    role.id,
    role.system ?? "(none)",
  ]);
  const languages = new Set(setups.flatMap(({ language }) => language ?? []));
  const variants = new Set(setups.map(({ variant }) => variant.id));
  return [
    ...heading("Language models"),
    ...paragraphs(
      paragraph(
        !isNamed && "No model has been named, so no cost is estimated.",
        ASKING[first.asking],
        twins
          ? `Each model is asked once for each participant, as their twin, with ${counted(variants.size, "prompt variant")} (${listOf(variants)}). The prompts below are for a made-up person${isNamed ? `, and the cost for ${count(people)} people` : ""}.`
          : `Models are asked in ${counted(roles.length, "role")} with ${counted(variants.size, "prompt variant")} (${listOf(variants)}), and each answers ${everyCondition && !spec.assign ? "every condition" : "its conditions"} ${first.repeats === 1 ? "once" : `${first.repeats} times`}.`,
        languages.size > 0 &&
          (twins
            ? "A twin is asked in its person's language."
            : `They are asked in ${counted(languages.size, "language")} (${listOf(languages)}).`),
        spec.assign && "Each persona gets one condition, as a person does.",
        study.pictures.size > 0 && `They are ${first.images ? "" : "not "}shown the pictures.`,
        `They get no consent text${twins ? "" : ", demographic question"} or check.`,
      ),
    ),
    ...(isNamed ? await costBlocks(study, setups, twins ? people / twins.length : 1) : []),
    ...table(
      roles.length > MOST_ROLES ? `The first ${MOST_ROLES} roles` : "Roles",
      ["Role", "System message"],
      twins ? [] : roles.slice(0, MOST_ROLES),
    ),
    ...promptBlocks(study, setups),
  ];
}
