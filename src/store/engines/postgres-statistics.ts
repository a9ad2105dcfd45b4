import type { Query } from "./postgres-connections.js";

/**
 * The tables that have changed so much since they were sampled that a plan made from the samples may take quadratic
 * time. Size is known at once. The count of changes arrives seconds late, but outlasts a VACUUM, which resets the size.
 */
const OUTGROWN = `SELECT pg_class.oid::regclass::text AS name FROM pg_class
  JOIN pg_namespace ON pg_namespace.oid = relnamespace
  WHERE nspname = current_schema() AND relkind = 'r' AND pg_has_role(relowner, 'USAGE')
    AND NOT pg_is_in_recovery()
    AND (pg_relation_size(pg_class.oid) / current_setting('block_size')::integer > 1.5 * relpages + 4
      OR pg_stat_get_mod_since_analyze(pg_class.oid) > 0.5 * reltuples + 500)`;

/**
 * Autovacuum does the same, but up to a minute later, and some hosts switch it off. A failure here costs only speed,
 * so it must not pass for a failure of the read or the committed write beside it.
 */
export async function refreshStatistics(query: Query): Promise<void> {
  try {
    for (const { name } of (await query(OUTGROWN)).rows) await query(`ANALYZE ${name}`);
  } catch {}
}
