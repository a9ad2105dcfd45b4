import { expect, test } from "vitest";
import { revokeLinks } from "../../../src/coding/links.js";
import { roundOf } from "../../../src/coding/round.js";
import { readSubsample } from "../../../src/store/coding/subsamples.js";
import { codedStudy } from "../../coding/codebooks.js";
import { startCoding, verdictOn } from "../../coding/explained.js";
import { startMock } from "../../models/providers/mock-servers.js";
import { Visitor } from "../../support/visitor.js";

const TEXTS = ["Knows every street.", "Was right last time.", "Means well."];

async function drawnFrom(coding: Awaited<ReturnType<typeof startCoding>>) {
  await coding.draw();
  const handles = (await readSubsample(coding.store.reader, roundOf(coding.scheme))).map(({ handle }) => handle);
  return { ...coding, handles, link: await coding.linkFor("Ann") };
}

async function withLink(texts = TEXTS, changes = {}) {
  const coding = await startCoding(await codedStudy(changes));
  await coding.write(texts);
  return drawnFrom(coding);
}

const open = (url: string) => new Visitor().open(url);
const post = (url: string, fields: object) => new Visitor().post(fields as any, url);

test("a coder sees nothing of the writer, of a judge or of another coder", async () => {
  const started = await startCoding();
  const writer = await startMock("compatible", ({ index }) => `Rating: 5\nExplanation: Knows street ${index}.`);
  await started.ask([writer.spec("secret-writer")]);
  const person = await started.write(TEXTS);
  const { link, handles, linkFor, judge, dataset } = await drawnFrom(started);
  const pages = async () =>
    (await Promise.all(["", ...handles].map((end) => open(`${link}/${end}`)))).map(({ html }) => html);
  const before = await pages();

  const other = await linkFor("Bo");
  for (const handle of handles) await post(`${other}/${handle}`, { code: "Warmth", note: "Surely warmth." });
  await judge([(await startMock("compatible", (request) => verdictOn(request, "Skill"))).spec()]);

  expect(await pages()).toEqual(before);
  const [setup] = (await dataset()).setups;
  expect(before.join()).not.toMatch(new RegExp(`secret-writer|${setup.id}|${person.id}|Rating`));
  // With its words, its number and the addresses left out, every text's page is the same.
  const frames = before
    .slice(2)
    .map((html) => html.replace(/<blockquote.*<\/blockquote>|Text \d+|\/code\/[\w/-]+/g, ""));
  expect([frames.length, new Set(frames).size]).toEqual([8, 1]);
});

test("a coder's link opens nothing else", async () => {
  const { link, server, study, scheme, store, rows } = await withLink();
  const secret = link.split("/").at(-1)!;
  const home = await open(link);
  const text = await open(new URL(home.attribute("a.button", "href")!, link).href);

  for (const { document, headers } of [home, text]) {
    expect(headers["set-cookie"]).toBeUndefined();
    expect([headers["cache-control"], headers["referrer-policy"]]).toEqual(["no-store", "no-referrer"]);
    for (const anchor of document.querySelectorAll("a")) expect(anchor.getAttribute("href")).toMatch(`/code/${secret}`);
  }
  const round = `/admin/coding/${study.id}/${study.version}/${scheme.codebook.version}`;
  for (const path of ["/admin", round]) {
    const bearer = new Visitor({ cookie: `twinpanel=${secret}`, authorization: `Bearer ${secret}` });
    expect((await bearer.open(server.url + path)).heading).toBe("Sign in");
  }
  expect((await post(`${server.url}/admin/sign-in`, { password: secret })).heading).toBe("Sign in");
  await post(`${server.url}${round}/link`, { name: "Intruder" });
  expect((await open(`${server.url}/s/${study.id}/p/${secret}`)).status).toBe(404);

  // A text that was drawn for another codebook is not theirs either.
  const other = await drawnFrom(
    await startCoding(await codedStudy({ codebook: { instructions: "Other." } }), { store }),
  );
  expect((await post(`${link}/${other.handles[0]}`, { code: "Skill" })).url).toBe(link);
  expect(await rows("codings")).toEqual([]);
  expect(JSON.stringify(await rows("coders"))).not.toMatch(new RegExp(`${secret}|Intruder`));
});

test("a new link replaces the old and keeps the work; a revoked link reads and saves nothing", async () => {
  const { link, handles, linkFor, store, study, rows } = await withLink();
  await post(`${link}/${handles[0]}`, { code: "Skill" });

  const fresh = await linkFor("ann");
  expect((await open(link)).status).toBe(404);
  expect((await open(fresh)).text).toContain("1 of 3 coded");
  await revokeLinks(store, study.id, "Ann");

  const refused = await post(`${fresh}/${handles[1]}`, { code: "Skill" });
  expect([refused.status, refused.heading]).toEqual([404, "This link is not open"]);
  expect(await rows("codings")).toMatchObject([{ codes: "Skill" }]);
  await expect(linkFor("people")).rejects.toThrow(/cannot name a coder/);
  await expect(revokeLinks(store, study.id, "Ann")).rejects.toThrow(/Nobody named/);
});

test.each([
  [{}, "Tick at least one code"],
  [{ code: "Luck" }, "only among the codes listed"],
  [{ code: "Skill", none: "yes" }, "cannot go with a code"],
  [{ code: "Skill", note: "x".repeat(1001) }, "Shorten the note"],
])("a faulty form is refused with what was typed still in it (%#)", async (fields, fault) => {
  const { link, handles, rows } = await withLink();
  const page = await post(`${link}/${handles[0]}`, { note: "Unsure.", ...fields });
  expect([page.status, page.filledIn.note]).toEqual([422, (fields as any).note ?? "Unsure."]);
  expect(page.text).toContain(fault);
  expect(await rows("codings")).toEqual([]);
});

test("markup in a text or a note stays text, and a second save replaces the first", async () => {
  const hostile = "</blockquote></textarea><img src=x onerror=alert(1)> <%= 1 %>";
  const { link, handles, rows } = await withLink(Array(3).fill(hostile));
  await post(`${link}/${handles[0]}`, { code: "Skill" });
  await post(`${link}/${handles[0]}`, { none: "yes", note: hostile });

  const { document } = await open(`${link}/${handles[0]}`);

  expect(document.querySelector("img")).toBeNull();
  expect(document.querySelector("blockquote").textContent).toBe(hostile);
  expect(await rows("codings")).toMatchObject([{ codes: "", note: hostile }]);
});
