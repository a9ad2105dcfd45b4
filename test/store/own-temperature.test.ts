import { Readable } from "node:stream";
import Database from "better-sqlite3";
import { expect, test } from "vitest";
import { datasetText, readDatasetFile } from "../../src/sharing/package/dataset-file.js";
import { listSetups } from "../../src/store/calls/setups.js";
import { startMock } from "../models/providers/mock-servers.js";
import { rating, startLab } from "../models/running.js";
import { onPostgres, scratchStore } from "../support/store.js";
import { storedFixture } from "../support/stored-fixtures.js";

const IGNORED = "m accepts sampling settings and ignores them, so it does not run at 0.";
const OTHER = "m gives no log-probabilities.";

test.skipIf(onPostgres)("an earlier database's caveat still marks a model that ignores the temperature", async () => {
  const { unpack, notes } = storedFixture("018-twins");
  const path = unpack();
  const old = new Database(path);
  old.prepare("UPDATE setups SET caveats = json_array(iif(number = 2, ?, ?))").run(IGNORED, OTHER);
  old.close();

  const setups = await listSetups((await scratchStore(path)).reader, notes.study);

  expect(setups.filter((setup) => setup.own_temperature).map(({ number }) => number)).toEqual([2]);
});

test("an earlier package's caveat does so too", async () => {
  const [lab, mock] = [await startLab(), await startMock("openai", rating(4))];
  await lab.run(mock.spec());
  const dataset = await lab.dataset();
  const { ownTemperature: _, ...setup } = dataset.setups[0];
  const setups = [IGNORED, OTHER].map((caveat) => ({ ...setup, caveats: [caveat], respondents: [] }));
  const pieces = () => Readable.from(datasetText({ ...dataset, setups }, []), { objectMode: false });

  const read = await readDatasetFile(pieces, "dataset.jsonl", async () => dataset.study);

  expect(read.setups.map(({ ownTemperature }) => ownTemperature)).toEqual([true, false]);
});
