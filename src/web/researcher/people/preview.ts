import express, { type Router } from "express";
import { startPreview } from "../../../humans/enrolment.js";
import { itemRule, withoutQuotes } from "../../../instrument/flow.js";
import { type Item, variablesOf } from "../../../instrument/item.js";
import { textWithTable } from "../../../instrument/profile-table.js";
import { type Questionnaire, questionnaire } from "../../../instrument/questionnaire.js";
import type { Rule } from "../../../instrument/rule.js";
import { categoriesOf, isReversed, valueRange } from "../../../instrument/variable.js";
import { usualAsking } from "../../../models/asking/usual-way.js";
import { type PromptSetup, promptFor } from "../../../models/prompts/prompt.js";
import { ruleInWords } from "../../../report/data/codebook-design.js";
import { editionIn, offeredEditions } from "../../../study/languages/editions.js";
import { picturesServedAt } from "../../../study/markdown-pictures.js";
import { defaultPrompt, promptRoles, promptVariants } from "../../../study/prompt-variants.js";
import { type Prose, proseOf, withPicturesDescribed } from "../../../study/prose.js";
import type { Study } from "../../../study/study.js";
import { participantPath, picturesPath, type WebContext } from "../../context.js";
import { languageOf } from "../../participant/language.js";
import { field } from "../forms.js";
import { languageLabel } from "../language-label.js";
import { show, studyOf } from "../pages.js";

const drawField = (id: string) => `draw_${id}`;

/** Where a study's previews are stored, and the path prefix of their pages and pictures. */
export type PreviewSite = (study: Study) => Promise<Pick<WebContext, "store" | "base">>;

const select = (label: string, name: string, chosen: string, among: { id: string; label?: string }[]) => ({
  ...{ label, name, chosen },
  options: among.map(({ id, label }) => [id, label ?? id]),
});

/** The pages that offer to take a study as a participant, or show its prompts, or both, by their paths. */
type PreviewPages = Record<string, { title: string; parts: ("take" | "prompts")[] }>;

export function previewRoutes(siteOf: PreviewSite, offered: PreviewPages): Router {
  const routes = express.Router();

  for (const [path, { title, parts }] of Object.entries(offered))
    routes.get(path, async ({ query }, response, next) => {
      const study = studyOf(response);
      const view = previewView(study, (await siteOf(study)).base, query);
      return view ? show(response, "preview", title, { ...view, parts }) : next();
    });

  routes.post("/preview", async ({ body }, response) => {
    const study = studyOf(response);
    const { store, base } = await siteOf(study);
    const condition = field(body, "condition");
    const chosen = questionnaire(study, condition).draws.map(({ id }) => [id, field(body, drawField(id))] as const);
    const draws = new Map(chosen.filter(([, value]) => value !== ""));
    const token = await startPreview(store, study, condition, draws, field(body, "language") || undefined);
    response.redirect(303, participantPath(base, study.id, token));
  });
  return routes;
}

/** Null if the query names something that the study lacks. */
function previewView(original: Study, base: string, query: object) {
  const choose = <T extends { id: string }>(name: string, among: T[], usual?: string) =>
    among.find(({ id }) => id === (field(query, name) || usual));
  const offered = offeredEditions(original).map(({ definition: { language: id } }) => ({
    id,
    label: languageLabel(id),
  }));
  const language = choose("language", offered, original.definition.language);
  if (!language) return null;
  const study = editionIn(original, language.id);
  const { models } = study.definition;
  const languages = offered.length > 1 ? [select("Language", "language", language.id, offered)] : [];
  const [roles, variants, usual] = [promptRoles(models), promptVariants(models), defaultPrompt(models)];
  const role = choose("role", roles, usual.role);
  const variant = choose("variant", variants, usual.variant);
  const condition = choose("condition", study.conditions, study.conditions[0]?.id);
  if (!role || !variant || !condition) return null;
  const asked = questionnaire(study, condition.id);
  const pages = [...asked.pages.values()];
  const page = choose("page", pages, (pages.find(({ groups }) => groups.length > 0) ?? pages[0])?.id);
  if (!page) return null;

  const prose = servedProse(study, base);
  const picture = study.pictures.get(page.image?.file ?? "");
  const numbered = pages.map(({ id }, index) => ({ id, label: `${index + 1}. ${id}` }));
  return {
    ...{ languages, lang: language.id, dir: languageOf(study).direction },
    ...{ pages, page, prose, place: pages.indexOf(page) },
    draws: asked.draws.map(({ id, label, values }) =>
      select(label, drawField(id), "", [{ id: "", label: "By lot" }, ...values]),
    ),
    selects: [
      ...languages,
      select("Condition", "condition", condition.id, study.conditions),
      select("Page", "page", page.id, numbered),
      select("Model's role", "role", role.id, roles),
      select("Prompt variant", "variant", variant.id, variants),
    ],
    profiles: withPicturesDescribed(study, textWithTable({ text: null, table: page.table })),
    isConversation: usualAsking(study, [variant], false) === "conversation",
    hasOpenWords: asked.draws.length + asked.quotes.length > 0,
    picturePath: picture && `${picturesPath(base, study)}/${picture.digest}`,
    pageNotes: [
      page.groups.length === 0 && "This page asks nothing. Models get its words with the items that follow.",
      page.groups.length === 0 && whenShown(page.showIf ?? true),
      page.minSeconds && `People stay here for at least ${page.minSeconds} seconds.`,
      page.maxSeconds && `The page moves on after ${page.maxSeconds} seconds. Models are not timed.`,
      page.screenOutIf && `The study ends here if ${ruleInWords(page.screenOutIf) || "this page is reached"}.`,
    ].filter(Boolean),
    groups: page.groups.map((group) => ({
      preface: prose.blocks(group.leadIn) + prose.blocks(group.instruction),
      items: group.items.map((item) => besideItsPrompt(study, prose, asked, item, { role, variant })),
    })),
  };
}

/** Shows the pictures. One that is drawn for each respondent has no file yet, and so stays as it is written. */
function servedProse(study: Study, base: string): Prose {
  const prose = proseOf(study);
  const served = (html: string) => picturesServedAt(picturesPath(base, study), html);
  return { ...prose, blocks: (text) => served(prose.blocks(text)), inline: (text) => served(prose.inline(text)) };
}

function besideItsPrompt(study: Study, prose: Prose, asked: Questionnaire, item: Item, setup: PromptSetup) {
  const rule = itemRule(asked, item.id);
  const withheld =
    (item.check && `This ${item.check.kind} check is for people only.`) ??
    (item.unsettled && `Models are not asked this while it is marked unsettled: ${item.unsettled}`) ??
    (rule === false && "Models do not get it in this condition either.");
  return {
    id: item.id,
    reversed: variablesOf(item).some(isReversed),
    text: prose.isInline(item.text)
      ? `<p class="lines"><strong>${prose.inline(item.text)}</strong></p>`
      : prose.blocks(item.text),
    answers: [...answersTo(item), ...(item.nonAnswers ?? []).map(({ label }) => label)].map(prose.inline),
    when: whenShown(rule),
    withheld,
    prompt: withheld ? null : promptFor(study, setup, asked.condition, item.id),
  };
}

function answersTo(item: Item) {
  if ("options" in item) return item.options.map(({ label }) => label);
  return variablesOf(item)
    .filter(({ role }) => role === "answer")
    .flatMap((variable) => {
      if (variable.measure === "text") return "Free text";
      const range = valueRange(variable);
      if (variable.measure !== "rating") return range ? `A number from ${range.min} to ${range.max}` : "A number";
      const points = categoriesOf(variable).map(({ value, label }) => (label ? `${value} · ${label}` : String(value)));
      return variable.scale.descending ? points.reverse() : points;
    });
}

function whenShown(rule: Rule) {
  if (rule === false) return "Not shown in this condition.";
  const words = ruleInWords(withoutQuotes(rule));
  return words ? `Shown only if ${words}.` : "";
}
