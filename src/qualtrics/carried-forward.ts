import { entriesOf } from "./choices.js";
import type { Logic, QsfSurvey } from "./survey-file.js";

const OPERATORS = new Map([
  ["SelectedChoices", "Selected"],
  ["SelectedChoicesTextEntry", "Selected"],
  ["UnselectedChoices", "NotSelected"],
  ["SelectedChoicesForAnswer", "Selected"],
  ["UnselectedChoicesForAnswer", "NotSelected"],
  ["DisplayedChoices", null],
  ["AllChoices", null],
]);

/**
 * Writes out the choices that a question takes from an earlier one, each with the logic under which it is shown.
 * Qualtrics numbers them x1, x2 and so on.
 */
export function writeOutCarriedChoices({ questions }: QsfSurvey): void {
  for (const question of questions.values()) {
    for (const [side, order, dynamic] of [
      ["Choices", "ChoiceOrder", question.DynamicChoices],
      ["Answers", "AnswerOrder", question.DynamicAnswers],
    ] as const) {
      const [, id = "", way = "", answer] =
        /^q:\/\/([^/]+)\/ChoiceGroup\/(\w+)(?:\/(\w+))?$/.exec(dynamic.Locator ?? "") ?? [];
      const [source, Operator] = [questions.get(id), OPERATORS.get(way)];
      if (!source || source === question || Operator === undefined) continue;
      const own = question[order].length > 0 ? question[order] : [...question[side].keys()];
      const carried = entriesOf(source, "Choices").entries.map((choice) => {
        const test = {
          LogicType: "Question",
          Operator: Operator ?? "",
          LeftOperand: [`q://${id}/SelectableChoice`, choice.key, answer].filter(Boolean).join("/"),
        };
        const DisplayLogic: Logic = Operator
          ? [...choice.DisplayLogic.slice(0, 1), { Type: "AndIf", expressions: [test] }]
          : way === "AllChoices"
            ? []
            : choice.DisplayLogic;
        const typed = `\${q://${id}/ChoiceTextEntryValue/${choice.key}}`;
        const Display = way.endsWith("TextEntry") && choice.TextEntry ? typed : choice.Display;
        question[side].set(`x${choice.key}`, { ...choice, Display, TextEntry: false, DisplayLogic });
        return `x${choice.key}`;
      });
      question[order] = [...new Set([...carried, ...own])];
      dynamic.Locator = undefined;
    }
  }
}
