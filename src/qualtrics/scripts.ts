// Scripts are never run or converted. Their text only tells whether they may have changed what respondents saw.

const STRINGS_AND_COMMENTS = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|\/\*[\s\S]*?(?:\*\/|$)|\/\/.*/g;

/** The methods of a question, and the search for an element, by which a script only handles the page's buttons. */
const BUTTONS =
  /\b(hide|show|enable|disable)(Next|Previous)Button\b|(jQuery|\$|document\.getElementById)\(\s*["']#?((Next|Previous)Button|Buttons)["']\s*\)\.(hide|show)\(/g;
/** Ways to reach the page or the outside: the browser's objects, libraries, and the methods of a question. */
const REACHING =
  /\b(document|window|jQuery|alert|confirm|prompt|fetch|XMLHttpRequest|Audio|eval|import|QuestionData|registry)\b|\$\w*\s*[(.]|\bthis\s*(?![\s;,)]|\.BUTTON)|\.(get\w*(Container|Choice\w*|Info)|set(Choice|Question)\w*|(hide|show)Choices?|clickNextButton|question\w+)\b|`/;

const codeOf = (script: string) => script.replace(STRINGS_AND_COMMENTS, (part) => (part.startsWith("/") ? " " : '""'));

/** Whether there is more than the empty template, which Qualtrics saves once its script editor is opened. */
export function hasCode(script = ""): boolean {
  return codeOf(script).replace(/Qualtrics\.SurveyEngine\.addOn\w+|function|[\s(){};]/g, "") !== "";
}

/** False only for a script that keeps to computing, setting embedded data and hiding buttons. */
export function changesThePage(script: string): boolean {
  return REACHING.test(codeOf(script.replace(BUTTONS, "BUTTON")));
}

const SETTING = /\bset(JS)?EmbeddedData\s*\(\s*(?:["']([^"'\n]+)["']\s*(,)?)?/g;
const NAME_IN_QUOTES = /["']([\w-]+)["']\s*(\+)?/g;

/** The embedded data that a script may set. A name that it puts together, as in `"price" + i`, is given by its start. */
export function fieldsSetIn(script: string): { name: string; isWhole: boolean }[] {
  const settings = [...script.matchAll(SETTING)];
  const named = settings.flatMap(([, js, name, comma]) =>
    name ? { name: js ? `__js_${name}` : name, isWhole: comma !== undefined } : [],
  );
  // Where the name is in a variable, it may be any that the script quotes.
  const quoted = settings.some(([, , name]) => !name) ? [...script.matchAll(NAME_IN_QUOTES)] : [];
  return [...named, ...quoted.map(([, name = "", plus]) => ({ name, isWhole: plus === undefined }))];
}

export const usesChance = (script: string) => /\b(random|shuffle)/i.test(codeOf(script));
