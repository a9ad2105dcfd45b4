import { UserError } from "../base/user-error.js";
import { listStudyFiles } from "../store/dashboard/drafts.js";
import type { Db } from "../store/tables.js";
import { BUNDLED, fileOf, loadStudy } from "../study/load.js";
import type { Study } from "../study/study.js";

/**
 * The studies to serve: those `named`, and those published from the dashboard, which stay live across a restart.
 * An edited copy takes its bundled study's place. One that no longer loads is reported, and holds up no other.
 */
export async function withPublished(db: Db, named: Study[], report: (line: string) => void): Promise<Study[]> {
  let studies = named;
  for (const { study: id, file } of (await listStudyFiles(db)).filter(({ published }) => published)) {
    const rival = studies.find((study) => study.id === id);
    if (rival && !fileOf(rival)?.startsWith(BUNDLED)) continue;
    studies = studies.filter((study) => study !== rival);
    try {
      studies.push(await loadStudy(file));
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      report(`${id} is not served. ${error.message}`);
    }
  }
  return studies;
}
