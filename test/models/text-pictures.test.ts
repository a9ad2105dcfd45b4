import { expect, test } from "vitest";
import { callsOf } from "../../src/models/asking/cell-calls.js";
import { requestsOf, turnsAfter } from "../../src/models/asking/requests.js";
import { seededRespondent } from "../../src/models/asking/respondent.js";
import type { AskingWay } from "../../src/models/asking/ways.js";
import type { Prompt } from "../../src/models/calls/call.js";
import { planSetups } from "../../src/models/plan.js";
import { modelSpec } from "../../src/models/providers/model-spec.js";
import type { Study } from "../../src/study/study.js";
import { COLOURS, EVERYWHERE, pageOf, pick, picturedStudy, shown } from "../support/pictured-study.js";

const WAYS: AskingWay[] = ["item", "conversation", "questionnaire"];
const plan = (study: Study, asking: AskingWay | undefined, images: boolean) =>
  planSetups(study, { models: [modelSpec("openai:any")], repeats: 1, asking, images });
const colourOf = ({ bytes }: Prompt["images"][number]) =>
  Object.keys(COLOURS)
    .find((file) => COLOURS[file].equals(bytes))
    ?.replace(".png", "");

/** A prompt as a model can read it: each remark is replaced by the colour of the picture with that number. */
function seen({ user, images, earlier = [] }: Prompt) {
  const attached = [...earlier.flatMap((turn) => turn.images), ...images].map(colourOf);
  return user.replace(/\(Attached picture (\d+) is shown here\.\)/g, (_, number) => `<${attached[number - 1]}>`);
}

function promptsOf(study: Study, asking: AskingWay, images: boolean) {
  const [setup] = plan(study, asking, images);
  const first = [...requestsOf(study, setup, seededRespondent(study, setup, "b", 1))];
  return [...first, ...turnsAfter(first[0], () => 1)].map(({ prompt }) => prompt);
}

test.each(WAYS)("asked by %s, each picture is attached in order and marked in its place", async (asking) => {
  const prompts = promptsOf(await picturedStudy(EVERYWHERE), asking, true);
  const read = prompts.map(seen).join("\n");
  expect(read).toContain(
    "<gray>\n\nWas ~~$20~~ $4.99 <blue>\n\n| Old | New | Next |\n|---|---|---|\n| <green> | <gold> | Soon |",
  );
  expect(read).toContain("Rated <gold> by buyers. ![Not ours](https://example.org/x.png)");
  expect(read).toContain("A. <green>\nB. <gold>");
  expect(read).not.toMatch(/undefined|lamp|shade/i);
  for (const prompt of prompts)
    expect(prompt.images.map(colourOf)).toEqual([...new Set(seen(prompt).match(/(?<=<)(gray|blue|green|gold)(?=>)/g))]);
});

test("reversed options are numbered as they are printed", async () => {
  const study = await picturedStudy([pageOf([pick(shown("red"), shown("blue"))])], {
    models: { variants: [{ id: "turned", scale: "reversed" }] },
  });
  const [{ prompt }] = callsOf(study, plan(study, "item", true)[0]);
  expect(prompt.images.map(colourOf)).toEqual(["blue", "red"]);
  expect(seen(prompt)).toContain("A. <blue>\nB. <red>");
});

test.each(WAYS)("asked by %s without pictures, a model gets the words alone", async (asking) => {
  const page = (text: string, label: string) => picturedStudy([pageOf([pick(label, "Walk")], { text })]);
  const [pictured] = promptsOf(
    await page(`**${shown("red")}**\n\nA ${shown("gold")} trip.`, `${shown("blue")} Drive`),
    asking,
    false,
  );
  const [plain] = promptsOf(await page("A trip.", "Drive"), asking, false);
  expect([pictured.user, pictured.images]).toEqual([plain.user, []]);
});

const like = (text = "Nice?", id = "like") => ({ id, text });
const rows = (page: object) => ({ sections: [{ id: "rows", each: [{ row: "red" }, { row: "blue" }], pages: [page] }] });
const drawn = (...texts: string[]) => ({
  draws: [{ id: "lot", values: texts.map((text, place) => ({ id: `v${place}`, text })) }],
});
const ONLY_PICTURES: Record<string, [object[], object?]> = {
  "conditions' texts": [[pageOf([like()], { text: `Look: ${shown("{colour}", "A {colour} one")}` })]],
  "a picture against none": [
    [{ id: "page", groups: [{ leadIn: "Read." }, { leadIn: { a: shown("red"), b: " " }, items: [like()] }] }],
  ],
  "conditions' questions": [[pageOf([like(`Nice? ${shown("{colour}")}`), like("Sure?", "sure")])]],
  "conditions' options": [[pageOf([pick(`Buy ${shown("{colour}")}`, "Leave")])]],
  "drawn files": [[pageOf([like()], { text: "![A colour]({lot})" })], drawn("red.png", "blue.png")],
  "later values of a draw": [
    [pageOf([like()], { text: "Look: {lot}" })],
    drawn("Nothing", shown("red"), shown("blue")),
  ],
  "rows of a section": [
    [],
    rows({ ...pageOf([like("Nice?", "like_{row}")], { text: shown("{row}") }), id: "page_{row}" }),
  ],
  "rows of a matrix": [[pageOf([like(shown("red"), "one"), like(shown("blue"), "two")])]],
  "numbered questions": [[pageOf([like(`Face 1 ${shown("red")}`, "one"), like(`Face 2 ${shown("blue")}`, "two")])]],
  options: [[pageOf([pick(shown("red"), shown("blue"))])]],
  "lettered options": [[pageOf([pick(`Logo A ${shown("red")}`, `Logo B ${shown("blue")}`)])]],
  "scale labels": [[pageOf([like()])], { scales: { mood: { min: 1, max: 2, labels: [shown("red"), shown("blue")] } } }],
};

test.each(Object.keys(ONLY_PICTURES))("where only pictures tell %s apart, a run needs them", async (name) => {
  const study = await picturedStudy(...ONLY_PICTURES[name]);
  expect(() => plan(study, undefined, false)).toThrow("Send the pictures too");
  for (const asking of WAYS) expect(() => plan(study, asking, false)).toThrow(/Models (could not|would get)/);
  for (const asking of [undefined, "conversation", "questionnaire"] as const)
    expect(plan(study, asking, true)).toHaveLength(1);
});

test("a picture in an earlier question reaches later ones through a conversation", async () => {
  const study = await picturedStudy(...ONLY_PICTURES["conditions' questions"]);
  expect(plan(study, undefined, true)[0].asking).toBe("conversation");
});
