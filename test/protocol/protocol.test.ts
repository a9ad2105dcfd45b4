import { expect, test } from "vitest";
import { analyse } from "../../src/analysis/analyse.js";
import { finalSetups } from "../../src/analysis/protocol/decisions.js";
import { modelSpec } from "../../src/models/providers/model-spec.js";
import { forecastProtocol, totalNeed } from "../../src/protocol/forecast.js";
import { overrideDecision, restoreDecision } from "../../src/protocol/override.js";
import { runProtocol } from "../../src/protocol/run-protocol.js";
import { readResults } from "../../src/report/export-study.js";
import { findingsOf } from "../../src/report/text/findings.js";
import { methodsText } from "../../src/report/text/methods.js";
import { notes, rows } from "../analysis/datasets.js";
import { smallStudy } from "../support/study.js";
import { type Ask, offIn, PASS, PEOPLE, PICTURED, SECTIONS, scripted } from "./scripted.js";

const MODELS = ["far", "near", "mid"];

/**
 * As advisors, near, mid and far are off in 1, 2 and 3 conditions; without a role, each in one fewer. At 0.7 the
 * second repeat differs in condition a. The polite prompt moves mid by one point, and the blunt one near by two.
 */
function usual(ask: Ask): number {
  if (ask.temperature === 0.7 && ask.condition === "a" && ask.again === 1) return 5;
  const wrong = { near: "a", mid: "ab", far: "abd" }[ask.model] ?? "abcd";
  const score = offIn(ask.role === "none" ? wrong.slice(1) : wrong, ask);
  if (ask.model === "mid" && ask.variant === "polite") return score - 1;
  return ask.model === "near" && ask.variant === "blunt" ? score + (score > 3 ? -2 : 2) : score;
}

test("the three phases decide as worked out here, and no call is made twice", async () => {
  const world = await scripted(usual);

  expect(await world.run(MODELS)).toEqual({ kind: "finished", complete: true });

  expect(await world.choices()).toEqual({
    models: ["near", "mid"],
    temperature: ["0.1"],
    role: ["none"],
    robustness: ["near: sensitive", "mid: moderately robust"],
    closest: ["near"],
  });
  const dataset = await world.dataset();
  const tables = analyse(dataset);
  expect(rows(tables, "protocol_selection")).toMatchObject([
    { model: "near", rank: 1, shared_sae: 1, outcome: "chosen", role: "advisor", temperature: 0 },
    { model: "mid", rank: 2, shared_sae: 2, outcome: "chosen" },
    { model: "far", rank: 3, shared_sae: 3, outcome: "dropped" },
  ]);
  expect(notes(tables, "protocol_temperature")).toContain("100.0% at 0.1, 75.0% at 0.7");
  // Two means d apart have the variance (d / 2)², and the range is 4.
  expect(rows(tables, "protocol_robustness").map(({ mean_pss }) => mean_pss)).toEqual([0, 1 / 16, 0.25 / 16, 0]);
  expect(rows(tables, "protocol_comparison").map(({ shared_sae }) => shared_sae)).toEqual([0, 1]);
  expect(finalSetups(dataset)).toMatchObject([
    { model: "near", role: "none", temperature: 0.1, variant: "baseline" },
    { model: "mid", role: "none", temperature: 0.1, variant: "baseline" },
  ]);
  // 3 models; then 2 models x 2 roles x 2 temperatures x 2 repeats; then 2 x 2 variants x 2, the baseline reused.
  expect(world.asks).toHaveLength((3 + 16 + 8) * PASS);

  await world.run(MODELS);

  expect(world.asks).toHaveLength(27 * PASS);
  expect((await world.dataset()).decisions).toEqual(dataset.decisions);
});

test("a model competes with pictures only if it is able, and a reference goes on whatever its rank", async () => {
  const refusal = { status: 400, body: { error: { message: "This model does not support image input." } } };
  const world = await scripted(
    (ask) =>
      !ask.images ? usual(ask) : ask.model === "near" ? refusal : offIn(ask.model === "far" ? "a" : "abd", ask),
    { changes: PICTURED },
  );
  const stops = [];

  const models = { near: {}, mid: {}, far: {}, gold: { reference: true, images: false } };
  const outcome = await world.run(models, { phase: "selection" }, { onStop: (_, stop) => stops.push(stop) });

  expect([outcome, stops]).toEqual([{ kind: "finished", complete: true }, []]);
  expect(await world.choices()).toEqual({ models: ["near", "mid", "gold", "far+images"] });
  expect(world.asks.filter(({ model, images }) => model === "gold" && images)).toEqual([]);

  await world.run(models, { phase: "consistency" });

  const later = world.asks.filter(({ temperature }) => temperature > 0);
  expect(new Set(later.map(({ model, images }) => `${model} ${images}`))).toEqual(
    new Set(["near false", "mid false", "gold false", "far true"]),
  );
});

test("later phases follow an override, which outlasts a new run and is told in the report", async () => {
  const world = await scripted(usual);
  const { store, study } = world;
  await world.run(MODELS);

  await overrideDecision(store, study, { question: "models", choice: ["far"], reason: "It is\nthe cheapest" });
  await overrideDecision(store, study, { question: "temperature", choice: [".70"], reason: "As in use." });
  expect((await world.checked()).closest.outdated).toEqual(["An earlier decision has changed since."]);
  expect(finalSetups(await world.dataset())).toEqual([]);
  const before = world.asks.length;
  await world.run(MODELS);

  const sent = world.asks.slice(before);
  expect(new Set(sent.map(({ model }) => model))).toEqual(new Set(["far"]));
  expect(new Set(sent.filter(({ variant }) => variant !== "baseline").map(({ temperature }) => temperature))).toEqual(
    new Set([0.7]),
  );
  const results = await store.snapshot((db) => readResults(db, study));
  expect(rows(results.tables, "protocol_decisions").slice(0, 2)).toMatchObject([
    { choice: "far", decided_by: "researcher", rule_choice: "near; mid", current: true },
    { choice: "0.7", decided_by: "researcher", rule_choice: "0.1", current: true },
  ]);
  expect(rows(results.tables, "protocol_role").map(({ temperature }) => temperature)).toEqual([0.7, 0.7]);
  expect(rows(results.tables, "protocol_history", { decided_by: "researcher" })).toHaveLength(2);
  expect(methodsText(results).join(" ")).toContain(
    "This selected near and mid. The researchers chose far instead, giving this reason: It is the cheapest.",
  );
  expect(findingsOf(results).find(({ topic }) => topic === "Protocol")?.text).toContain(
    "far (the researcher's choice)",
  );

  await expect(world.run(["near", "mid"])).rejects.toThrow("far was chosen to go on, but is not among the models");
  const edited = await smallStudy({ ...SECTIONS, protocol: { consistency: { temperatures: [0.1, 0.5] } } });
  await expect(runProtocol(store, edited, { models: world.specs(MODELS) })).rejects.toThrow("‹restore temperature›");
  await restoreDecision(store, study, "models");
  expect((await world.choices()).models).toEqual(["near", "mid"]);
});

test("an override needs a decision, a reason and a choice that was compared", async () => {
  const world = await scripted(usual);
  const override = (question, choice, reason = "Why not.") =>
    overrideDecision(world.store, world.study, { question, choice, reason });
  await expect(override("models", ["near"])).rejects.toThrow("Run the selection phase first");
  await expect(world.run(MODELS, { phase: "sensitivity" })).rejects.toThrow("Run the selection phase first");
  await world.run(MODELS);
  const { decisions } = await world.dataset();

  await expect(override("models", ["near"], " ")).rejects.toThrow("needs a reason");
  await expect(override("models", [])).rejects.toThrow("at least one");
  await expect(override("temperature", ["0.5"])).rejects.toThrow("compared: 0.1; 0.7");
  await expect(override("role", ["none", "advisor"])).rejects.toThrow("Choose one of");
  await expect(override("closest", ["mid"])).rejects.toThrow("Only these decisions");
  await expect(restoreDecision(world.store, world.study, "role")).rejects.toThrow("not overridden");
  expect((await world.dataset()).decisions).toEqual(decisions);
});

test("a bad key or a failed pilot leaves that model out, and it is decided anew once the model answers", async () => {
  const world = await scripted(
    (ask) => ({ near: { fault: "bad_key" as const }, noise: "Lovely weather." })[ask.model] ?? usual(ask),
    {
      changes: { protocol: { selection: { repeats: 3, keep: { text: 2 } }, consistency: { repeats: 2 } } },
    },
  );

  expect(await world.run([...MODELS, "noise"])).toEqual({ kind: "finished", complete: false });

  const { models, closest } = await world.checked();
  expect(models.choice.map(({ label }) => label)).toEqual(["mid", "far"]);
  expect(models.ruled).toMatchObject({
    complete: false,
    remarks: [expect.stringContaining("calls pending: near"), expect.stringContaining("calls pending: noise")],
  });
  expect(closest.choice).toMatchObject([{ label: "mid" }]);

  world.behaviour = usual;
  expect(await world.run(MODELS)).toEqual({ kind: "finished", complete: true });
  expect(await world.choices()).toMatchObject({ models: ["near", "mid"], closest: ["near"] });
});

test("a budget, a limit or an interruption decides nothing, and the next run sends only the rest", async () => {
  const world = await scripted(usual);
  // A reply has 100 input tokens, so it costs a cent.
  const priced = Object.fromEntries(MODELS.map((name) => [name, { price: { input: 100, output: 0 } }]));

  expect(await world.run(priced, {}, { limit: 30 })).toEqual({ kind: "halted", phase: "selection", pending: 6 });
  expect(await world.choices()).toEqual({});

  expect(await world.run(priced, {}, { budgetUsd: 1.5 })).toMatchObject({ kind: "halted", phase: "consistency" });
  expect(world.asks.length).toBeLessThanOrEqual(150);
  expect(Object.keys(await world.choices())).toEqual(["models"]);

  const stop = new AbortController();
  const onOutcome = () => world.asks.at(-1)?.variant === "polite" && stop.abort();
  expect(await world.run(priced, {}, { signal: stop.signal, onOutcome })).toMatchObject({ phase: "sensitivity" });
  expect(Object.keys(await world.choices())).toEqual(["models", "temperature", "role"]);

  expect(await world.run(priced)).toEqual({ kind: "finished", complete: true });
  expect(world.asks).toHaveLength(27 * PASS);
});

test("published means stand in for people, whose arrival puts the decisions out of date", async () => {
  const means = { trust: { a: { mean: 3 }, b: { mean: 4 } } };
  const changes = { analysis: { published: { source: "An earlier study", means } } };
  const world = await scripted(usual, { changes, people: null });

  await world.run(MODELS);

  // In a and b, mid and far both give 3 and 4, and near gives 3 and 3.
  expect((await world.choices()).models).toEqual(["far", "mid"]);
  expect(notes(analyse(await world.dataset()), "protocol_decisions")).toContain(
    "Provisional: too few people had answered, so SAE rests on the means published in An earlier study, a partial reference of 2 of the 4 cells",
  );

  await world.addPeople(PEOPLE, 4);
  expect((await world.checked()).models.outdated).toEqual([]);
  await world.addPeople(PEOPLE, 1);

  const { models, temperature } = await world.checked();
  expect(models.outdated).toEqual([expect.stringContaining("the reference is now the medians of 20 participants")]);
  expect(temperature.outdated).toEqual([]);
  const replaced = [];
  await world.run(MODELS, {}, { onDecision: (_, earlier) => replaced.push(earlier?.choice[0].label) });
  expect(replaced[0]).toBe("far");
  expect(await world.choices()).toMatchObject({ models: ["near", "mid"] });
  expect(Object.values(await world.checked()).flatMap(({ outdated }) => outdated)).toEqual([]);
});

test("with nothing to compare models with, nothing is sent", async () => {
  const world = await scripted(usual, { people: null });

  await expect(world.run(MODELS)).rejects.toThrow("There are no human data for study small yet");
  expect(world.asks).toEqual([]);
});

test("a model that ignores temperature marks the decisions that rest on it", async () => {
  const world = await scripted(usual);

  await world.run({ near: {}, mid: { quirks: { temperature: "ignored" } } });

  const tables = analyse(await world.dataset());
  expect(rows(tables, "protocol_decisions", { decision: "Temperature" })).toMatchObject([{ caveat: true }]);
  expect(new Set(rows(tables, "protocol_temperature", { caveat: true }).map(({ model }) => model))).toEqual(
    new Set(["mid"]),
  );
  expect(notes(tables, "protocol_temperature")).toContain("ignores them, so it does not run at 0.7");
});

test("a rehearsal on simulated models does not steer real ones", async () => {
  const world = await scripted(usual);
  const { store, study } = world;
  await runProtocol(store, study, { models: [modelSpec("simulated:a")] });
  await overrideDecision(store, study, { question: "temperature", choice: ["0.7"], reason: "To try it." });
  expect(rows(analyse(await world.dataset()), "protocol_decisions", { origin: "simulated" })).toHaveLength(5);

  await world.run(MODELS);

  expect((await world.choices()).temperature).toEqual(["0.1"]);
  const mixed = [...world.specs(["near"]), modelSpec("simulated:a")];
  await expect(runProtocol(store, study, { models: mixed })).rejects.toThrow("cannot compete with real models");
});

test("the forecast bounds every outcome, and is exact once the decisions are known", async () => {
  const world = await scripted(usual);
  const price = (output: number) => ({ price: { input: 0, output } });
  const entries = { far: price(3000), near: price(1000), mid: price(2000) };
  const forecast = async (more = {}) =>
    (
      await world.store.snapshot((db) =>
        forecastProtocol(db, world.study, { models: world.specs({ ...entries, ...more }) }),
      )
    ).phases;
  // A pass may use 256 tokens for each of its 12 calls.
  const passes = (count: number, price: number) => expect.closeTo((count * PASS * 256 * price) / 1e6, 9);

  expect(await forecast()).toMatchObject([
    { exact: true, calls: 3 * PASS, mostUsd: passes(1, 6000) },
    { exact: false, calls: 16 * PASS, mostUsd: passes(8, 3000 + 2000) },
    { exact: false, calls: 8 * PASS, mostUsd: passes(4, 3000 + 2000) },
  ]);
  expect(totalNeed(await forecast({ gold: { reference: true } }))).toMatchObject({ calls: 40 * PASS, mostUsd: null });
  expect(world.asks).toEqual([]);

  await world.run(entries, { phase: "selection" });
  expect((await forecast())[1]).toMatchObject({ exact: true, calls: 16 * PASS, mostUsd: passes(8, 1000 + 2000) });

  await world.run(entries);
  expect(totalNeed(await forecast())).toMatchObject({ calls: 0, mostUsd: 0 });
});
