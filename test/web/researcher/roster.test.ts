import { expect, test } from "vitest";
import { importFile } from "../../../src/humans/import/import-file.js";
import { HOME, startDashboard } from "./dashboard.js";

test("a very large sample is listed a thousand at a time, and says so", async () => {
  const { researcher, store, study } = await startDashboard({
    demographics: [],
    fielding: { strata: [], eligibility: [] },
  });
  const rows = Array.from({ length: 5020 }, (_, index) => `p${index + 1},a,1,2,3\n`);
  const bytes = Buffer.from(`id,condition,trust_1,trust_2,trust_3\n${rows.join("")}`);
  await importFile(store, { study, file: { name: "many.csv", bytes } });
  const listed = () => researcher.rows("table").map(([id]) => id);

  await researcher.open(`${HOME}/participants`);
  expect(researcher.html).toContain("participants 4,021 to 5,020, of 5,020 in all");
  expect(listed()[0]).toBe("p5020");

  await researcher.open(`${HOME}/participants?stretch=5`);
  expect(listed()).toEqual(Array.from({ length: 20 }, (_, index) => `p${20 - index}`));
});
