import { LEDGERS } from "../../../core/catalog/budgets.js";
import type { SharedCap } from "../../../core/model/judge.js";
import type { Monitor } from "../../../core/model/monitor.js";
import { RATED_SHARE } from "../../../core/model/monitor-defaults.js";
import { sumBy } from "../../../core/util/collections.js";
import { serverCapOf } from "../../../engine/runs/request-options.js";
import { dayLedger } from "../../../evaluate/judge/spender.js";
import type { Server } from "../../server.js";
import { DAY } from "../times.js";

/** The sample is left what it used yesterday, and so much more. */
const GROWTH = 1.1;
/** A cap is above 0. */
const LEAST = { usd: 1e-6, calls: 1 };

/**
 * Badly rated sessions spend under the monitor's caps like its sample, but only a share that the sample does not
 * need, which a ledger of their own counts. They also leave that share of the server's caps to other work.
 */
export async function ratedCapsOf({ platform, settings }: Server, monitor: Monitor): Promise<SharedCap[]> {
  const { id, dailyBudget, dailyCalls } = monitor;
  const monitorId = `${id}.rated`;
  async function spareOf(cap: number, unit: keyof typeof LEAST): Promise<number> {
    const keys = [id, monitorId].map((owner) => dayLedger({ monitorId: owner }, unit, platform.clock.now() - DAY));
    const [all = 0, own = 0] = (await platform.catalog.get(LEDGERS, keys)).map((ledger) =>
      sumBy(Object.values(ledger?.claims ?? {}), ({ usd }) => usd),
    );
    return Math.max(LEAST[unit], Math.min(cap * RATED_SHARE, cap - GROWTH * (all - own)));
  }
  const server = serverCapOf(settings);
  return [
    {
      dailyBudget: await spareOf(dailyBudget, "usd"),
      dailyCalls: Math.floor(await spareOf(dailyCalls, "calls")),
      monitorId,
    },
    { dailyBudget, dailyCalls, monitorId: id },
    {
      dailyBudget: server.dailyBudget * (1 - RATED_SHARE),
      dailyCalls: Math.ceil(server.dailyCalls * (1 - RATED_SHARE)),
    },
  ];
}
