import { listOf, paragraph } from "../../analysis/prose/prose.js";
import { LINK_COOKIE_DAYS } from "../../humans/tokens.js";
import { variablesOf } from "../../instrument/item.js";
import type { SpecOf } from "../../jobs/spec.js";
import { heading, notes, type PlanBlock, paragraphs, subheading, verbatim } from "../../report/document/blocks.js";
import type { Study } from "../../study/study.js";
import { givenToTwins } from "../../study/twins.js";
import { inventedTwins } from "./invented-twins.js";

function twinBlocks(study: Study): PlanBlock[] {
  const { twins } = study.definition.models;
  if (!twins) return [];
  return [
    ...paragraphs(
      paragraph(
        "The study allows twins: a model that answers in one participant's place.",
        `For a twin, the provider receives that person's condition, draws and order, and their answers to ${listOf(givenToTwins(study).map(({ id }) => id))}, with no id.`,
        `Only those get a twin whose consent text said: “${twins.disclosure}”`,
        "For imported participants the researcher must confirm such consent, and that is recorded.",
        "Withdrawal erases a twin's prompts and replies from the database, but not what the provider has received.",
      ),
    ),
    ...notes("What the twin of a made-up person is told:"),
    ...verbatim(inventedTwins(study)[0]?.system),
  ];
}

export function dataProtectionBlocks(study: Study, spec: SpecOf<"run">): PlanBlock[] {
  const { definition, demographics, items } = study;
  const { panels, quality, back } = definition.fielding;
  const all = [...demographics, ...items];
  const typed = all.filter((item) => variablesOf(item).some(({ measure }) => measure === "text")).map(({ id }) => id);
  const explained = all.filter(({ explain }) => explain !== "no").map(({ id }) => id);
  const asked = [...new Set(spec.models.map(({ provider }) => provider))];
  return [
    ...heading("Participants' data"),
    ...subheading("What is stored"),
    ...paragraphs(
      paragraph(
        "Nothing is stored of someone who declines. For everyone who consents, the researcher's database holds a participant number, the time of consent and the version of its text, their condition, what was drawn for them, their answers and the time spent on each page.",
        demographics.length > 0 &&
          `They are asked for these demographics: ${listOf(demographics.map(({ id }) => id))}.`,
        quality.focusLoss && "It also holds how often they left the survey's window.",
        back && "For someone who goes back, it holds what they had entered on later pages, until their visit ends.",
        "What someone gave before breaking off or being screened out is kept.",
      ),
      paragraph(
        typed.length > 0 && `People can type free text in these items: ${listOf(typed, 12)}.`,
        explained.length > 0 && `They are asked for their reasons in these items: ${listOf(explained, 12)}.`,
        typed.length + explained.length > 0
          ? "Such text is stored as typed, and may identify its writer."
          : "People type no free text.",
      ),
      paragraph(
        panels.length > 0 &&
          `People come through ${listOf(panels.map(({ id }) => id))}. A recruitment site's ID for a person, the other parameters of its link and any completion code are stored in a table of their own, which no analysis reads.`,
        "Twinpanel stores and logs no IP address and no browser details, though a web server in front of it may. Its pages load nothing from elsewhere.",
        panels.some(({ idParameter }) => idParameter)
          ? `Someone who consents with a recruitment ID gets one cookie, which holds their personal link for ${LINK_COOKIE_DAYS} days so that only their browser can reopen their visit. The survey works without it.`
          : "They set no cookie.",
      ),
      "People can withdraw on any page after consent, also after the end. That erases their answers, reasons, demographics, page times and recruitment ID. Their participant number, condition, record of consent, whether they had finished or been screened out, completion code and time of finishing remain, and so does a hash of the recruitment ID that is tied to no participant. Earlier exports and backups are not reached.",
    ),
    ...subheading("What is sent to providers of models"),
    ...paragraphs(
      paragraph(
        `Models${asked.length > 0 ? `, reached through ${listOf(asked)},` : ""} are sent the questionnaire's texts${spec.images ? " and pictures" : ""} in the prompts shown under Language models.`,
        spec.personas !== undefined && "Each persona's description is sent too; it comes from the researcher's file.",
        definition.models.twins
          ? "Only a twin's prompts hold anything that a participant gave."
          : "These prompts hold nothing that a participant gave.",
      ),
      explained.length > 0 &&
        definition.coding.codebooks.length > 0 &&
        "If the researcher has a model code participants' reasons, its provider receives each reason as typed, with the question that it is about, and no participant number or recruitment ID.",
    ),
    ...twinBlocks(study),
  ];
}
