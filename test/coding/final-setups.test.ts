import { expect, test } from "vitest";
import { planJudges } from "../../src/coding/judge/judge-plan.js";
import { drawSubsample } from "../../src/coding/subsample.js";
import { loadWriters } from "../../src/dataset/writers.js";
import { modelSpec } from "../../src/models/providers/model-spec.js";
import { chooseCodebook } from "../../src/study/codebook.js";
import { offIn, scripted } from "../protocol/scripted.js";
import { REASONS } from "./codebooks.js";

test("after a protocol, the draw and a judge of the final comparison take its models in the role it chose", async () => {
  const changes = { coding: { codebooks: [REASONS], subsample: { models: 2 } } };
  // Without a role each model is off in one condition fewer, so the protocol keeps near and mid, with no role.
  const wrong: Record<string, string> = { near: "a", mid: "ab", far: "abd" };
  const world = await scripted((ask) => offIn(wrong[ask.model].slice(ask.role === "none" ? 1 : 0), ask), { changes });
  const { store, study } = world;
  const finalJudge = async (of?: string[]) =>
    planJudges(store.reader, study, await loadWriters(store, study), {
      models: [modelSpec("simulated:j")],
      final: true,
      of,
    });
  await expect(finalJudge()).rejects.toThrow(/has not reached a final comparison/);
  await world.run(["far", "near", "mid"]);

  const { added } = await drawSubsample(
    store,
    { study, codebook: chooseCodebook(study) },
    await loadWriters(store, study),
  );
  // The dashboard's form ticks every model, those that the protocol dropped too.
  const [judge] = await finalJudge(["far", "near", "mid"]);
  const [unnamed] = await finalJudge();
  await expect(finalJudge(["far"])).rejects.toThrow(/None of the chosen explanations/);

  for (const writers of [
    added.map(({ writer }) => writer),
    ...[judge, unnamed].map(({ writers }) => writers.filter(({ setup }) => setup)),
  ]) {
    const named = writers.map(({ name, setup }) => `${name} ${setup?.role} ${setup?.variant} ${setup?.temperature}`);
    expect(named.sort()).toEqual(["mid none baseline 0.1", "near none baseline 0.1"]);
  }
});
