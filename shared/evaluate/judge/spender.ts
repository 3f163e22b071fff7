import type { Halt, JudgeSpec, SharedCap } from "../../core/model/judge.js";
import type { Clock } from "../../core/ports.js";
import type { Bill, Budget, BudgetShare, Reservation } from "./budget-share.js";
import { mostCostOf } from "./cost.js";
import { haltReasons } from "./halt-reasons.js";
import type { TokenCounts } from "./providers/provider.js";

const DAY_MILLISECONDS = 86_400_000;

/** All that limits a piece of work: a budget of its own, and the daily caps that it shares with other work. */
export interface Limits extends Budget {
  dailyCaps?: SharedCap[];
}

export interface PaidCall<Result> {
  spec: JudgeSpec;
  /** The most that it can use. It is worked out only where there is a limit. */
  tokens(): Pick<TokenCounts, "input" | "output">;
  /** Once it fires, the call is not made. */
  stop: AbortSignal;
  /** With no `usd`, or if it throws, the call counts in full. It is `refused` if the provider did no work. */
  send(): Promise<{ result: Result; usd?: number | null; bill?: Bill; refused?: boolean }>;
}

/** Neither is set if the call was stopped. */
export interface Payment<Result> {
  result?: Result;
  halt?: Halt;
}

interface Account {
  budget: Budget;
  unit: "usd" | "calls";
  haltOf(spent: number): Halt;
}

type Held = Account & Extract<Reservation, { status: "reserved" }>;

/** Every paid call goes through one of these, which makes it only if each of its limits has room for it. */
export class Spender {
  constructor(
    private readonly limits: Limits,
    private readonly clock: Clock,
    private readonly shareOf: (budget: Budget) => BudgetShare,
  ) {}

  async pay<Result>({ spec, tokens, stop, send }: PaidCall<Result>): Promise<Payment<Result>> {
    const isLimited = this.limits.usd < Infinity || Boolean(this.limits.dailyCaps?.length);
    const most = isLimited ? await mostCostOf(tokens(), spec, this.clock.now()) : null;
    if (most === null && this.limits.usd < Infinity) return { halt: haltReasons.noPrice(spec) };
    const inFull = { usd: most ?? 0, calls: 1 };
    const held: Held[] = [];
    let cost = { usd: 0, calls: 0 };
    let bill: Bill | undefined;
    try {
      // Always in the same order, so that no two calls wait for each other.
      for (const account of this.accounts(spec, most)) {
        const reservation = await this.shareOf(account.budget).reserve(inFull[account.unit], stop);
        if (reservation.status === "exhausted") return { halt: account.haltOf(reservation.spentUsd) };
        if (reservation.status === "stopped") return {};
        held.push({ ...account, ...reservation });
      }
      if (stop.aborted) return {};
      cost = inFull;
      const sent = await send();
      cost = sent.refused ? { usd: 0, calls: 0 } : { usd: sent.usd ?? inFull.usd, calls: 1 };
      bill = sent.bill;
      return { result: sent.result };
    } finally {
      await Promise.all(held.map(({ settle, unit }, index) => settle(cost[unit], index === 0 ? bill : undefined)));
    }
  }

  private accounts({ price }: JudgeSpec, most: number | null): Account[] {
    const { dailyCaps = [], ...own } = this.limits;
    const now = this.clock.now();
    const until = new Date((Math.floor(now / DAY_MILLISECONDS) + 1) * DAY_MILLISECONDS).toISOString();
    // A request can give any price, even 0, so that alone does not hold it to a cap.
    const units = (["usd", "calls"] as const).filter((unit) =>
      unit === "usd" ? most !== null : most === null || price,
    );
    const daily = dailyCaps.flatMap((cap) =>
      units.map(
        (unit): Account => ({
          budget: { ...own, runId: dayLedger(cap, unit, now), usd: unit === "usd" ? cap.dailyBudget : cap.dailyCalls },
          unit,
          haltOf: (spent) =>
            haltReasons.overDailyCap(cap, until, unit === "usd" ? { spent, next: most ?? 0 } : undefined),
        }),
      ),
    );
    const haltOf = (spentUsd: number): Halt => haltReasons.overBudget({ budgetUsd: own.usd, spentUsd }, most ?? 0);
    return [{ budget: own, unit: "usd", haltOf }, ...daily];
  }
}

/** No run's id has a slash. */
export function dayLedger(
  { monitorId = "server" }: Pick<SharedCap, "monitorId">,
  unit: Account["unit"],
  time: number,
): string {
  return `${new Date(time).toISOString().slice(0, 10)}/${monitorId}/${unit}`;
}
