import type { Path } from "../../base/problem.js";
import { ENGLISH_INTERFACE } from "../../instrument/interface-text.js";
import { ENGLISH_PROMPT } from "../prompt-words.js";
import type { Definition } from "../schema/definition.js";
import type { PromptFields } from "../schema/models.js";
import { shippedWords } from "./shipped-words.js";
import type { Translator } from "./translator.js";

type Translate = Translator["translate"];
type Words = Partial<Record<string, string>>;

/** A copy in which the texts under `keys` are translated. */
function withTexts<Part extends object>(part: Part, keys: (keyof Part & string)[], path: Path, translate: Translate) {
  const texts = keys.flatMap((key) => {
    const text = part[key];
    return typeof text === "string" ? [[key, translate(text, [...path, key])]] : [];
  });
  return { ...part, ...Object.fromEntries(texts) } as Part;
}

const allTexts = <Part extends Words>(part: Part, path: Path, translate: Translate) =>
  withTexts(part, Object.keys(part), path, translate);

function translatedPrompt<Fields extends PromptFields>(fields: Fields, path: Path, translate: Translate): Fields {
  const { vars, headings } = fields;
  return {
    ...withTexts(fields, ["template", "system", "instruction", "shares"], path, translate),
    ...(vars && { vars: allTexts(vars, [...path, "vars"], translate) }),
    ...(headings && { headings: allTexts(headings, [...path, "headings"], translate) }),
  };
}

/** The words of the buttons or of the prompt. A shipped translation serves wherever the study has not reworded one. */
function builtInWords(english: Words, own: Words, [from, to]: [Words, Words], path: Path, translate: Translate) {
  const words = Object.entries(english).map(([key, text = ""]) => {
    const isStandard = own[key] === undefined || own[key] === from[key];
    return [key, translate(own[key] ?? from[key] ?? text, [...path, key], isStandard ? to[key] : undefined)];
  });
  return Object.fromEntries(words);
}

function translatedModels({ models, language: own }: Definition, language: string, translate: Translate) {
  const { roles, twins, prompt, variants, paraphrases } = models;
  const at = (...path: Path) => ["models", ...path];
  const { refusals, ...wording } = models.wording;
  const shipped = [shippedWords(own).wording, shippedWords(language).wording] satisfies [Words, Words];
  return {
    ...withTexts(models, ["persona"], at(), translate),
    roles: roles.map((role, index) => withTexts(role, ["system"], at("roles", index), translate)),
    ...(twins && { twins: withTexts(twins, ["disclosure"], at("twins"), translate) }),
    prompt: translatedPrompt(prompt, at("prompt"), translate),
    variants: variants.map((variant, index) => translatedPrompt(variant, at("variants", index), translate)),
    paraphrases: paraphrases.map((one, index) => translatedPrompt(one, at("paraphrases", index), translate)),
    wording: {
      ...builtInWords(ENGLISH_PROMPT, wording, shipped, at("wording"), translate),
      ...(refusals && { refusals: refusals.map((text, index) => translate(text, at("wording", "refusals", index))) }),
    },
  };
}

/** The study's settings in another language. The questionnaire's own texts are translated as they are resolved. */
export function translatedSettings(definition: Definition, language: string, translate: Translate): Definition {
  const { fielding, translations } = definition;
  const quality = Object.entries(fielding.quality).map(([name, rule]) => [
    name,
    rule && "disclosure" in rule ? withTexts(rule, ["disclosure"], ["fielding", "quality", name], translate) : rule,
  ]);
  const shipped = [shippedWords(definition.language).interface, shippedWords(language).interface] satisfies [
    Words,
    Words,
  ];
  return {
    ...withTexts(definition, ["title", "consent", "debriefing"], [], translate),
    language,
    translations: { [language]: translations?.[language] ?? [] },
    fielding: { ...fielding, quality: Object.fromEntries(quality) },
    interface: builtInWords(ENGLISH_INTERFACE, definition.interface, shipped, ["interface"], translate),
    models: translatedModels(definition, language, translate),
  };
}
