import { type CoverageGap, type CoverageReport, requiredSignalSchema } from "../../core/model/coverage.js";
import { sumBy } from "../../core/util/collections.js";
import { PRODUCERS, type ProducerId, producerIdSchema } from "../telemetry/producers/index.js";
import { formatSchema } from "../telemetry/signal.js";
import { CAUSES, fixFor } from "./causes.js";
import { type Census, type Counts, causeSchema } from "./census.js";

type Counted = Counts & { id: ProducerId };

const WHOLE_CONVERSATIONS: ProducerId[] = ["chat", "evaluation", "table", "session-log", "simulation"];

/** What a census means for someone who wants these metrics. */
export function coverageReport({ producers, unrelated, sessionGaps = [] }: Census, metrics: string[]): CoverageReport {
  const all = producerIdSchema.options
    .flatMap((id) => (producers[id] ? [{ ...producers[id], id }] : []))
    .sort((a, b) => b.count - a.count);
  const sum = (countOf: (counted: Counted) => number | undefined): number =>
    sumBy(all, (counted) => countOf(counted) ?? 0);
  const total = sum(({ count }) => count);
  const conversations = sum(({ id, count }) => (WHOLE_CONVERSATIONS.includes(id) ? count : 0));
  return {
    traces: total - conversations,
    conversations,
    unusable: sum(({ unusable }) => unusable),
    unrelated,
    formats: formatSchema.options
      .map((name) => ({ name, count: sum(({ formats }) => formats[name]) }))
      .filter(({ count }) => count > 0),
    producers: all.map(({ id, count, instrumentation }) => ({ name: PRODUCERS[id].name, count, instrumentation })),
    signals: requiredSignalSchema.options.map((name) => {
      const present = sum((counted) => counted.present[name]);
      const supplied = name === "gen_ai.tool.definitions.parameters" ? sum((counted) => counted.supplied) : 0;
      return { name, present, share: total === 0 ? 0 : present / total, supplied };
    }),
    gaps: gapsOf(all, metrics).sort((a, b) => Number(b.metrics.length > 0) - Number(a.metrics.length > 0)),
    sessionGaps: sessionGaps.toSorted((a, b) => b.count - a.count),
  };
}

function gapsOf(all: Counted[], metrics: string[]): CoverageGap[] {
  return causeSchema.options.flatMap((cause) =>
    all.flatMap(({ id, causes, count: of }): CoverageGap[] => {
      const [count, fix] = [causes[cause], fixFor(cause, id)];
      if (!count || !fix) return [];
      const { title, effect, limits } = CAUSES[cause];
      const signals = requiredSignalSchema.options.filter((name) =>
        cause === "no_content" ? name.endsWith(".messages") : name === cause,
      );
      const limited = metrics.filter((name) => limits?.test(name));
      return [{ producer: PRODUCERS[id].name, title, signals, count, of, metrics: limited, effect, fix }];
    }),
  );
}
