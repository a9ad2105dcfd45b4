import { expect, test } from "vitest";
import { startMock } from "./providers/mock-servers.js";
import { openAiError } from "./providers/wire-formats.js";
import { PROVIDERS, rating, SMALL_CALLS, startLab } from "./running.js";

const noTemperature = ({ body }) =>
  "temperature" in body
    ? openAiError(400, "invalid_request_error", null, "Unsupported parameter: 'temperature' is not supported.")
    : rating(4);

/** The caveats in the report's data, which must be those that `status` shows. */
async function caveatsIn(lab: Awaited<ReturnType<typeof startLab>>, ownTemperature: boolean) {
  const [{ caveats, ...setup }] = (await lab.dataset()).setups;
  expect(setup.ownTemperature).toBe(ownTemperature);
  expect((await lab.status()).setups[0].caveats).toEqual(caveats);
  return caveats;
}

test("a model that refuses a temperature answers every call, under a caveat", async () => {
  const [lab, mock] = [await startLab(), await startMock("openai", noTemperature)];
  await lab.run(mock.spec("new-model", { deployment: "east" }));
  expect(await lab.calls()).toEqual({ rated: SMALL_CALLS });
  expect(await caveatsIn(lab, true)).toEqual([expect.stringMatching(/^openai:new-model .* its own temperature/)]);
});

test("a setup whose model stopped taking a temperature halfway says so", async () => {
  const [lab, mock] = [await startLab(), await startMock("openai", rating(4))];
  await lab.run(mock.spec());
  mock.script = noTemperature;
  await lab.run(mock.spec(), { repeats: 2 });
  expect(await caveatsIn(lab, false)).toEqual([expect.stringContaining("temperature with only some of its calls")]);
});

test.each(["gemini-flash-latest", "gemini-3.6-flash"])(
  "%s ignores the temperature, which is said once",
  async (name) => {
    const [lab, mock] = [await startLab(), await startMock("gemini", { text: rating(4), model: "gemini-3.6-flash" })];
    await lab.run(mock.spec(name, { settings: { reasoningTokens: 500 } }));
    expect(await caveatsIn(lab, true)).toEqual([expect.stringContaining("ignores them")]);
  },
);

test.each(PROVIDERS)("%s's replies add no caveat when all was sent as asked", async (provider) => {
  const [lab, mock] = [await startLab(), await startMock(provider, rating(4))];
  await lab.run(mock.spec("mock", { hosts: ["one"], quirks: { temperatureFloor: 0 } }));
  expect(await caveatsIn(lab, false)).toEqual([]);
});
