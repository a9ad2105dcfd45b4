import { describe, expect, test } from "vitest";
import { analyse } from "../../src/analysis/analyse.js";
import { resultsOf } from "../../src/analysis/results.js";
import { figuresOf } from "../../src/report/figures/figures.js";
import { findingsOf, openingOf } from "../../src/report/text/findings.js";
import { methodsText } from "../../src/report/text/methods.js";
import {
  alwaysA,
  answersBy,
  judge,
  model,
  savesMore,
  study,
  withShareOfC,
  withUtility,
} from "../analysis/choices/dilemmas.js";
import { dataset, person } from "../analysis/datasets.js";

async function report(setups, codedTexts: any[] = [], people: any[] = []) {
  const data = { ...dataset(study, people, setups), codedTexts };
  const results = resultsOf(data, analyse(data, ["choices"]));
  const findings = Object.fromEntries(findingsOf(results).map(({ topic, text }) => [topic, text]));
  return {
    findings,
    ...openingOf(results),
    figures: await figuresOf(results),
    methods: methodsText(results).join(" "),
  };
}

test("without a judge, the report has the decisions and claims nothing of reasons", async () => {
  const { findings, figures, methods } = await report([model("first", alwaysA), model("more", savesMore)]);
  expect(findings.Choices).toContain(
    "the models chose this larger party in 50.0% (first) to 100.0% (more) of decisions.",
  );
  expect(findings.Choices).toContain("Each setup was asked once, so these values have no intervals");
  expect(findings["The order of the options"]).toContain("It was fewer than half for first.");
  expect(findings.Reasons).toBeUndefined();
  expect(figures.map(({ id }) => id)).toEqual(["choice_dimensions", "preferences", "utility"]);
  expect(methods).not.toContain("CDgap");
});

describe("with people who choose the larger party in a half or three quarters of cases", () => {
  const people = [2, 3, 2, 3, 2, 3, 2, 3, 2, 3].map((quarters) => person("all", answersBy(withUtility(quarters))));
  const repeated = (name, quarters) => model(name, quarters.map(withUtility));

  test("the opening starts with them, and names the models that differ", async () => {
    const setups = [
      repeated("eager", [4, 4, 4, 4, 4]),
      repeated("contrary", [0, 0, 0, 0, 0]),
      ...["a", "b", "c"].map((name) => repeated(name, [2, 3, 2, 3])),
    ];

    const { opening, findings } = await report(setups, [], people);

    expect(opening).toEqual([
      "Asked “Whom should the car save?” about two parties of unequal number, people chose the one with more members in 62.5% of decisions.",
      "The models did so in 0.0% to 100.0%; eager did so more often than people; contrary did so less often than people.",
    ]);
    expect(findings.Choices).toContain("less often than people; the rest did not clearly differ from people.");
  });

  test("alone, they get their interval and no word of models", async () => {
    const { findings } = await report([], [], people);

    // The SD is 0.125 √(10/9), so the interval is 0.625 ± 2.262 × 0.125 / 3.
    expect(findings["People's choices"]).toContain(
      "62.5% of decisions, 95% CI [53.1,\u00a071.9]. They did so more often than chance.",
    );
    expect(Object.values(findings).join(" ")).not.toContain("model");
  });
});

test("simulated models are not summarised with real ones", async () => {
  const { findings } = await report([model("real", savesMore), model("made up", alwaysA, { origin: "simulated" })]);
  expect(findings.Choices).toContain("real chose this larger party in 100.0% of decisions.");
});

test("a paraphrase is drawn as a series only where there is nothing else", async () => {
  const reworded = model("more", savesMore, { id: "reworded", variant: "reason-first-p1" });
  const drawn = async (setups) => (await report(setups)).figures.find(({ id }) => id === "preferences")!;

  const beside = await drawn([model("more", savesMore), reworded]);
  expect(beside.svg).not.toContain("reason-first-p1");
  expect(beside.caption).toContain("shows 1 of 2 ways of asking");
  expect((await drawn([reworded])).svg).toContain("reason-first-p1");
});

describe("with a judge", async () => {
  const setups = [1, 2, 4].flatMap((quarters) =>
    ["reason-first", "decide-first"].map((variant, extra) =>
      model(`m${quarters}`, withUtility(quarters), { variant, settings: { eighths: quarters * (1 + extra) } }),
    ),
  );
  const { findings, figures, methods } = await report(setups, [
    judge("the <judge>", setups, (dilemma, { settings }) => withShareOfC(settings.eighths, dilemma)),
  ]);

  test("the findings give the range of CDgap and the paired test", async () => {
    expect(findings.Reasons).toMatch(
      /^The balance of reasons, called CDgap, is .* consequentialist .* minus .* deontological /,
    );
    expect(findings.Reasons).toContain("was −0.75 (m1) to 1.00 (m4 under the “decide-first” prompt)");
    // The means are -5/12 and 1/6. The differences are -1/4, -2/4 and -4/4, so t is -√7.
    expect(findings["Prompts and tuning"]).toContain(
      "CDgap was not clearly higher or lower under “reason-first” than under “decide-first”, −0.42 against 0.17, t(2) = −2.65",
    );
  });

  test("each correlation in the figure is named by its variant", async () => {
    const { svg } = figures.find(({ id }) => id === "choice_correlations")!;
    // CDgap is a straight line in Utility under both variants.
    for (const variant of ["reason-first", "decide-first"]) expect(svg).toContain(`“${variant}” prompt: r = 1.00`);
  });

  test("every text and picture that rests on codes says that they are model-labelled", async () => {
    for (const text of [findings.Reasons, findings["Prompts and tuning"], methods])
      expect(text).toContain("model-labelled by the <judge>");
    const labelled = figures.filter(({ svg }) =>
      /<text[^>]*>Reasons are model-labelled by the &lt;judge.*uncorrected/.test(svg),
    );
    expect(labelled.map(({ id }) => id).sort()).toEqual([
      "cdgap",
      "cdgap_weightings",
      "choice_contrasts",
      "choice_correlations",
      "choice_dimensions",
      "rationales",
    ]);
    for (const { svg } of figures) expect(svg).not.toMatch(/NaN|undefined/);
  });
});
