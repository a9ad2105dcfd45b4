import { EVERYONE, inSpan } from "../samples/participants.js";
import type { Db } from "../tables.js";
import type { Cohort } from "./reads.js";

/** The study file's revisions that these people answered, by first use. `answered`: someone gave demographics. */
export async function revisionsTaken(
  db: Db,
  sample: Cohort,
  span = EVERYONE,
): Promise<{ revision: string; answered: boolean }[]> {
  const rows = await inSpan(db, sample, span)
    .select(({ fn }) => ["revision", fn.countAll().filterWhere("demographics", "!=", "{}").as("answered")])
    .groupBy("revision")
    .orderBy(({ fn }) => fn.min("number"))
    .execute();
  return rows.map(({ revision, answered }) => ({ revision, answered: Number(answered) > 0 }));
}
