import { expect, test } from "vitest";
import { withPublished } from "../../../src/editor/published.js";
import { Visitor } from "../../support/visitor.js";
import { simulatedRun } from "./dashboard.js";
import { startEditor } from "./editing.js";

const NOT_OPEN = "This study is not open yet";
const arrive = ({ url }) => new Visitor().open(`${url}/s/pets`);

test("a study made in the dashboard takes nobody until it is opened, on any server", async () => {
  const { researcher, create, rewrite, publish, server, store, rows } = await startEditor();
  const pets = await create("pets", { consent: "Write to [your name]." });
  expect((await researcher.open(`${pets}/publish`)).text()).toContain("does not open the study");
  expect((await publish(pets)).text("#opening")).toMatch(/\[your name\].*Open to participants/);
  await rewrite("pets");
  await publish(pets);

  const [study] = await withPublished(store.reader, [], () => {});
  const restarted = (await startEditor({ store, study })).server;
  const consent = `?_start=${"a".repeat(32)}&_consent=${study.consentVersion}`;
  for (const one of [server, restarted]) expect((await (await arrive(one)).post({}, consent)).heading).toBe(NOT_OPEN);
  expect(await rows("participants")).toEqual([]);

  await researcher.post("/studies/pets/recruiting/state", { state: "open" });
  await rewrite("pets", { title: "Pets again" });
  expect((await researcher.open(`${pets}/publish`)).text()).toContain("new participants get it at once");
  expect((await publish(pets)).text("#opening")).toBe("");
  for (const one of [server, restarted]) await (await arrive(one)).post({}, consent);
  expect(await rows("participants")).toHaveLength(1);
});

test("before it is opened, models can be asked and people imported, whom the list of studies counts", async () => {
  const { researcher, create, publish, server } = await startEditor();
  await publish(await create("pets"));
  const file = new File(["id,condition,trust_1,trust_2,trust_3\np1,a,1,5,3\np2,b,2,4,2\n"], "answers.csv");
  await researcher.post("/studies/pets/import", { file });
  await researcher.post("/studies/pets/import", {
    file,
    map: researcher.textArea(),
    confirmed: researcher.valueOf("confirmed")!,
  });
  await researcher.start("/studies/pets/runs", { ...simulatedRun(), repeats: 1 });
  expect(await researcher.ending()).toBe("Finished");

  expect((await researcher.open("")).texts(".study")[1]).toMatch(/Not open yet.*Imported people ?2/);
  expect((await arrive(server)).heading).toBe(NOT_OPEN);
  expect((await researcher.open("/edit/pets/delete")).text()).toContain(
    "2 participants, 1 imported file, calls to models",
  );
});

test("publishing leaves a study from a file open", async () => {
  const { rewrite, publish, join, rows } = await startEditor();
  await rewrite("small");
  await publish();
  await join();
  expect(await rows("participants")).toHaveLength(1);
});
