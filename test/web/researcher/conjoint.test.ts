import { expect, test } from "vitest";
import { CONJOINT, conjointStudy } from "../../support/conjoint-study.js";
import { startEditor } from "./editing.js";

test("the dashboard edits a conjoint without losing any of it, plans it and imports its long file", async () => {
  const study = await conjointStudy();
  const { researcher, edit, draft, participants } = await startEditor({ study });
  await edit("sections.0", { "sections.0.conjoint.tasks": "5" });
  await edit("scales", { "add-scale": "Frequency, 5 points" });
  const rating = { ...CONJOINT.rating, scale: "agreement" };
  expect((await draft()).sections[0].conjoint).toMatchObject({ ...CONJOINT, tasks: 5, rating });

  const home = `/studies/${study.id}`;
  const { html } = await (await researcher.open(`${home}/plan`)).post(`${home}/plan`, {
    format: "html",
    role: "none",
    variant: "baseline",
  });
  for (const words of [
    "No profile has job surgeon or lawyer with education none or school",
    "{job_1_2}",
    "first of 3 tasks",
  ])
    expect(html).toContain(words);
  expect((await researcher.open(`${home}/preview`)).html).toContain("| Job | {job_1_1} | {job_1_2} |");

  const rows =
    "id,task,profile,job,language,education,pick,rate\nann,1,1,cook,fluent,none,0,2\nann,1,2,cook,broken,none,1,3";
  await researcher.open(`${home}/import`);
  const send = (fields = {}) =>
    researcher.post(`${home}/import`, {
      file: new File([rows], "long.csv"),
      map: researcher.textArea(),
      shown: researcher.valueOf("shown"),
      ...fields,
    });
  await send();
  await send({ confirmed: researcher.valueOf("confirmed") });
  expect(Object.fromEntries((await participants())[0].answers)).toEqual({ pick_1: "2", rate_1_1: 2, rate_1_2: 3 });
});
