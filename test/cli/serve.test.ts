import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { seededRandom } from "../../src/base/random.js";
import { request } from "../support/http.js";
import { serve } from "../support/served.js";
import { scratchDatabase, scratchStore } from "../support/store.js";
import { studyFolder } from "../support/study.js";
import { PROLIFIC } from "../support/survey.js";
import { Visitor } from "../support/visitor.js";

test("with no argument it serves the bundled studies, reports placeholders, logs no visitor and stops cleanly", async () => {
  const server = await serve([]);
  const person = await (await new Visitor().open(`${server.url}/s/pma`)).finish();
  server.child.kill("SIGTERM");
  const { code, stdout, stderr } = await server.ended;

  expect([person.heading, code]).toEqual(["You have finished", 0]);
  expect(stdout).toContain(`${server.url}/s/pma`);
  expect(stderr).toContain("The consent text still has a placeholder: [committee and reference number]");
  expect(stdout + stderr).not.toContain(person.token);
});

test("it prints the link to give to a panel", { tags: ["slow"] }, async () => {
  const folder = studyFolder({ fielding: { panels: [PROLIFIC] } });
  const { output } = await serve([folder, "--public-url", "https://example.org/lab"]);
  expect(output.stdout).toContain("https://example.org/lab/s/small?PROLIFIC_PID={{%PROLIFIC_PID%}}&STUDY_ID=");
});

test("killing the server 20 times under 100 participants loses no acknowledged page and stores none twice", {
  tags: "slow",
}, async () => {
  const each = Array.from({ length: 12 }, (_, row) => ({ row }));
  const pages = [{ id: "page{row}", groups: [{ items: ["a", "b"].map((id) => ({ id: `${id}{row}`, text: "?" })) }] }];
  const folder = studyFolder({
    introduction: undefined,
    scores: [],
    sections: [{ id: "s", shuffle: true, each, pages }],
  });
  const database = await scratchDatabase();
  const random = seededRandom("kills");
  let server = await serve([folder, "--db", database]);
  let [acknowledged, interrupted] = [0, 0];
  let serving = Promise.resolve();

  /** Sends again until the server answers, as someone does who reloads an error page. */
  async function persist(path: string, body?: URLSearchParams) {
    for (;;) {
      await serving;
      try {
        const response = await fetch(server.url + path, { method: body ? "POST" : "GET", body, redirect: "manual" });
        return { status: response.status, location: response.headers.get("location")!, html: await response.text() };
      } catch {
        interrupted++;
      }
    }
  }
  const actionOf = (html: string) => /action="([^"]+)"/.exec(html)?.[1]?.replaceAll("&amp;", "&");

  async function takePart() {
    const { location } = await persist(actionOf((await persist("/s/small")).html)!, new URLSearchParams());
    const sent: Record<string, string> = {};
    for (let page = await persist(location); actionOf(page.html); page = await persist(location)) {
      const items = new Set([...page.html.matchAll(/type="radio" name="(\w+)"/g)].map((match) => match[1]!));
      const answers = Object.fromEntries([...items].map((item) => [item, String(1 + Math.floor(random() * 5))]));
      // An acknowledged page that was lost would be asked again.
      for (const item of items) expect(sent).not.toHaveProperty(item);
      expect((await persist(actionOf(page.html)!, new URLSearchParams(answers))).status).toBe(303);
      Object.assign(sent, answers);
      acknowledged++;
    }
    return { id: /number is (\w+)/.exec((await persist(location)).html)![1]!, sent };
  }

  async function killRepeatedly() {
    for (let kill = 1; kill <= 20; kill++) {
      while (acknowledged < kill * 45) await sleep(1);
      const killed = server;
      serving = killed.ended.then(async () => {
        server = await serve([folder, "--db", database]);
      });
      killed.child.kill("SIGKILL");
      await serving;
    }
  }
  const [people] = await Promise.all([Promise.all(Array.from({ length: 100 }, takePart)), killRepeatedly()]);

  const { reader } = await scratchStore(database);
  const stored = await reader
    .selectFrom("answers")
    .innerJoin("participants", "number", "participant")
    .selectAll()
    .execute();
  for (const { id, sent } of people)
    expect(Object.fromEntries(stored.filter((row) => row.id === id).map(({ item, value }) => [item, value]))).toEqual(
      sent,
    );
  expect(stored).toHaveLength(100 * 24);
  expect(await reader.selectFrom("participants").select("id").execute()).toHaveLength(100);
  expect(await reader.selectFrom("saved_pages").select("page").execute()).toHaveLength(100 * 12);
  expect(await reader.selectFrom("finishers").select("total").execute()).toEqual(Array(4).fill({ total: 25 }));
  expect(interrupted).toBeGreaterThan(20);
});

test("a public server says why a study with a draft consent is not open", { tags: ["slow"] }, async () => {
  const { output, url } = await serve(["pma", "--public-url", "https://example.org"]);
  await expect.poll(() => output.stderr).toContain("pma is not open yet");
  expect((await request(`${url}/s/pma`)).text).toContain("This study is not open yet");
});
