import { type Answer, type ItemOption, itemType } from "./item-type.js";
import {
  constantIfAlone,
  missingSpecified,
  optionFields,
  optionsFingerprint,
  quotedOption,
  resolveOptions,
  specifiable,
  specifiedVariables,
  straySpecified,
} from "./options.js";

function chosen({ id, options }: { id: string; options: ItemOption[] }, answer: Answer) {
  return options.filter((option) => option.id === answer[id]);
}

export const choiceItem = itemType({
  fields: optionFields(specifiable, 1),
  resolve: ({ options, shuffle }, context) => ({ options: resolveOptions(options, context), shuffle }),
  fingerprint: optionsFingerprint,
  variables: (item) => [
    { measure: "category", options: item.options, ...constantIfAlone(item) },
    ...specifiedVariables(item),
  ],
  objection: (item, answer) =>
    straySpecified(item, answer, chosen(item, answer)) ?? missingSpecified(item, answer, chosen(item, answer)),
  chosen,
  quote: (item, answer) => chosen(item, answer).map((option) => quotedOption(item, answer, option)),
});
