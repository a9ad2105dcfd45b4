import type { Request, Response } from "express";
import { digest } from "../../../base/digest.js";
import { UserError } from "../../../base/user-error.js";
import { StudyDocument } from "../../../editor/document.js";
import { CHANGED_ELSEWHERE, type Checked, type Draft, type Drafts } from "../../../editor/drafts.js";
import type { Submitted } from "../../../editor/edits.js";
import { field, refusal } from "../forms.js";
import { editorHome } from "../navigation.js";
import { adminOf } from "../pages.js";

/** The draft that the request's address names. */
export const draftOf = (response: Response): Draft => response.locals.draft;

export const homeOf = (response: Response) => editorHome(adminOf(response), draftOf(response).id);

export type Check = (draft: Draft, afresh?: boolean) => Promise<Checked>;

/** Caches the last validation, since an editor page, its preview and its pictures all validate the same draft. */
export function cachedCheck(drafts: Drafts): Check {
  let last: { key: string; checked: Checked } | undefined;
  return async (draft, afresh = true) => {
    const key = digest(draft.file + draft.text);
    if (afresh || last?.key !== key) last = { key, checked: await drafts.check(draft) };
    return last.checked;
  };
}

/** Returns a reader of the form's fields. Throws 409 if the draft has changed since the form was shown. */
export function sentBy({ body }: Request, draft: Draft): Submitted {
  if (field(body, "shown") !== digest(draft.text))
    throw refusal(409, `${CHANGED_ELSEWHERE} Copy what you typed, and reload.`);
  return (name) => (Object.hasOwn(body, name) ? field(body, name).replace(/\r\n?/g, "\n") : undefined);
}

/** Parses the draft for editing. Throws if it is invalid YAML or too large. */
export function readable(draft: Draft, { errors: [first] }: Checked) {
  if (first?.path.length === 0 && first.message.startsWith(draft.file)) throw new UserError(first.message);
  return new StudyDocument(draft.text);
}
