export { languageName } from "../../base/words/language-name.js";
