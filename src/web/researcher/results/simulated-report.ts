import { tmpdir } from "node:os";
import { join } from "node:path";
import { withScratchFolder } from "../../../base/temporary-files.js";
import { simulateBriefly } from "../../../demo/simulate-study.js";
import { type Store, withStore } from "../../../store/store.js";
import type { Study } from "../../../study/study.js";
import { makeReport } from "./files.js";

/** The report on simulated people and a simulated model. They are kept in a database that is then thrown away. */
export function makeSimulatedReport(_real: Store, study: Study, _input: object): Promise<string> {
  return withScratchFolder(tmpdir(), "twinpanel-trial", (folder) =>
    withStore(join(folder, "simulated.db"), async (store) => {
      await simulateBriefly(store, study);
      return makeReport(store, study, { origin: "simulated" });
    }),
  );
}
