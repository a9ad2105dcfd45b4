// The editor's screens by their address, which is a name such as `scales` or a path such as `sections.0.pages.1`.
import { entryOf } from "../../base/record.js";
import { addPage, eachStep, type Step, stepsIn, stepTitle } from "../changes/blocks.js";
import { lastList, moveQuestions } from "../changes/questions.js";
import type { Layout } from "../layout.js";
import type { Names } from "../references/names.js";
import type { Review } from "../review.js";
import { startsWith } from "../tree.js";
import { moreSettings, otherSettings, setting, settings } from "../widgets/settings.js";
import { box, button, type Widget } from "../widgets/widget.js";
import { blockScreen } from "./block.js";
import { conjointScreen } from "./conjoint.js";
import { designScreen } from "./design.js";
import { languagesScreen } from "./languages.js";
import { demographicsScreen, introductionScreen, pageScreen } from "./page.js";
import { pagesScreen } from "./pages.js";
import { populationScreen } from "./population.js";
import { recruitingScreen } from "./recruiting.js";
import { scalesScreen } from "./scales.js";
import { scoresScreen } from "./scores.js";
import type { Screen } from "./screen.js";
import { todoCount, todoScreen } from "./todo.js";
import { translationScreen } from "./translation.js";

const BASICS = ["title", "consent", "debriefing", "description", "markdown", "references"];

function basicsScreen(names: Names): Screen {
  const { root } = names.layout;
  const hinted = (key: string, hint: string | undefined) => setting(names, root.at(key), { hint });
  const widgets = [
    hinted("title", "Participants see it on every page, so it must not give your hypothesis away."),
    hinted("consent", root.at("consent").text.includes("[") ? "Replace what stands in [square brackets]." : undefined),
    hinted("debriefing", undefined),
    hinted("description", "This opens the report's results. Participants do not see it."),
    hinted("markdown", undefined),
    setting(names, root.at("references")),
  ];
  return { title: "Title and consent", shown: { kind: "consent" }, widgets };
}

function analysisScreen(names: Names): Screen {
  const analysis = names.layout.root.at("analysis");
  const effects = analysis.at("effects");
  const first = [
    setting(names, analysis.at("primary"), { hint: "If you tick none, all are." }),
    ...settings(names, effects, ["covariates", "by", "contrasts"]),
  ];
  const more = moreSettings(
    names,
    analysis,
    ["primary", "effects"],
    otherSettings(names, effects, ["covariates", "by", "contrasts"]),
  );
  const simulation = names.layout.root.at("simulation");
  const invented = box("fold", otherSettings(names, simulation, []), {
    name: "simulation",
    title: "Effects to invent for the simulated report",
    path: simulation.path,
  });
  return {
    title: "Analysis",
    lead: "The report chooses the analyses that suit the study. All of this is optional.",
    widgets: [box("stack", [first, more], { path: analysis.path }), invented],
  };
}

function modelsScreen(names: Names): Screen {
  const models = names.layout.root.at("models");
  const widgets = [
    box("stack", [setting(names, models.at("roles")), moreSettings(names, models, ["roles"])], { path: models.path }),
  ];
  return {
    title: "Models",
    lead: "Models get the pages that people get, so all of this is optional. Prompts shows what they are sent.",
    widgets,
  };
}

/** The screens that every study has, each with the top-level settings that it edits. */
const FIXED: Record<string, { settings: string[]; screen(names: Names, review?: Review): Screen }> = {
  todo: { settings: ["todo"], screen: todoScreen },
  basics: { settings: BASICS, screen: basicsScreen },
  design: { settings: ["factors", "conditions", "vars", "draws"], screen: designScreen },
  pages: { settings: ["sections"], screen: pagesScreen },
  demographics: { settings: ["demographics"], screen: (names) => demographicsScreen(names, undefined) },
  introduction: { settings: ["introduction"], screen: introductionScreen },
  scales: { settings: ["scales"], screen: scalesScreen },
  scores: { settings: ["scores"], screen: (names) => scoresScreen(names, "") },
  languages: { settings: ["language", "languages", "translations"], screen: languagesScreen },
  recruiting: { settings: ["fielding"], screen: recruitingScreen },
  population: { settings: ["population"], screen: populationScreen },
  analysis: { settings: ["analysis", "simulation"], screen: analysisScreen },
  models: { settings: ["models"], screen: modelsScreen },
};

function otherScreen(names: Names): Screen {
  const shown = ["id", "format", ...Object.values(FIXED).flatMap((fixed) => fixed.settings)];
  // Corrections are declared on the Publish page, which knows the versions.
  if (names.layout.study.corrections === undefined) shown.push("corrections");
  return { title: "Other settings", widgets: otherSettings(names, names.layout.root, shown) };
}

const blocksOf = ({ study, sections }: Layout) => {
  const shown = new Set([...eachStep(stepsIn(study))].map(({ step }) => step.part));
  return sections.filter(({ part }) => shown.has(part));
};

/** The address of the screen on which the setting at `path` is edited. */
export function addressOf(layout: Layout, path: readonly PropertyKey[]): string {
  const asked = layout.questions.filter(({ page, sections }) => page || sections.length === 0);
  const around = [...blocksOf(layout), ...layout.pages, ...asked]
    .map(({ place }) => place)
    .concat(layout.root.at("scores").entries);
  const fixed = Object.keys(FIXED).find((at) => FIXED[at]?.settings.includes(String(path[0])));
  return (
    around.findLast((place) => startsWith(path, place.path))?.name ?? fixed ?? (path.length > 0 ? "other" : "basics")
  );
}

function ownScreen(names: Names, at: string, review?: Review): Screen | undefined {
  if (at.startsWith("languages:")) return translationScreen(at, review) ?? languagesScreen(names, review);
  const { layout } = names;
  const isHere = ({ place }: { place: { name: string } }) => place.name === at;
  const question = layout.questions.find(isHere);
  const page = question?.page ?? layout.pages.find(isHere);
  if (page) return pageScreen(names, page, question);
  if (question?.sections.length === 0) return demographicsScreen(names, question);
  const section = blocksOf(layout).find(isHere);
  if (section) return (section.part.conjoint ? conjointScreen : blockScreen)(names, section);
  if (layout.root.at("scores").entries.some(({ name }) => name === at)) return scoresScreen(names, at);
  return at === "other" ? otherScreen(names) : entryOf(FIXED, at)?.screen(names, review);
}

/** The screen at an address, with the commands that the outline sends. Undefined if the draft has nothing there. */
export function screenAt(names: Names, at: string, review?: Review): Screen | undefined {
  const screen = ownScreen(names, at, review);
  const { layout } = names;
  const commands: Widget[] = [
    button("add-page", "Add page", (edit) => addPage(edit), { style: "command" }),
    button(
      "drop-on-page",
      "Move",
      (edit, sent) => {
        const page = layout.pages.find(({ place }) => place.name === sent("page"));
        const questions = layout.questions.filter(({ place }) => place.name === sent("from"));
        if (page) moveQuestions(edit, questions, lastList(page.part));
        if (page) edit.remarks.push(`Moved to page ${layout.pages.indexOf(page) + 1}.`);
      },
      { style: "command" },
    ),
  ];
  return screen && { ...screen, widgets: [...screen.widgets, ...commands] };
}

export interface OutlineEntry {
  at: string;
  label: string;
  depth: number;
  /** Whether questions can be dropped on it. */
  isPage?: boolean;
}

/** The list of screens: those before the button that adds a page, and those after it. */
export function outlineOf(layout: Layout): [OutlineEntry[], OutlineEntry[]] {
  const addresses = new Map([...layout.pages, ...layout.sections].map(({ part, place }) => [part, place.name]));
  const under = (steps: Step[], depth: number): OutlineEntry[] =>
    steps.flatMap((step) => [
      {
        at: addresses.get(step.part) ?? "pages",
        label: stepTitle(layout, step),
        depth,
        isPage: step.isPage,
      },
      ...under(step.inner, depth + 1),
    ]);
  const entries = (depth: number, labels: Record<string, string | false>) =>
    Object.entries(labels).flatMap(([at, label]) => (label ? { at, label, depth } : []));
  const left = todoCount(layout);
  return [
    [
      ...entries(0, {
        todo: left > 0 && `To do (${left})`,
        basics: "Title and consent",
        design: "Conditions",
        pages: "Pages",
      }),
      ...entries(1, {
        demographics: "About the participant",
        introduction: layout.study.introduction !== undefined && "Introduction",
      }),
      ...under(stepsIn(layout.study), 1),
    ],
    entries(0, {
      scales: "Rating scales",
      scores: "Scores",
      languages: "Languages",
      recruiting: "Recruiting",
      population: "Population",
      analysis: "Analysis",
      models: "Models",
      other: "Other settings",
    }),
  ];
}
