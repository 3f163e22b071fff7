import { randomUUID } from "node:crypto";
import pLimit from "p-limit";
import { type Claim, LEDGERS, type Ledger, type PaidModel } from "../../core/catalog/budgets.js";
import { FORMAT_VERSION } from "../../core/model/format.js";
import { addUsage, NO_USAGE, type Usage } from "../../core/model/judge.js";
import type { Catalog, Clock, Worker } from "../../core/ports.js";
import { sumBy } from "../../core/util/collections.js";
import { DEADLINE_MINUTES } from "./providers/connect.js";

/** A claim takes in this many more calls, so that instances seldom write the one row that they share. */
const SPARE_CALLS = 16;
/** But no more than this share of what is left, since a process that dies takes its claim with it. */
const SPARE_SHARE = 0.02;
const RENEWAL_MILLISECONDS = 60_000;
/** A claim is open for longer than the last call that can start before its renewal. */
const OPEN_MILLISECONDS = 2 * RENEWAL_MILLISECONDS + DEADLINE_MINUTES * 60_000;
const POLL_MILLISECONDS = 1000;

/** A limit, and the ledger in which the processes that spend under it keep their claims. */
export interface Budget {
  /** Infinite where spending is only recorded. */
  usd: number;
  runId: string;
  catalog: Pick<Catalog, "update">;
  worker: Worker;
}

export interface Bill {
  model: PaidModel;
  usage: Usage;
}

export type Reservation =
  /** `settle` must be called once, with what the call cost. */
  | { status: "reserved"; settle(usd: number, bill?: Bill): Promise<void> }
  | { status: "exhausted"; spentUsd: number; budgetUsd: number }
  | { status: "stopped" };

/**
 * One process's share of a budget. The most that a call can cost is claimed in the ledger before the call
 * is made, and the claims never add up to more than the budget, so neither a race nor a crash can overspend it.
 */
export class BudgetShare {
  readonly #id = randomUUID().slice(0, 13);
  readonly #budget: Budget;
  readonly #clock: Clock;
  readonly #inTurn = pLimit(1);
  /** One for each call in flight. */
  readonly #reserved = new Set<{ usd: number }>();
  #spent = 0;
  #billed: Claim["billed"];
  /** What the ledger is known to hold for this share, and since when. */
  #claimed = { usd: 0, at: 0 };
  #isOpen = false;
  #waiting = 0;
  /** Wakes the call that waits for room. It is made only for such a call, since aborting is slow. */
  #settlement: AbortController | undefined;

  constructor(budget: Budget, clock: Clock) {
    this.#budget = budget;
    this.#clock = clock;
  }

  /** Waits for as long as calls in flight, here or elsewhere, may give back enough. */
  async reserve(usd: number, stop: AbortSignal): Promise<Reservation> {
    this.#waiting++;
    try {
      return await this.#inTurn(() => this.#reserveNext(usd, stop));
    } finally {
      this.#waiting--;
      await this.#closeIfIdle();
    }
  }

  async #reserveNext(usd: number, stop: AbortSignal): Promise<Reservation> {
    while (!stop.aborted) {
      const isFresh = this.#clock.now() < this.#claimed.at + RENEWAL_MILLISECONDS;
      const isCovered = this.#budget.usd === Infinity || this.#committed() + usd <= this.#claimed.usd;
      if (this.#isOpen && isFresh && isCovered) return this.#hold(usd);
      this.#settlement ??= new AbortController();
      const [{ signal: settled }, hadCalls] = [this.#settlement, this.#reserved.size > 0];
      const { granted, others } = await this.#claim(usd);
      if (granted) return this.#hold(usd);
      if (!hadCalls && !others.some((claim) => this.#mayGiveBack(claim)))
        return { status: "exhausted", spentUsd: totalUsd(others) + this.#spent, budgetUsd: this.#budget.usd };
      if (!settled.aborted) await this.#clock.sleep(POLL_MILLISECONDS, settled);
    }
    return { status: "stopped" };
  }

  #hold(usd: number): Reservation {
    const held = { usd };
    this.#reserved.add(held);
    return {
      status: "reserved",
      settle: (cost, bill) => {
        this.#reserved.delete(held);
        this.#spent += cost;
        if (bill) this.#note(bill);
        this.#settlement?.abort();
        this.#settlement = undefined;
        return this.#closeIfIdle();
      },
    };
  }

  #note({ model, usage }: Bill): void {
    this.#billed = { ...this.#billed, [model]: addUsage(this.#billed?.[model] ?? NO_USAGE, usage) };
  }

  #committed(): number {
    return this.#spent + totalUsd([...this.#reserved]);
  }

  #mayGiveBack({ open }: Claim): boolean {
    return open !== undefined && open.until > this.#clock.now() && !this.#budget.worker.isGone(open.worker);
  }

  /** Claims enough for one more call. Without one, or if there is not enough, it gives back all that it can. */
  async #claim(usd?: number): Promise<{ granted: boolean; others: Claim[] }> {
    const { catalog, runId, worker, usd: cap } = this.#budget;
    const at = this.#clock.now();
    const open = { worker: worker.id, until: at + OPEN_MILLISECONDS };
    let outcome = { granted: false, others: [] as Claim[] };
    // A write that fails may or may not have been made.
    this.#claimed = { usd: 0, at: 0 };
    this.#isOpen = true;
    const ledger = await catalog.update(LEDGERS, runId, (current): Ledger | undefined => {
      const { [this.#id]: earlier, ...rest } = current?.claims ?? {};
      const [others, committed] = [Object.values(rest), this.#committed()];
      const left = cap - totalUsd(others) - committed;
      const granted = usd !== undefined && usd <= left;
      outcome = { granted, others };
      const own: Claim = granted
        ? { usd: committed + usd + Math.min(usd * SPARE_CALLS, (left - usd) * SPARE_SHARE), open }
        : { usd: committed, open: this.#reserved.size > 0 ? open : undefined };
      if (!granted && own.usd === (earlier?.usd ?? 0) && !own.open === !earlier?.open) return undefined;
      return {
        formatVersion: FORMAT_VERSION,
        runId,
        claims: { ...rest, [this.#id]: { ...own, billed: this.#billed } },
      };
    });
    const own = ledger?.claims[this.#id];
    this.#claimed = { usd: outcome.granted ? (own?.usd ?? 0) : 0, at };
    this.#isOpen = own?.open !== undefined;
    return outcome;
  }

  async #closeIfIdle(): Promise<void> {
    const isIdle = (): boolean => this.#isOpen && this.#waiting + this.#reserved.size === 0;
    if (!isIdle()) return;
    // If this fails the claim stays too high, which is safe, and better than losing an answer that is paid for.
    await this.#inTurn(async () => isIdle() && this.#claim()).catch(() => undefined);
  }
}

function totalUsd(amounts: { usd: number }[]): number {
  return sumBy(amounts, ({ usd }) => usd);
}
