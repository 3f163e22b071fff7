// Apart from the schemas, so that the console can have them without zod.
import { MONITOR_CAP } from "./daily-cap.js";
import type { MonitorSettings } from "./monitor.js";

/** A cycle's results are held in memory when it ends. */
export const MAX_CAP = 1000;

/** The most of a monitor's daily caps that its badly rated sessions may use. */
export const RATED_SHARE = 0.25;

export const MONITOR_DEFAULTS: Omit<MonitorSettings, "name"> = {
  scope: "session",
  metrics: null,
  filters: {},
  samplingRate: 1,
  cap: 50,
  badRatings: null,
  writeBack: false,
  ...MONITOR_CAP,
  idleSeconds: 1800,
  everySeconds: 600,
  alertAfterSeconds: 12 * 3600,
};
