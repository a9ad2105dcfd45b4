import { expect, test } from "vitest";
import { twinpanel } from "../support/command.js";
import { studyFolder } from "../support/study.js";

test("check passes a study that only people can take, and names the item that models cannot be asked", async () => {
  const items = [
    { id: "anchor", text: "It is taller than {name}." },
    { id: "height", type: "number", text: "How tall is it?" },
  ];
  const sections = [{ id: "main", pages: [{ id: "page", groups: [{ items }] }] }];

  const checked = await twinpanel(["check", studyFolder({ introduction: undefined, scores: [], sections })]);

  expect(checked).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("small is valid"),
    stderr: expect.stringContaining("same prompt for item height in conditions a and b"),
  });
});
