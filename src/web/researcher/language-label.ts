import { languageName } from "../../base/words/language-name.js";
/** A language as the dashboard names it, such as "Spanish (es)". */
export const languageLabel = (tag: string) => (languageName(tag) === tag ? tag : `${languageName(tag)} (${tag})`);
