import type { Request, Response } from "express";
import { CHANGED_ELSEWHERE, type Checked, type Draft } from "../../../editor/drafts.js";
import { errorLinks } from "../../../editor/errors.js";
import { stateOf } from "../../../editor/extras.js";
import { Layout } from "../../../editor/layout.js";
import { Names } from "../../../editor/references/names.js";
import { textOf } from "../../../editor/tree.js";
import { parsed } from "../../../editor/working-copy.js";
import { field, refusal } from "../forms.js";
import { editorHome } from "../navigation.js";
import { adminOf } from "../pages.js";

/** The draft that the request's address names. */
export const draftOf = (response: Response): Draft => response.locals.draft;

export const homeOf = (response: Response) => editorHome(adminOf(response), draftOf(response).id);

/** Throws 409 if the draft has changed since the form was shown. */
export function requireFresh({ body }: Request, draft: Draft): void {
  if (field(body, "shown") !== stateOf(draft))
    throw refusal(409, `${CHANGED_ELSEWHERE} Copy what you typed, and reload.`);
}

/** Throws if the draft is invalid YAML or too large. */
export const namesOf = ({ text, file }: Draft) => new Names(new Layout(parsed(text, file).document.data));

/** A draft's title, and its errors as links into the editor. */
export function errorsOf(draft: Draft, { errors }: Checked) {
  const names = namesOf(draft);
  return { title: textOf(names.layout.study.title) || draft.id, errors: errorLinks(names, errors) };
}
