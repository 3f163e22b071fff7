import { z } from "zod";
import { ApiFault, backoffSchema, retrying, waitUntil } from "../sources/retries.js";
import type { Turn } from "../sources/source-reader.js";
import type { CloudTraceApi, Page, TraceQuery } from "./api.js";
import { isBucketMissing, refusalOf, retryKindInTraceApi } from "./faults.js";
import { GET_UNITS, LIST_UNITS, MINUTE, PAGE_SIZE, PER_MINUTE, type Service } from "./quotas.js";

const spendingSchema = z.array(z.object({ at: z.number(), units: z.int() }));

/** What one task must know of the requests of the task before it. */
export const paceSchema = backoffSchema.extend({
  /** What the last minute's requests cost, oldest first. */
  spent: z.object({ trace: spendingSchema, logging: spendingSchema }),
});
type Pace = z.infer<typeof paceSchema>;

interface RequestSetup extends Pick<Turn, "project" | "clock" | "signal" | "deadline"> {
  api: CloudTraceApi;
  /** Kept up to date in place. */
  pace: Pace;
}

/** Sends requests inside the quotas, and again after a passing fault. */
export class Requests {
  constructor(private readonly setup: RequestSetup) {}

  listTraces(query: Omit<TraceQuery, "pageSize">): Promise<Page> {
    const { api, project } = this.setup;
    return this.send("trace", LIST_UNITS, () => api.listTraces(project, { ...query, pageSize: PAGE_SIZE[query.view] }));
  }

  /** Those of the traces that exist. */
  async getTraces(ids: string[]): Promise<unknown[]> {
    const { api, project } = this.setup;
    const traces = new Map<string, unknown[]>();
    const get = async (id: string): Promise<void> => {
      try {
        traces.set(id, [await api.getTrace(project, id)]);
      } catch (error) {
        if (!(error instanceof ApiFault) || error.status !== 404 || isBucketMissing(error)) throw error;
        traces.set(id, []);
      }
    };
    await this.send("trace", ids.length * GET_UNITS, async () => {
      const results = await Promise.allSettled(ids.filter((id) => !traces.has(id)).map(get));
      for (const result of results) if (result.status === "rejected") throw result.reason;
    });
    return [...traces.values()].flat();
  }

  listEntries(filter: string, pageToken: string | null): Promise<Page> {
    const { api, project } = this.setup;
    return this.send("logging", 1, () => api.listEntries(project, { filter, pageToken, pageSize: PAGE_SIZE.entries }));
  }

  waitUntil(time: number): Promise<void> {
    return waitUntil(this.setup, time);
  }

  /** Holds the next request back. */
  pause(milliseconds: number): void {
    this.setup.pace.notBefore = this.setup.clock.now() + milliseconds;
  }

  private async send<Answer>(service: Service, units: number, request: () => Promise<Answer>): Promise<Answer> {
    const { pace, clock, project } = this.setup;
    const paced = async (): Promise<Answer> => {
      await this.waitUntil(this.freeAt(service, units));
      return request().finally(() => {
        // Counted from the answer, since the service may have counted it at any moment up to then.
        const at = clock.now();
        pace.spent[service] = [...pace.spent[service].filter((earlier) => earlier.at > at - MINUTE), { at, units }];
      });
    };
    return retrying(this.setup, pace, retryKindInTraceApi, paced).catch((error: unknown) => {
      throw error instanceof ApiFault ? refusalOf(error, service, project) : error;
    });
  }

  /** When these units and those of the minute before them fit the quota. */
  private freeAt(service: Service, units: number): number {
    let total = units;
    for (const earlier of this.setup.pace.spent[service].toReversed()) {
      total += earlier.units;
      if (total > PER_MINUTE[service]) return earlier.at + MINUTE;
    }
    return 0;
  }
}
