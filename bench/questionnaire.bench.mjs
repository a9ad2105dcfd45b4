// The input tokens that pma needs when each condition is one request, against one request for each item.
import { planSetups } from "../dist/models/plan.js";
import { modelSpec } from "../dist/models/providers/model-spec.js";
import { estimateStudy } from "../dist/models/run-study.js";
import { loadStudy } from "../dist/study/load.js";
import { report } from "./measure.mjs";

const study = await loadStudy("pma");

async function inputTokens(asking) {
  const [estimate] = await estimateStudy(
    null,
    study,
    planSetups(study, { models: [modelSpec("simulated:a")], asking }),
  );
  return estimate.inputTokens;
}

const [together, apart] = [await inputTokens("questionnaire"), await inputTokens("item")];
report("input tokens by questionnaire over by item", together / apart, {
  atMost: 0.2,
  detail: `${together} against ${apart}, estimated at four bytes a token`,
});
