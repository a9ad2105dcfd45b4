import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { twinpanel } from "../support/command.js";
import { studyFolder } from "../support/study.js";

const height = { id: "height", type: "number", text: "How tall is it?" };
const asking = (...items: object[]) => ({
  scores: [],
  sections: [{ id: "main", pages: [{ id: "page", groups: [{ items }] }] }],
});

test("check passes a study whose conditions differ in pictures alone, and names the item that needs them", async () => {
  const ids = ["a100", "nao"];
  const pictures = ids.map((id) => [`${id}.png`, readFileSync(`survey-definitions/pma/pictures/${id}.png`)]);
  const study = {
    ...asking(height),
    conditions: ids.map((id) => ({ id })),
    introduction: { text: "Look at it.", image: { file: "{condition}.png", alt: "A machine." } },
  };

  const checked = await twinpanel(["check", studyFolder(study, Object.fromEntries(pictures))]);

  expect(checked).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("small is valid"),
    stderr: expect.stringMatching(/same prompt for item height in conditions a100 and nao.*--images/s),
  });
});

test("check has nothing against an anchor in an earlier question, which a conversation keeps", async () => {
  const study = { ...asking({ id: "anchor", text: "It is taller than {name}." }, height), introduction: undefined };

  const checked = await twinpanel(["check", studyFolder(study)]);

  expect(checked).toMatchObject({ code: 0, stdout: expect.stringContaining("small is valid"), stderr: "" });
});
