import { languageName } from "../../analysis/prose/language-names.js";

/** A language as the dashboard names it, such as "Spanish (es)". */
export const languageLabel = (tag: string) => (languageName(tag) === tag ? tag : `${languageName(tag)} (${tag})`);
