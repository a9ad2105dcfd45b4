import { saeTables as typed } from "../sae/tables.js";
import type { Samples } from "../samples.js";
import type { Table } from "../table.js";

export const saeTables: (samples: Samples) => Table[] = typed;
