// What the order of calls saves on a real llama.cpp server, which reuses the start that a prompt shares with the last.
import { existsSync } from "node:fs";
import { seededRandom, shuffled } from "../dist/base/random.js";
import { callsOf } from "../dist/models/asking/cell-calls.js";
import { planSetups } from "../dist/models/plan.js";
import { modelSpec } from "../dist/models/providers/model-spec.js";
import { loadStudy } from "../dist/study/load.js";
import { chatModel, startLlamaServer } from "../test/real-models/model-servers.mjs";
import { report, scaled, seconds } from "./measure.mjs";

/** Enough for the rating. Longer replies add the same time to both orders. */
const OUTPUT_TOKENS = 4;

async function ask(lane, { system, user }) {
  const messages = [
    { role: "system", content: system },
    { role: "user", content: user },
  ];
  const body = JSON.stringify({ messages, temperature: 0, max_tokens: OUTPUT_TOKENS });
  lane.time += await seconds(async () => {
    const response = await fetch(`${lane.server.url}/chat/completions`, { method: "POST", body });
    lane.tokens += (await response.json()).timings.prompt_n;
  });
}

if (existsSync(chatModel.file)) {
  const study = await loadStudy("pma");
  const [setup] = planSetups(study, { models: [modelSpec(`compatible:${chatModel.name}`)] });
  const prompts = [...callsOf(study, setup)].slice(0, scaled(328)).map(({ prompt }) => prompt);
  const lanes = [];
  for (const order of [prompts, shuffled(prompts, seededRandom(1))])
    lanes.push({ order, server: await startLlamaServer(), time: 0, tokens: 0 });
  // The two servers take turns, so that a slow spell of the machine hits both alike.
  for (const index of prompts.keys()) for (const lane of lanes) await ask(lane, lane.order[index]);
  for (const { server } of lanes) await server.stop();
  const [planned, random] = lanes;
  const detail = `${planned.tokens} against ${random.tokens} prompt tokens computed, in ${prompts.length} calls`;
  report("speed in planned order over shuffled", random.time / planned.time, { detail });
} else {
  console.log("Skipped: this needs the model that `npm run test:models` sets up, and llama-server on the path.");
}
