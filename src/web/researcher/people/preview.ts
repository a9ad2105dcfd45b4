import express, { type Router } from "express";
import { startPreview } from "../../../humans/enrolment.js";
import type { Item } from "../../../instrument/item.js";
import { questionnaire } from "../../../instrument/questionnaire.js";
import { promptFor } from "../../../models/prompts/prompt.js";
import { defaultPrompt, promptRoles, promptVariants } from "../../../study/prompt-variants.js";
import { participantPath, studyPath, type WebContext } from "../../context.js";
import { field } from "../forms.js";
import { show, studyOf } from "../pages.js";
import { answerInWords } from "../wording.js";

export function previewRoutes({ store, base }: WebContext): Router {
  const routes = express.Router();

  routes.get("/preview", ({ query }, response, next) => {
    const study = studyOf(response);
    const { models } = study.definition;
    const choose = <T extends { id: string }>(name: string, among: T[], usual?: string) =>
      among.find(({ id }) => id === (field(query, name) || usual));
    const [roles, variants, usual] = [promptRoles(models), promptVariants(models), defaultPrompt(models)];
    const role = choose("role", roles, usual.role);
    const variant = choose("variant", variants, usual.variant);
    const condition = choose("condition", study.conditions, study.conditions[0]?.id);
    if (!role || !variant || !condition) return next();
    const pages = [...questionnaire(study, condition.id).pages.values()];
    const page = choose("page", pages, pages.find(({ groups }) => groups.length > 0)?.id);
    if (!page) return next();

    const picture = study.pictures.get(page.image?.file ?? "");
    show(response, "preview", "Preview", {
      ...{ condition, roles, role, variants, variant, pages, page },
      picturePath: picture && `${studyPath(base, study.id)}/pictures/${study.revision}/${picture.digest}`,
      answersTo,
      promptOf: (item: Item) => (item.check ? null : promptFor(study, { role, variant }, condition.id, item.id)),
    });
  });

  routes.post("/preview", async ({ body }, response) => {
    const study = studyOf(response);
    const token = await startPreview(store, study, field(body, "condition"));
    response.redirect(303, participantPath(base, study.id, token));
  });
  return routes;
}

function answersTo(item: Item): string[] {
  if (item.type === "choice") return item.options.map(({ label }) => label);
  if (item.type === "likert") return item.scale.labels.map((_, index) => answerInWords(item, item.scale.min + index));
  return [item.type === "number" ? "A number" : "Free text"];
}
