import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { unzipSync } from "fflate";
import { expect, onTestFinished, test } from "vitest";
import { roundOf } from "../../src/coding/round.js";
import { importFile } from "../../src/humans/import/import-file.js";
import { runJob } from "../../src/jobs/run-job.js";
import { exportStudy } from "../../src/report/export-study.js";
import { FORMATS } from "../../src/report/format.js";
import { readSubsample } from "../../src/store/coding/subsamples.js";
import { createApp } from "../../src/web/app.js";
import type { WebContext } from "../../src/web/context.js";
import { openDashboard } from "../../src/web/researcher/dashboard.js";
import { REASONS } from "../coding/codebooks.js";
import { PASSWORD, startCoding, verdictOn } from "../coding/explained.js";
import { startMock } from "../models/providers/mock-servers.js";
import { scratchFolder } from "../support/scratch.js";
import { DEMOGRAPHICS, fieldedStudy, PROLIFIC } from "../support/survey.js";
import { Visitor } from "../support/visitor.js";
import { HOME, Researcher } from "../web/researcher/dashboard.js";

/** In all that those who withdraw write, and in their panel IDs. */
const GONE = "zanzibar";
/** Written by someone who stays, to show that each search can find a text. */
const KEPT = "timbuktu";
/** In the panel IDs of those whom someone withdraws with that ID alone. */
const PAYABLE = "samarkand";
const IMPORTED_ID = "5f3c9a1e2b4d6f7a8c9e0b1d";

const pageOf = (id: string) => ({ id, groups: [{ items: [{ id, text: "{name} is good.", explain: "required" }] }] });
const disclosure = "A language model is told where you live.";
const STUDY = {
  consent: disclosure,
  models: { twins: { disclosure, demographics: ["age", "town"] } },
  demographics: [...DEMOGRAPHICS, { id: "town", type: "text", text: "Where do you live?" }],
  sections: [{ id: "trust", pages: ["one", "two"].map(pageOf) }],
  scores: [{ id: "trust", items: ["one", "two"] }],
  coding: { codebooks: [REASONS] },
  fielding: { panels: [PROLIFIC, { id: "open", type: "link" }] },
};

const writing = (mark: string) => ({ town: mark, one_explanation: `In ${mark}.`, two_explanation: `From ${mark}.` });

/** The text of a file, or of all that a zip, a workbook or a Word file holds. */
function textOf(bytes: Uint8Array): string {
  const text = Buffer.from(bytes).toString("latin1");
  return text.startsWith("PK\x03\x04") ? Object.values(unzipSync(bytes)).map(textOf).join("\n") : text;
}

/** Every path that answers GET. Express keeps no mount's path, so each mount must match one of `mounts`. */
async function routeTable(context: WebContext, mounts: string[]): Promise<string[]> {
  const dashboard = await openDashboard(context);
  onTestFinished(() => dashboard.close());
  const walk = (stack: any[], prefix: string): string[] =>
    stack.flatMap((layer) => {
      if (layer.route) return layer.route.methods.get ? [layer.route.path].flat().map((path) => prefix + path) : [];
      if (!layer.handle.stack) return [];
      const mount = layer.slash ? "" : mounts.find((path) => layer.match(path).path === path);
      if (mount === undefined) throw new Error(`A router under ${prefix || "/"} is mounted at an unlisted path.`);
      return walk(layer.handle.stack, prefix + mount);
    });
  return walk((createApp(context, dashboard.routes) as any).router.stack, "");
}

test("what people wrote before withdrawing is in no export, page, twin or judge's prompt", async () => {
  const coding = await startCoding(await fieldedStudy(STUDY));
  const { store, study, server } = coding;
  const researcher = await new Researcher(`${server.url}/admin`).signIn(PASSWORD);
  const erase = (id: string) => researcher.post(`${HOME}/participants/erase?id=${id}`, { sure: "yes" });
  const finish = async (query: string, mark = GONE) => (await coding.join(query, writing(mark))).finish(writing(mark));
  const panelLink = (name: string) => `?PROLIFIC_PID=${GONE}${name}&SESSION_ID=${GONE}`;

  await finish(`?PROLIFIC_PID=${KEPT}`, KEPT);
  const once = await finish(panelLink("once"));
  const [returner, lateReturner] = ["returner", "late"].map((name) => `?PROLIFIC_PID=${PAYABLE}${name}`);
  const interrupted = await (await (await coding.join(returner, writing(GONE))).answer()).answer(writing(GONE));
  const second = await finish(returner);
  const finisher = await finish(lateReturner);
  const back = await coding.arrive();
  const decline = new URL(back.attribute("form a", "href")!, back.url).href;
  await (await back.post()).finish(writing(GONE));
  const rows = [
    "id,condition,status,age,town,one,one_explanation,two,two_explanation",
    `${IMPORTED_ID},a,complete,30,${GONE},3,In ${GONE}.,3,From ${GONE}.`,
    `left,a,withdrawn,30,${GONE},3,In ${GONE}.,3,From ${GONE}.`,
  ];
  const file = { name: "data.csv", bytes: Buffer.from(rows.join("\n")) };
  expect(await importFile(store, { study, file })).not.toMatchObject({ outcome: "refused" });
  await researcher.post(`${HOME}/participants/override?id=${finisher.id}`, { verdict: "include", reason: GONE });

  const twins = await startMock("compatible", ({ system }) => `Rating: 3\nExplanation: ${system!.split("\n").at(-1)}`);
  const askTwins = (name: string) => {
    const spec = { command: "run" as const, models: [twins.spec(name)], twins: true, confirmConsent: true };
    return runJob(spec, () => {}, { study, database: store.location, env: {} });
  };
  await askTwins("early");
  expect(JSON.stringify(await coding.rows("replies"))).toContain(GONE);
  const toldBefore = twins.requests.length;

  // Coding makes copies of the texts, so it begins before anyone withdraws.
  const mock = await startMock("compatible", (request) => verdictOn(request, "Skill"));
  await coding.draw();
  await coding.judge([mock.spec("early")]);
  const round = roundOf(coding.scheme);
  const coders = [await coding.linkFor("Ann"), await coding.linkFor("Bo")];
  const texts = await readSubsample(store.reader, round);
  for (const { handle, text } of texts) {
    for (const [index, code] of ["Skill", "Warmth"].entries())
      await new Visitor().post({ code, note: text }, `${coders[index]}/${handle}`);
  }
  expect(JSON.stringify(mock.requests)).toContain(GONE);
  const sentBefore = mock.requests.length;

  await once.withdraw();
  await second.withdraw();
  await (await coding.arrive(lateReturner)).withdraw();
  await (await back.open(decline)).post();
  await researcher.post(`${HOME}/participants/find`, { who: IMPORTED_ID.toUpperCase() });
  await erase(new URL(researcher.url).searchParams.get("id")!);

  const people = await coding.participants();
  expect(people.filter(({ status }) => status !== "withdrawn")).toHaveLength(1);
  expect(JSON.stringify(await coding.rows("answers"))).toContain(GONE);
  const seen = new Map<string, string>();

  await askTwins("late");
  seen.set("twins", JSON.stringify(twins.requests.slice(toldBefore)));
  await coding.judge([mock.spec("late")]);
  seen.set("prompts", JSON.stringify(mock.requests.slice(sentBefore)));

  const out = scratchFolder();
  await exportStudy(store, study, { out, formats: FORMATS, panelIds: true });
  for (const entry of readdirSync(out, { recursive: true, withFileTypes: true }))
    if (entry.isFile()) seen.set(entry.name, textOf(readFileSync(join(entry.parentPath, entry.name))));

  const values: Record<string, string[]> = {
    study: [study.id],
    token: [once, interrupted, second, finisher, back].map(({ token }) => token),
    version: [study.version],
    codebook: [round.codebook],
    secret: coders.map((link) => link.split("/").at(-1)!),
    handle: texts.map(({ handle }) => handle),
    format: [...FORMATS],
    // This study has no picture, job or draft.
    revision: [study.revision],
    digest: ["none"],
    job: ["1"],
    draft: ["none"],
    language: ["es"],
    id: [study.id],
  };
  const fill = (path: string): string[] => {
    const name = /:(\w+)/.exec(path)?.[1];
    if (name && !values[name]) throw new Error(`Give ${path} a value for :${name}.`);
    return name ? values[name]!.flatMap((value) => fill(path.replace(`:${name}`, value))) : [path];
  };
  const queriesOf: Record<string, string[]> = {
    "/participants/record": people.map(({ id }) => `?id=${id}`),
    "/import/undo": ["?number=1"],
  };
  const backup = `/admin${HOME}/downloads/backup`;
  const unanswered = new Set<string>();
  for (const route of await routeTable(server.context, ["/:draft", "/admin", HOME, "/coding", "/edit"])) {
    // A backup is the store itself. It is searched below, once the rest is erased.
    if (route === backup) continue;
    const queries = queriesOf[route.replace(`/admin${HOME}`, "")] ?? [""];
    for (const path of fill(route).flatMap((path) => queries.map((query) => path + query))) {
      const response = await researcher.download(server.url + path).redirects(5);
      if (!response.ok) unanswered.add(route);
      seen.set(path, textOf(response.body));
    }
  }

  const holding = (mark: string) => [...seen].filter(([, text]) => text.includes(mark)).map(([place]) => place);
  expect(holding(GONE)).toEqual([]);
  // Until the researcher decides, those who were withdrawn by their ID alone can still be paid by it.
  expect(holding(PAYABLE).map((place) => place.split("/").at(-1))).toEqual(["panel_ids.csv", "payments"]);
  expect([...unanswered].filter((route) => !/:job|:digest|:draft/.test(route))).toEqual([]);
  const found = holding(KEPT).join(" ");
  for (const place of [
    "prompts",
    "twins",
    "replies.csv",
    "participants.csv",
    "panel_ids.csv",
    "downloads/xlsx",
    "/explanations",
    "/code/",
  ])
    expect(found).toContain(place);
  for (const file of ["page_times.csv", "assignments.csv", "overrides.csv"])
    for (const { id } of [interrupted, finisher]) expect(seen.get(file) ?? "").not.toContain(id);

  await researcher.open(HOME);
  const left = researcher.texts("#unerased a");
  expect(left).toEqual(expect.arrayContaining([interrupted.id, finisher.id]));
  expect((await researcher.follow("#unerased a")).text("#unerased")).toContain("erased: 1 answer and");
  for (const id of left) await erase(id);
  expect((await researcher.open(HOME)).texts("#unerased")).toEqual([]);
  const copy = String((await researcher.download(server.url + backup)).body);
  expect([KEPT, GONE, PAYABLE].map((mark) => copy.includes(mark))).toEqual([true, false, false]);

  await researcher.post(`${HOME}/participants/find`, { who: `${GONE}once` });
  expect(researcher.text()).toContain("is erased. They had finished.");
}, 240_000);
