import { z } from "zod";
import { groupBy } from "../../../core/util/collections.js";
import type { Signal } from "../../telemetry/signal.js";
import { isoOf } from "../../telemetry/time.js";
import { gatherSpans } from "../../telemetry/traces/gather-spans.js";
import { spanTree } from "../../telemetry/traces/span-tree.js";
import { nameOf } from "../../telemetry/values.js";
import type { ListedSpan } from "./span-api.js";

export const sightingSchema = z.object({
  /** As the service spells it. */
  id: z.string(),
  /** Null if none of its spans could be read. */
  start: z.number().nullable(),
  end: z.number().nullable(),
  spans: z.int(),
  hasRoot: z.boolean(),
  conversation: z.string().nullable(),
  /** The attribute that holds the conversation's id, and when its span began. */
  named: z.object({ label: z.string().optional(), at: z.number() }).nullable(),
});

/** What is known of one trace. */
export type Sighting = z.infer<typeof sightingSchema>;

export function signalsOf(spans: ListedSpan[]): Signal[] {
  return spans.flatMap(({ items }) => items).flatMap((item) => (item.type === "signal" ? [item.signal] : []));
}

const timeOf = (instant: string): number => Date.parse(isoOf(instant) ?? "") || 0;

/** What a page shows of each of its traces, whose other spans may be on other pages. */
export function sightingsOf(page: ListedSpan[]): Sighting[] {
  return [...groupBy(page, ({ traceId }) => traceId)].map(([id, listed]) => {
    const spans = gatherSpans(signalsOf(listed));
    const [outermost] = spanTree(spans)
      .filter((node) => node.conversationId !== undefined && node.parent?.conversationId === undefined)
      .sort((a, b) => timeOf(a.span.start) - timeOf(b.span.start));
    const holds = ([key, value]: [string, unknown]): boolean =>
      /(conversation|session|thread|chat)[._-]?id$/i.test(key) && nameOf(value) === outermost?.conversationId;
    return {
      id,
      start: extreme(Math.min, ...spans.map(({ start }) => timeOf(start))),
      end: extreme(Math.max, ...spans.map(({ start, end }) => timeOf(end ?? start))),
      spans: listed.length,
      hasRoot: listed.some(({ isRoot }) => isRoot),
      conversation: outermost?.conversationId ?? null,
      named: outermost
        ? { label: Object.entries(outermost.span.attributes).find(holds)?.[0], at: timeOf(outermost.span.start) }
        : null,
    };
  });
}

/** The earliest span that names a conversation is right, since a sub-agent makes up its own. */
export function addSightings(known: Map<string, Sighting>, more: Sighting[]): void {
  for (const seen of more) {
    const before = known.get(seen.id) ?? { ...seen, spans: 0 };
    const [earlier, later] = [before, seen].map(({ named }) => named?.at ?? Number.POSITIVE_INFINITY);
    const isOuter = Number(later) < Number(earlier) || (later === earlier && seen.hasRoot);
    known.set(seen.id, {
      ...(isOuter ? seen : before),
      start: extreme(Math.min, before.start, seen.start),
      end: extreme(Math.max, before.end, seen.end),
      spans: before.spans + seen.spans,
      hasRoot: before.hasRoot || seen.hasRoot,
    });
  }
}

function extreme(pick: typeof Math.min, ...times: (number | null)[]): number | null {
  const known = times.filter((time) => time !== null);
  return known.length > 0 ? pick(...known) : null;
}
