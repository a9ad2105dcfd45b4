import { createHash, randomBytes } from "node:crypto";
import express from "express";
import supertest from "supertest";
import { expect, test, vi } from "vitest";
import { loadStudy } from "../../../src/study/load.js";
import { uploadBody } from "../../../src/web/researcher/uploads.js";
import { studyFolder } from "../../support/study.js";
import { HOME, startDashboard } from "./dashboard.js";

const sha256 = (content) => createHash("sha256").update(content).digest("hex");

test("each file of a form arrives whole, and is gone from memory once the answer is sent", async () => {
  const files = [3, 0, 300_000, 5, 70_000].map((size) => randomBytes(size));
  let received: Buffer[] = [];
  const app = express().post("/", uploadBody, ({ body }, response) => {
    received = files.map((_, index) => body[`file${index}`].bytes);
    response.json({ digests: received.map(sha256), last: body.text4 });
  });
  const sent = supertest(app).post("/");
  for (const [index, bytes] of files.entries()) sent.attach(`file${index}`, bytes, "a.png").field(`text${index}`, "é");

  expect((await sent).body).toEqual({ digests: files.map(sha256), last: "é" });
  await vi.waitFor(() => expect(received.map(({ length }) => length)).toEqual([0, 0, 0, 0, 0]));
});

test("large and small files reach the real task process whole, also after one that it refused", {
  tags: ["slow"],
}, async () => {
  const study = await loadStudy(studyFolder());
  const { researcher, participants } = await startDashboard({}, { study, openDashboard: undefined });
  const upload = (text: string, fields = {}) =>
    researcher.post(`${HOME}/import`, { file: new File([text], "answers.csv"), ...fields });
  const table = (people: number) => {
    const rows = Array.from({ length: people }, (_, row) => `p${row},a,1,2,3,${randomBytes(50_000).toString("hex")}`);
    return ["id,condition,trust_1,trust_2,trust_3,filler", ...rows].join("\n");
  };

  expect((await upload("x,".repeat(20_000))).text("[role=alert]")).toContain("the limit is 16,384 columns");
  // 11 MB, for which the process is replaced, and then 0.2 MB.
  for (const text of [table(110), table(2)]) expect((await upload(text)).valueOf("shown")).toContain(sha256(text));

  const text = table(3);
  await upload(text);
  await upload(text, { map: researcher.textArea(), confirmed: researcher.valueOf("confirmed") });
  expect((await participants()).map(({ id }) => id)).toEqual(["p0", "p1", "p2"]);
});

test("a survey or a text that is far too large is refused with advice that fits it", async () => {
  const { researcher } = await startDashboard();
  const refusalOf = async (title: string, size: number) => {
    await researcher.open("/edit/new");
    await researcher.post("/edit/new", { title, survey: new File([new Uint8Array(size)], "a.qsf") });
    return [researcher.status, researcher.text("#error p")];
  };
  expect(await refusalOf("A", 53e6)).toEqual([413, "The upload is over 52 MB. Go back and choose a smaller file."]);
  expect(await refusalOf("A".repeat(6e6), 1)).toEqual([
    413,
    "The text in the form is over 5 MB. Go back and shorten it.",
  ]);
});
