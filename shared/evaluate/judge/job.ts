import { randomUUID } from "node:crypto";
import { LEDGERS } from "../../core/catalog/budgets.js";
import type { Halt, JudgeSpec, SharedCap } from "../../core/model/judge.js";
import type { Answers, Catalog, Clock, Log, Table, Worker } from "../../core/ports.js";
import { sumBy } from "../../core/util/collections.js";
import type { Role } from "./credentials.js";
import type { Model } from "./judge.js";
import { createJudges } from "./judges.js";

/** Paid work outside a run. Its models share one budget, and when one halts, all do. */
export interface Job {
  open(spec: JudgeSpec, contextTokens: number, role?: Role): Model;
  halt: Halt | null;
}

export interface JobOptions {
  /** In US dollars. */
  budget?: number;
  /** Jobs with the same ledger share one budget. */
  ledger?: JobLedger;
  /** A server's caps, with the catalog that holds their ledgers. */
  shared?: { dailyCaps: SharedCap[]; catalog: Pick<Catalog, "update"> };
  signal?: AbortSignal;
}

export function startJob(
  { worker, ...ports }: { answers: Answers; clock: Clock; log: Log; worker: Worker },
  env: NodeJS.ProcessEnv,
  { budget: usd = Infinity, ledger = new JobLedger(), shared, signal = new AbortController().signal }: JobOptions,
): Job {
  const id = randomUUID();
  const judges = createJudges(ports, env);
  const catalog: Pick<Catalog, "update"> = {
    update: (table, key, change) => (shared && key !== ledger.id ? shared.catalog : ledger).update(table, key, change),
  };
  const budget = { usd, dailyCaps: shared?.dailyCaps, runId: ledger.id, catalog, worker };
  const onHalt = async (halt: Halt): Promise<void> => {
    job.halt = halt;
  };
  const job: Job = {
    halt: null,
    open: (spec, contextTokens, role) =>
      judges.open({ spec, role, contextTokens, haltScope: id, payer: `${id}/job`, budget, halt: null, onHalt, signal }),
  };
  return job;
}

/** The ledger of a budget that does not outlast its process. */
export class JobLedger {
  readonly id = randomUUID();
  #kept: unknown;

  async update<Row>(
    { schema }: Table<Row>,
    _key: string,
    change: (row?: Row) => Row | undefined,
  ): Promise<Row | undefined> {
    const row = this.#kept === undefined ? undefined : schema.parse(this.#kept);
    const changed = change(row) ?? row;
    this.#kept = changed;
    return changed;
  }

  /** With what is set aside for calls in flight. */
  spentUsd(): number {
    const claims = this.#kept === undefined ? {} : LEDGERS.schema.parse(this.#kept).claims;
    return sumBy(Object.values(claims), ({ usd }) => usd);
  }
}

/** A job is no run, so the words about resuming one would mislead. */
export function whyHalted({ code, reason }: Halt): string {
  return code === "over_budget" ? "The budget allows no further call." : reason;
}
