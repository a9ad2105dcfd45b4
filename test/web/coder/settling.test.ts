import { expect, test } from "vitest";
import { roundOf } from "../../../src/coding/round.js";
import { codesFile } from "../../../src/report/data/codes.js";
import { readSubsample } from "../../../src/store/coding/subsamples.js";
import { PASSWORD, startCoding } from "../../coding/explained.js";
import { Visitor } from "../../support/visitor.js";
import { Researcher } from "../researcher/dashboard.js";

async function startRound() {
  const coding = await startCoding();
  const { study, scheme, store, server } = coding;
  await coding.write(["Knows every street.", "Was right last time.", "Means well."]);
  await coding.draw();
  const handles = (await readSubsample(store.reader, roundOf(scheme))).map(({ handle }) => handle);
  const round = `/coding/${study.id}/${study.version}/${scheme.codebook.version}`;
  const researcher = await (await new Researcher(`${server.url}/admin`).signIn(PASSWORD)).open(round);
  const code = (link: string, text: number, code: string) => new Visitor().post({ code }, `${link}/${handles[text]}`);
  return { ...coding, handles, round, researcher, code };
}

const statusOf = async (link: string) => (await new Visitor().open(link)).status;

test("agreement rests on the codes given before a disagreement could be seen", async () => {
  const { linkFor, code, researcher, round, handles, table, store, dataset } = await startRound();
  const [ann, bo] = [await linkFor("Ann"), await linkFor("Bo")];
  // A slip that Ann mends while nobody else has coded the text is her own business.
  await code(ann, 0, "Warmth");
  for (const text of [0, 1, 2]) await code(ann, text, "Skill");
  for (const [text, given] of ["Skill", "Warmth", "Warmth"].entries()) await code(bo, text, given);
  await researcher.post(`${round}/texts/${handles[1]}`, { code: "Skill" });
  const shown = async () => (await researcher.open(round)).rows("[aria-labelledby=agreement] table");
  const before = await shown();

  // Bo gives way on the settled text, in two steps, and on the one that is still open.
  for (const given of ["Record", "Skill"]) await code(bo, 1, given);
  await code(bo, 2, "Skill");

  expect([before.length > 0, await shown()]).toEqual([true, before]);
  for (const code of ["Skill", "Warmth"]) {
    const [row] = await table("coder_agreement_by_code", { code });
    expect(row!.percent_agreement).toBeCloseTo(100 / 3);
  }
  const exported = [];
  for await (const { shared, rows } of codesFile.pages(await dataset(), store.reader))
    exported.push(...rows.map((row) => ({ ...row, ...shared })));
  expect(exported.map(({ code }) => code)).toEqual(Array(7).fill("Skill"));
  expect(exported.filter(({ revised }) => revised)).toMatchObject(
    Array(2).fill({ coder: "Bo", first_codes: "Warmth" }),
  );
});

test("no form closes a link that it did not show", async () => {
  const { researcher, round } = await startRound();
  const send = (action: string, fields: Record<string, string>) => researcher.post(`${round}/${action}`, fields);
  const first = (await send("link", { name: "Ann" })).text(".coding-link");

  for (const name of ["Ann", " ann "])
    expect((await send("link", { name })).text()).toContain("Ann has a link already");
  expect(await statusOf(first)).toBe(200);

  const besideAnn = { name: "Ann", link: researcher.valueOf("link")! };
  const second = (await send("link", besideAnn)).text(".coding-link");
  for (const action of ["link", "revoke"]) expect((await send(action, besideAnn)).status).toBe(422);
  expect([await statusOf(first), await statusOf(second)]).toEqual([404, 200]);

  await send("revoke", { name: "Ann", link: researcher.valueOf("link")! });
  expect(await statusOf(second)).toBe(404);
});

test("drawing again keeps the text that a coder is reading", async () => {
  const { researcher, linkFor, code, rows, study } = await startRound();
  const link = await linkFor("Ann");

  await researcher.post(`/coding/${study.id}/draw`, { codebook: "reasons" });
  await code(link, 0, "Skill");

  expect(researcher.text()).toContain("To draw afresh, revoke the coders' links first.");
  expect(await rows("codings")).toMatchObject([{ codes: "Skill" }]);
});
