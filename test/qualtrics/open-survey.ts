import { vi } from "vitest";
import { block, branch, field, logic, pipe, qsf, single, text } from "./surveys.js";

export const PNG = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==",
  "base64",
);
export const PICTURE = "https://made-up.qualtrics.com/CP/Graphic.php?IM=IM_cat";

/** It leaves two decisions open, shows a picture, and shows a field whose values only its export holds. */
export const OPEN_SURVEY = qsf([
  block("Consent", [single("agree", ["I agree", "I do not agree"], { QuestionText: "Do you consent to take part?" })]),
  branch(logic(field("arm", "warm")), block("Warm", [text("warm", "Welcome, friend.")])),
  block("Main", [
    single("cat", ["Yes", "No"], { QuestionText: `Is it a cat? <img src="${PICTURE}">` }),
    single("visit", ["Yes", "No"], { QuestionText: `Would you visit ${pipe("e://Field/city")}?` }),
  ]),
]);

export const EXPORT = [
  "ResponseId,Finished,email,agree,cat,visit,arm,city",
  "Response ID,Finished,email,Do you consent to take part?,Is it a cat?,Would you visit [Field-city]?,arm,city",
  ["_recordId", "finished", "email", "QIDagree", "QIDcat", "QIDvisit", "arm", "city"]
    .map((id) => `"{""ImportId"":""${id}""}"`)
    .join(),
  ...Array.from({ length: 8 }, (_, row) =>
    [
      `R_${row}`,
      1,
      `private${row}@example.org`,
      row ? 1 : 2,
      1,
      2,
      row < 4 ? "warm" : "",
      row % 2 ? "Oslo" : "Lima",
    ].join(),
  ),
].join("\n");

/** Stands in for the network. */
export const mockQualtrics = () => vi.spyOn(globalThis, "fetch").mockImplementation(async () => new Response(PNG));
