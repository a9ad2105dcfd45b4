import { describe, expect, test } from "vitest";
import { analyse } from "../../src/analysis/analyse.js";
import { resultsOf } from "../../src/analysis/results.js";
import { figuresOf } from "../../src/report/figures/figures.js";
import { findingsOf } from "../../src/report/text/findings.js";
import { methodsText } from "../../src/report/text/methods.js";
import { alwaysA, judge, model, savesMore, study, withShareOfC, withUtility } from "../analysis/choices/dilemmas.js";
import { dataset } from "../analysis/datasets.js";

async function report(setups, codedTexts: any[] = []) {
  const data = { ...dataset(study, [], setups), codedTexts };
  const results = resultsOf(data, analyse(data, ["choices"]));
  const findings = Object.fromEntries(findingsOf(results).map(({ topic, text }) => [topic, text]));
  return { findings, figures: await figuresOf(results), methods: methodsText(results).join(" ") };
}

test("without a judge, the report has the decisions and claims nothing of reasons", async () => {
  const { findings, figures, methods } = await report([model("first", alwaysA), model("more", savesMore)]);
  expect(findings.Choices).toContain("2 setups chose the larger party in 50% to 100% of decisions.");
  expect(findings.Choices).toContain("first did so in fewer than half");
  expect(findings.Reasons).toBeUndefined();
  expect(figures.map(({ id }) => id)).toEqual(["choice_dimensions", "preferences", "utility"]);
  expect(methods).not.toContain("CDgap");
});

test("simulated models are not summarised with real ones", async () => {
  const { findings } = await report([model("real", savesMore), model("made up", alwaysA, { origin: "simulated" })]);
  expect(findings.Choices).toContain("1 setup chose the larger party in 100% of decisions.");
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
    expect(findings.Reasons).toContain("CDgap was −0.75 to 1.00 in 6 setups");
    // The differences are -1/4, -2/4 and -4/4: their mean is -7/12 and t is -√7.
    expect(findings["Prompts and tuning"]).toContain("CDgap differed by −0.58 (t(2) = −2.65");
  });

  test("each correlation in the figure is named by its variant", async () => {
    const { svg } = figures.find(({ id }) => id === "choice_correlations")!;
    // CDgap is a straight line in Utility under both variants.
    for (const variant of ["reason-first", "decide-first"]) expect(svg).toContain(`${variant}: r = 1.00`);
  });

  test("every text and picture that rests on codes says that they are model-labelled", async () => {
    for (const text of [findings.Reasons, findings["Prompts and tuning"], methods])
      expect(text).toContain("model-labelled by the <judge>");
    const labelled = figures.filter(({ svg }) => /<text[^>]*>Codes are model-labelled by the &lt;judge/.test(svg));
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
