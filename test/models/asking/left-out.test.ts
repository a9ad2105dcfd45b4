import { expect, test } from "vitest";
import { planSetups } from "../../../src/models/plan.js";
import { modelSpec } from "../../../src/models/providers/model-spec.js";
import { page, rating, studyOf } from "../../instrument/instruments.js";
import { startMock } from "../providers/mock-servers.js";
import { startLab } from "../running.js";

const models = [modelSpec("simulated:a")];
const conditions = ["10", "90"].map((anchor) => ({ id: `at_${anchor}`, vars: { anchor } }));
const draws = [{ id: "anchor", values: [10, 90] }];
const anchors = [page("anchor", [rating("more", { text: "More than {anchor}?" })]), page("guess", [rating("guess")])];

test("named by item, what follows a question that differs by a draw counts as not asked", async () => {
  const lab = await startLab(await studyOf(anchors, { draws }));
  const mock = await startMock("openai", "Rating: 4");

  await lab.run(mock.spec(), { asking: "item", repeats: 3 });

  expect(planSetups(lab.study, { models, asking: "item" })[0].caveats).toEqual([
    expect.objectContaining({ blocking: false, sentence: expect.stringMatching(/same prompt.*1 item: guess\./) }),
  ]);
  const { respondents } = (await lab.dataset()).setups[0];
  expect(respondents).toHaveLength(3 * lab.study.conditions.length);
  expect(mock.requests.map(({ user }) => /More than/.test(user))).toEqual(respondents.map(() => true));
  for (const { answers, missing } of respondents) {
    expect([...answers]).toEqual([["more", 4]]);
    expect([...missing]).toEqual([["guess", "not_shown"]]);
  }
  expect(await lab.calls()).toEqual({ rated: respondents.length });
});

test("a respondent for whom that leaves nothing has no call pending", async () => {
  const pages = [page("hint", [rating("more", { showIf: { draw: "anchor", oneOf: [90] } })]), anchors[1]];
  const lab = await startLab(await studyOf(pages, { draws }));
  const mock = await startMock("openai", "Rating: 4");

  await lab.run(mock.spec(), { asking: "item", repeats: 12 });

  expect(mock.requests.length).toBeLessThan(12);
  expect(await lab.calls()).toEqual({ rated: mock.requests.length });
});

test("named by item, a template that drops the manipulation is still refused", async () => {
  const study = await studyOf([page("story", [rating("guess")], { text: "It was {anchor}." })], {
    conditions,
    models: { prompt: { template: "{statement}\n{options}" } },
  });
  expect(() => planSetups(study, { models, asking: "item" })).toThrow(/same prompt for item guess/);
});

test("nothing is left out unless the researcher names the way", async () => {
  // The usual variant drops the story, so no conversation serves it and the default stays by item.
  const variants = [{ id: "short", template: "{statement}\n{options}" }, { id: "whole" }];
  const study = await studyOf([page("story", [], { text: "It cost {price}." }), ...anchors], {
    draws: [...draws, { id: "price", values: [1, 2] }],
    models: { variants },
  });
  const choices = { models, variants: ["whole"] };
  expect(() => planSetups(study, choices)).toThrow(/item guess whatever is drawn.*asking conversation/);
  expect(planSetups(study, { ...choices, asking: "item" })[0].caveats[0].sentence).toContain("1 item: guess");
});
