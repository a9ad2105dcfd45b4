import { expect, test } from "vitest";
import { prepareJudges } from "../../../src/coding/judge/judge.js";
import { planJudges } from "../../../src/coding/judge/judge-plan.js";
import { writeBatch } from "../../../src/models/batch/write-batch.js";
import { readCommitments } from "../../../src/models/spending/budget.js";
import { eraseCodedTexts } from "../../../src/store/coding/erasure.js";
import { startCoding, verdictOn } from "../../coding/explained.js";
import { scratchFolder } from "../../support/scratch.js";
import { startMock } from "../providers/mock-servers.js";
import { PRICE } from "./billing.js";

test("an erasure reaches a judge's kept reply, and turns a request that is out into spending", async () => {
  const coding = await startCoding();
  const { store, study } = coding;
  await coding.write(["Knows MARK one.", "Knows MARK two.", "Knows MARK three."]);
  const mock = await startMock("compatible", (request) => ({
    text: verdictOn(request, "Skill"),
    model: request.index === 0 ? "may" : "june",
  }));
  const models = [mock.spec("judge", { price: PRICE })];
  await coding.judge(models, {}, { concurrency: 1 });
  const { works } = await prepareJudges(
    store,
    await planJudges(store.reader, study, await coding.writers(), { models }),
  );
  const written = await writeBatch(store, works, { out: scratchFolder() });
  expect(written.models[0]!.files).toMatchObject([{ requests: 1 }]);
  expect(JSON.stringify(await coding.rows("kept_replies"))).toContain("MARK");
  const before = await readCommitments(store.reader, study.id);

  const [{ respondent }] = await coding.rows("judged_texts");
  await store.write((db) => eraseCodedTexts(db, study.id, respondent));

  expect(await coding.rows("kept_replies")).toEqual([]);
  expect(await readCommitments(store.reader, study.id)).toMatchObject({
    spent: expect.closeTo(before.spent + written.models[0]!.mostUsd!, 9),
    inBatches: 0,
  });
});
