import type { Table } from "../ports.js";
import { AUDIT_TABLES } from "./audit.js";
import { BUDGET_TABLES } from "./budgets.js";
import { CLUSTER_TABLES } from "./clusters.js";
import { KEYS } from "./keys.js";
import { LABEL_TABLES } from "./labels.js";
import { MONITOR_TABLES } from "./monitors.js";
import { RATING_TABLES } from "./ratings.js";
import { ROLLUP_TABLES } from "./rollups.js";
import { SESSION_TABLES } from "./sessions.js";

/** Every table, so that Firestore can be told their indexes. */
export const TABLES: Table<unknown>[] = [
  ...AUDIT_TABLES,
  ...BUDGET_TABLES,
  ...CLUSTER_TABLES,
  KEYS,
  ...LABEL_TABLES,
  ...MONITOR_TABLES,
  ...RATING_TABLES,
  ...ROLLUP_TABLES,
  ...SESSION_TABLES,
];
