import { expect, test } from "vitest";
import { presentationOf } from "../../../src/humans/presentation.js";
import { fieldingWarnings } from "../../../src/humans/readiness.js";
import { WIDGET_ITEMS } from "../../support/every-widget.js";
import { COLOURS, EVERYWHERE, picturedStudy } from "../../support/pictured-study.js";
import { HOME, startDashboard } from "./dashboard.js";

const [mood, ...others] = WIDGET_ITEMS;
const showIf = { any: [{ item: "age", min: 65 }, { not: { draw: "price", oneOf: ["5"] } }] };
const items = [
  { ...mood, scale: "agreement", text: "Is {price} fair?", showIf },
  ...others,
  { id: "map", text: "Is the map clear?", unsettled: "The map is missing." },
];
const STUDY = {
  markdown: true,
  scores: [],
  draws: [{ id: "price", values: [5, 50] }],
  sections: [{ id: "main", pages: [{ id: "all", groups: [{ leadIn: "It **rains**." }, { items }] }] }],
};

test("the preview shows every kind of item with its rule, and starts with the draws chosen", async () => {
  const { researcher, study, rows } = await startDashboard(STUDY);
  await researcher.open(`${HOME}/preview`);

  expect(researcher.texts(".rule")).toEqual(["Shown only if age is at least 65 or not (price is 5)."]);
  expect(researcher.texts(".prompt")).toHaveLength(6);
  expect(researcher.texts(".answers li")).toEqual(expect.arrayContaining(["Don't know", "A number from 0 to 100"]));
  expect(researcher.text()).toContain("marked unsettled: The map is missing.");
  expect(fieldingWarnings(study)).toEqual(["Item map is marked unsettled: The map is missing."]);

  await researcher.post(`${HOME}/preview`, { condition: "b", draw_price: "50" });
  const [row] = await rows("participants");
  expect(presentationOf(study, row)).toMatchObject({ condition: "b", draws: new Map([["price", "50"]]) });
});

test("the preview shows the pictures inside texts and options", async () => {
  const { researcher } = await startDashboard({}, { study: await picturedStudy(EVERYWHERE) });
  await researcher.open(`${HOME}/preview`);
  const picture = researcher.document.querySelector('.answers img[alt="Gold lamp"]');
  const { type, body } = await researcher.download(new URL(picture.getAttribute("src"), researcher.url).href);
  expect([type, body]).toEqual(["image/png", COLOURS["gold.png"]]);
});
