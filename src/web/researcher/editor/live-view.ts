import { seededRandom } from "../../../base/random.js";
import { UserError } from "../../../base/user-error.js";
import type { Names } from "../../../editor/references/names.js";
import type { Shown } from "../../../editor/screens/screen.js";
import { openingStep } from "../../../humans/pages/step.js";
import { CONSENT_PAGE, DEMOGRAPHICS_PAGE } from "../../../humans/survey.js";
import { drawPresentation } from "../../../instrument/presentation.js";
import { itemsOf, type Page, questionnaire } from "../../../instrument/questionnaire.js";
import { itemsBehind } from "../../../instrument/rule.js";
import { shownPage } from "../../../instrument/shown-page.js";
import { promptFor } from "../../../models/prompts/prompt.js";
import { defaultPrompt, promptRoles, promptVariants } from "../../../study/prompt-variants.js";
import type { Study } from "../../../study/study.js";
import { picturesPath } from "../../context.js";
import { consentPage } from "../../participant/pages.js";
import { questionPage } from "../../participant/question-page.js";
import { queryString } from "../pages.js";

/** The level or condition, and the row, whose words are being edited. */
export interface Look {
  slot: string;
  row: number;
}

/** The ids under which the study has what is shown, in the row that is looked at. */
function idsOf({ layout }: Names, shown: Shown, row: number): { page: string; item?: string } {
  if (shown.kind === "conjoint") return { page: `${shown.section.id}_1` };
  if (shown.kind !== "page")
    return {
      page: { consent: CONSENT_PAGE, demographics: DEMOGRAPHICS_PAGE, introduction: "introduction" }[shown.kind],
    };
  const repetitions = layout.repetitions(shown.page.sections);
  const rows = repetitions[row] ?? repetitions[0] ?? [];
  const [page, item] = [shown.page, shown.question].map((part) => (part && layout.filled(part.id, rows)) ?? undefined);
  return { page: page ?? "", item };
}

/** The view beside a screen: the participant's page in a condition that gets it, and one question's prompt. */
export function liveView(study: Study, names: Names, shown: Shown, look: Look, hasErrors: boolean) {
  const ids = idsOf(names, shown, look.row);
  const partsIn = (condition: string) =>
    [...questionnaire(study, condition).pages.values()].filter(
      ({ id, continues }) => id === ids.page || continues === ids.page,
    );
  const isGiven = (condition: string) => {
    const place = questionnaire(study, condition).items.get(ids.item ?? "");
    return [...(place ? [place.group, place.item] : []), ...partsIn(condition)].every(({ showIf }) => showIf !== false);
  };
  const wanted = names.find(["slot"], look.slot)?.levels ?? [];
  const fitting = study.conditions.filter(({ levels }) => wanted.every(({ factor, id }) => levels[factor.id] === id));
  const condition = (fitting.find(({ id }) => isGiven(id)) ?? fitting[0] ?? study.conditions[0])?.id ?? "";

  const isOpening = shown.kind === "consent" || shown.kind === "demographics";
  const parts = isOpening || !isGiven(condition) ? [] : partsIn(condition);
  const items = parts.flatMap(itemsOf);
  const edited = items.find(({ id }) => id === ids.item);
  const pages = isOpening
    ? [ids.page]
    : parts.filter((page) => !edited || itemsOf(page).includes(edited)).map(({ id }) => id);
  const item = edited ?? items.find(({ check, showIf }) => !check && showIf !== false);
  const branches = parts
    .flatMap((page) => [page, ...page.groups, ...itemsOf(page)])
    .some(({ showIf }) => itemsBehind(showIf).length > 0);
  const remarks = [
    !isOpening && !isGiven(condition) && "Nobody in this condition gets this.",
    branches && "Shown with every follow-up. Preview follows the answers that you give.",
    hasErrors && "The draft has errors, so parts of this page may be missing.",
  ];
  return {
    condition,
    conditions: isOpening
      ? []
      : study.conditions.map(({ id, label }) => [id, isGiven(id) ? label : `${label} (does not get it)`]),
    pages: pages.map((id) => ({
      id,
      query: queryString({ condition, page: id, item: edited?.id, revision: study.revision }),
    })),
    remarks: remarks.filter(Boolean),
    // A grid needs a wide screen, so such a page is shown scaled down.
    isWide: parts.some(({ groups }) => groups.some(({ grid }) => grid)),
    prompt: item && !item.check && !hasErrors ? promptOf(study, condition, item.id) : null,
  };
}

function promptOf(study: Study, condition: string, item: string): string | null {
  const { models } = study.definition;
  const usual = defaultPrompt(models);
  const role = promptRoles(models).find(({ id }) => id === usual.role);
  const variant = promptVariants(models).find(({ id }) => id === usual.variant);
  try {
    const prompt = role && variant && promptFor(study, { role, variant }, condition, item);
    return prompt ? [prompt.system && `System: ${prompt.system}`, prompt.user].filter(Boolean).join("\n\n") : null;
  } catch (error) {
    if (error instanceof UserError) return error.message;
    throw error;
  }
}

/** Renders a draft's page as a participant sees it, with all conditional questions or only `item`. Null if absent. */
export function participantView(
  study: Study,
  base: string,
  editor: string,
  wanted: { condition: string; page: string; item: string },
): string | null {
  const { condition, page: id, item } = wanted;
  const frame = { base, study };
  if (id === CONSENT_PAGE) return consentPage(frame, { action: "", declinePath: null });
  const asked = questionnaire(study, condition);
  const presentation = drawPresentation(asked, seededRandom(study.id), [...asked.pages.keys()]);
  const answers = new Map();
  const written = asked.pages.get(id);
  const possible = <T extends Pick<Page, "showIf">>(parts: T[]) => parts.filter(({ showIf }) => showIf !== false);
  const groups = possible(written?.groups ?? [])
    .map((group) => ({ ...group, items: possible(group.items).filter((each) => !item || each.id === item) }))
    .filter(({ items }) => !item || items.length > 0);
  const page = written && shownPage(study, presentation, { draws: presentation.draws, answers }, written, groups);
  const step = page
    ? { page, position: presentation.pages.indexOf(id) + 1, presentation, answers }
    : id === DEMOGRAPHICS_PAGE && openingStep(study, id);
  // The draft's pictures are not stored yet, so the editor serves them.
  return step ? questionPage(frame, step, "").replaceAll(picturesPath(base, study), `${editor}/pictures`) : null;
}
