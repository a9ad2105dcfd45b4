import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { addJob } from "../../../src/store/dashboard/jobs.js";
import { MOCK_KEY, type Script, startMock } from "../../models/providers/mock-servers.js";
import { eventually } from "../../support/eventually.js";
import { scratchFolder } from "../../support/scratch.js";
import { serve } from "../../support/served.js";
import { scratchDatabase, scratchStore } from "../../support/store.js";
import { storedFixture } from "../../support/stored-fixtures.js";
import { smallStudy, studyFolder } from "../../support/study.js";
import { startSurvey } from "../../support/survey.js";
import { CODING, HOME, PASSWORD, Researcher, simulatedRun, startDashboard } from "./dashboard.js";

const RUNS = `${HOME}/runs`;
const REPLY = "Rating: 4\nExplanation: It knows the town.";
const HOSTED = { provider: "openai", name: "gpt-test", input: 0, output: 0, role: "none", variant: "baseline" };

async function startHosted(script: Script, changes = {}) {
  const mock = await startMock("openai", script);
  return {
    mock,
    ...(await startDashboard(changes, { environment: { OPENAI_BASE_URL: mock.url, OPENAI_API_KEY: MOCK_KEY } })),
  };
}

/** The name of the field on the open form that has this label. */
function fieldLabelled({ document }: Researcher, label: string): string {
  const labels = [...document.querySelectorAll("label")];
  return labels.find(({ textContent }) => textContent.trim().startsWith(label)).querySelector("input").name;
}

test("a rate limit is shown while it lasts, and the field that its advice names ends it", {
  tags: "slow",
}, async () => {
  const body = { error: { message: `Slow down, ${MOCK_KEY}` } };
  const { researcher, rows } = await startHosted({ status: 429, body, headers: { "retry-after": "200" } });
  await researcher.start(RUNS, HOSTED);

  await eventually(async () => expect((await researcher.open()).text("#state .tag")).toBe("Waiting"));
  const wait = researcher.text(".wait");
  expect(wait).toMatch(/^openai:gpt-test .* rate limit .*Slow down/);
  expect(JSON.stringify(await rows("jobs"))).not.toContain(MOCK_KEY);
  expect(await (await researcher.post(`${RUNS}/1/stop`)).ending()).toBe("Stopped");
  expect(researcher.texts(".wait")).toEqual([]);

  const patience = fieldLabelled(await researcher.follow("a[href*=again]"), /“(.*?)”/.exec(wait)![1]!);
  expect(await (await researcher.start(RUNS, { ...HOSTED, [patience]: 5 })).ending()).toBe("Stopped");
  expect(researcher.text("#output")).toMatch(/asks for a wait of 200 s.*press “Go on”/);
});

test("the advice after unreadable replies names fields of the form, and they take effect", async () => {
  const { researcher, mock } = await startHosted("It depends.");
  const form = { ...HOSTED, repeats: 3, temperatures: 1 };
  expect(await (await researcher.start(RUNS, form)).ending()).toBe("Stopped");
  const advice = researcher.text("#output");
  expect(advice).not.toMatch(/--[a-z]|‹/);

  await researcher.follow("a[href*=again]");
  const names = [...advice.matchAll(/“(.*?)” \(under More options\)/g)].map(([, label]) =>
    fieldLabelled(researcher, label!),
  );
  expect(names).toEqual(["constrained", "noPilot"]);
  expect(mock.requests.at(-1)!.body.response_format).toBeUndefined();
  await researcher.start(RUNS, { ...form, constrained: "yes", noPilot: "yes", deployment: "second try" });

  expect(await researcher.ending()).toBe("Finished");
  expect(researcher.text("#state")).toBe("Finished 36 of 36 calls, 36 without an answer");
  expect(mock.requests.at(-1)!.body.response_format).toBeDefined();
});

test("a key corrected in .env is used by the next job, with no restart", { tags: "slow" }, async () => {
  const mock = await startMock("openai", ({ headers }) =>
    headers.authorization === `Bearer ${MOCK_KEY}` ? REPLY : { status: 401, body: { error: { message: "Wrong key" } } },
  );
  const cwd = scratchFolder({ ".env": "OPENAI_API_KEY=sk-mistyped" });
  const env = { OPENAI_BASE_URL: mock.url, TWINPANEL_ADMIN_PASSWORD: PASSWORD };
  const researcher = await new Researcher(`${(await serve([studyFolder()], { cwd, env })).url}/admin`).signIn();
  expect(await (await researcher.start(RUNS, HOSTED)).ending()).toBe("Stopped");
  expect(researcher.text("#output")).toMatch(/401.*OPENAI_API_KEY/);

  writeFileSync(join(cwd, ".env"), `OPENAI_API_KEY=${MOCK_KEY}`);

  expect(await (await researcher.start(RUNS, HOSTED)).ending()).toBe("Finished");
});

test("Go on offers the budget that was given, and says if that may not be enough", async () => {
  const { researcher } = await startHosted({ text: REPLY, inputTokens: 100_000, outputTokens: 0 });
  // Each call costs $0.10, so two of the twelve fit.
  const form = { ...HOSTED, input: 1 };
  expect(await (await researcher.start(RUNS, { ...form, budget: 0.25 })).ending()).toBe("Stopped");
  expect(researcher.text(".actions")).toBe("Go on");

  const budget = (await researcher.follow("a[href*=again]")).valueOf("budget")!;
  await researcher.post(`${RUNS}/new`, { ...form, input: 1000, budget });

  expect([budget, researcher.valueOf("budget")]).toEqual(["0.25", "0.25"]);
  expect(researcher.text("#short")).toMatch(/^Your budget of \$0.25 may stop this/);
  expect(researcher.text()).not.toContain("suggestion");
  expect((await researcher.post(`${RUNS}/new`, form)).text()).toContain("is a suggestion");
});

test("Go on is offered only while a call is left, whoever has sent the rest", async () => {
  const { researcher, mock } = await startHosted({ fault: "bad_key" });
  await (await researcher.start(RUNS, HOSTED)).ending();
  expect(researcher.text(".actions")).toBe("Go on");

  mock.script = REPLY;
  await (await researcher.start(RUNS, { ...HOSTED, patience: 7 })).ending();

  expect((await researcher.open(`${RUNS}/1`)).text(".actions")).toBe("Change and start again");
});

test("a conversation that has outgrown the context is stopped, and cannot go on as it is", async () => {
  const { researcher } = await startHosted(({ body }) => (body.messages.length > 1 ? { fault: "too_long" } : REPLY));

  await (await researcher.start(RUNS, { ...HOSTED, asking: "conversation" })).ending();

  expect(researcher.text("#state")).toBe("Stopped 8 of 12 calls, 4 without an answer");
  expect(researcher.text("#output")).toContain("“Each item by itself”");
  expect(researcher.text(".actions")).toBe("Change and start again");
  expect((await researcher.open(RUNS)).text(".notice.warning.small")).toMatch(/4 calls were rejected.*too long/);
});

test("a job whose server was killed is shown as crashed at once", { tags: "slow" }, async () => {
  const mock = await startMock("openai", { hang: true });
  const database = await scratchDatabase();
  const env = { OPENAI_BASE_URL: mock.url, OPENAI_API_KEY: MOCK_KEY };
  const server = await serve([studyFolder(), "--db", database], {
    env: { ...env, TWINPANEL_ADMIN_PASSWORD: PASSWORD },
  });
  await (await new Researcher(`${server.url}/admin`).signIn()).start(RUNS, HOSTED);
  await eventually(() => expect(mock.requests).not.toEqual([]));
  const { researcher } = await startDashboard({}, { store: await scratchStore(database), environment: env });
  expect((await researcher.open(`${RUNS}/1`)).text("#state .tag")).toMatch(/Running|Waiting/);

  server.child.kill("SIGKILL");
  await server.ended;

  expect((await researcher.open()).text("#state .tag")).toBe("Crashed");
  expect(researcher.text(".actions")).toBe("Go on");
  await mock.close();
});

test("a running job stays in the list however many newer ones there are", async () => {
  const { researcher, store, server } = await startDashboard();
  const time = server.context.now().toISOString();
  const job = { study: "small", command: "run", simulated: 0, form: "{}", output: "", stop_requests: 0 } as const;
  await store.write(async (db) => {
    for (let number = 1; number <= 11; number++) {
      const ending = number === 1 ? {} : { finished_at: time, exit_code: 0 };
      await addJob(db, { ...job, title: `job ${number}`, started_at: time, active_at: time, ...ending });
    }
  });

  expect((await researcher.open(RUNS)).texts("#jobs li a")).toEqual(
    [11, 10, 9, 8, 7, 6, 5, 4, 1].map((n) => `job ${n}`),
  );
  expect((await researcher.follow("#jobs li:last-child a")).text("#live form")).toBe("Stop");
});

test("a double click on Start leads to the one job that began, even once that has ended", async () => {
  const { researcher, rows } = await startDashboard();
  await researcher.post(`${RUNS}/new`, simulatedRun());
  const form = { ...simulatedRun(), confirmed: researcher.valueOf("confirmed")! };

  await Promise.all([researcher.post(`${RUNS}/new`, form), researcher.post(`${RUNS}/new`, form)]);
  expect(researcher.url).toMatch(/runs\/1$/);
  await researcher.ending();
  await researcher.post(`${RUNS}/new`, form);

  expect(researcher.text("#state")).toMatch(/^Finished 12 of 12/);
  expect(await rows("jobs")).toHaveLength(1);
});

test("a job that an earlier release stored shows its counts and messages", async () => {
  const store = await storedFixture("007-dispatch").open();
  const { researcher } = await startDashboard({}, { store, study: await smallStudy({ id: "made-up" }) });

  await researcher.open("/studies/made-up/runs/1");

  expect(researcher.text("#state")).toBe("Finished 14 of 14 calls");
  expect(researcher.text("#output")).toMatch(/^Model Role Variant.*outcome in this run: 14\.$/);
});

test("the judges' table shows what is left beside what is coded", async () => {
  const { researcher } = await startHosted(({ index }) => `${REPLY} Reason ${index}.`, { coding: CODING });
  await (await researcher.start(RUNS, HOSTED)).ending();
  const judge = { provider: "simulated", name: "judge", codebook: "reasons", writer: "openai:gpt-test", limit: 2 };
  await (await researcher.start(`${HOME}/judges`, judge)).ending();

  await researcher.open(`${HOME}/judges`);

  const [coded, uncoded, left] = researcher
    .rows("table")[0]!
    .slice(1)
    .map((cell) => Number.parseInt(cell, 10));
  expect(researcher.texts("thead th")).toEqual(["Judge", "Coded", "Uncoded", "Not yet judged"]);
  expect([coded! + uncoded!, left]).toEqual([2, 10]);
});

test("sessions do not come back with the password that they began under", async () => {
  const { researcher, store } = await startDashboard();
  const headingWith = async (TWINPANEL_ADMIN_PASSWORD: string) => {
    const { server } = await startSurvey({}, { store, environment: { TWINPANEL_ADMIN_PASSWORD } });
    researcher.admin = `${server.url}/admin`;
    return (await researcher.open("")).text("h1");
  };
  const { cookie } = researcher;

  expect(await headingWith(PASSWORD)).toBe("Studies");
  expect(await headingWith("another one altogether")).toBe("Sign in");
  researcher.cookie = cookie;
  expect(await headingWith(PASSWORD)).toBe("Sign in");
});
