import {
  agentDayKey,
  type Entry,
  HAND_PICKED,
  type Mark,
  type ScoreBatch,
  UNDATED,
} from "../../core/catalog/rollups.js";
import { type Case, UNNAMED_AGENT } from "../../core/model/case.js";
import type { Series } from "../../core/model/dashboard.js";
import { FORMAT_VERSION } from "../../core/model/format.js";
import { clusterIdsOf } from "../../core/model/report.js";
import type { CaseResult } from "../../core/model/result.js";
import { isHandPicked } from "../../core/model/search.js";
import { groupBy } from "../../core/util/collections.js";
import { hashOf } from "../../core/util/hash.js";
import { toJson } from "../../core/util/json.js";
import { headOf } from "../../core/util/text.js";
import { selectionOf } from "../../diagnose/history/selection.js";
import type { EvaluatedCase, ReportedRun } from "../../engine/files/result-files.js";
import { baseId } from "../../ingest/case-ids.js";

/** With these bounds a batch fits in a Firestore document. */
const MARKS_A_BATCH = 1200;
const CLUSTERS_A_MARK = 20;
const TRACES_AN_ENTRY = 10;
const VERSION_LENGTH = 200;

export type PlacedEntry = Pick<ScoreBatch, "agent" | "day"> & { entry: Entry };

export function shortHash(...parts: string[]): string {
  return hashOf(...parts).slice(0, 16);
}

/** An entry for each day on which the case has a trace. It counts on the first. */
export function placeEntries({ case: subject, result }: EvaluatedCase, series: Series[]): PlacedEntry[] {
  const { id, scope, conversationId, agent, agentVersion, startTime } = subject;
  const entry = {
    caseId: shortHash(id),
    group: scope === "trace" && conversationId !== null ? shortHash(conversationId) : null,
    version: agentVersion && headOf(agentVersion, VERSION_LENGTH),
    time: startTime,
    marks: series.map((each) => markOf(result, each)),
  };
  return identitiesByDay(subject).map(([day, identities], index) => ({
    agent: agent ?? UNNAMED_AGENT,
    day,
    entry: { ...entry, identities, beganEarlier: index > 0 || undefined },
  }));
}

/** `first` is the place in the run of the first of these cases, so that doing them again makes the same batches. */
export function batchesOf(run: ReportedRun, series: Series[], first: number, placed: PlacedEntry[]): ScoreBatch[] {
  const size = Math.ceil(MARKS_A_BATCH / series.length);
  const selection = selectionIn(run);
  const ofRun = { formatVersion: FORMAT_VERSION, runId: run.id, generation: run.reported, selection } as const;
  return [...groupBy(placed, agentDayKey)].flatMap(([key, own]) =>
    Array.from({ length: Math.ceil(own.length / size) }, (_, part) => ({
      ...ofRun,
      id: hashOf(run.id, `${run.reported}/${first}/${part}`, key),
      runCreatedAt: run.createdAt,
      agent: own[0].agent,
      day: own[0].day,
      series,
      entries: own.slice(part * size, (part + 1) * size).map(({ entry }) => entry),
    })),
  );
}

function selectionIn(run: ReportedRun): string | undefined {
  const { filters, knownFailures } = run.options;
  if (filters.ids?.length || (isHandPicked(run) && !run.monitor)) return HAND_PICKED;
  const selection = selectionOf(run.options);
  // A run that is told which cases failed finds causes that another would not.
  return knownFailures ? shortHash(selection ?? "", toJson(knownFailures.when)) : selection;
}

/**
 * An id may be used again, and gets a repeat mark in some runs only. So a case is known by its traces, of which
 * earlier and later ones can still arrive, and one with no trace by its id and its words.
 */
function identitiesByDay(subject: Case): [day: string, identities: string[]][] {
  const { scope, id, agentVersion, startTime, traceIds, timelines = [], messages } = subject;
  const firstDay = startTime?.slice(0, 10) ?? UNDATED;
  if (traceIds.length === 0) return [[firstDay, [shortHash(scope, baseId(id), toJson([agentVersion, messages]))]]];
  const days = new Map(timelines.map((timeline) => [timeline.traceId, timeline.startTime?.slice(0, 10)]));
  const byDay = groupBy(traceIds, (traceId) => (traceId !== traceIds[0] && days.get(traceId)) || firstDay);
  return [...byDay].map(([day, own]) => [day, own.slice(0, TRACES_AN_ENTRY).map((each) => shortHash(scope, each))]);
}

function markOf(result: CaseResult, { metric, computed }: Series): Mark {
  const { scores, losses, diagnosis } = result;
  const { status = "error", score = null, passed = null } = scores[metric] ?? {};
  if (score === null) return { value: status === "error" ? "error" : "skipped" };
  // A cause spans metrics, so any series must be able to count all its cases. A measured figure has only its own.
  const counted = computed
    ? losses.flatMap((loss) => (loss.metric === metric ? [loss.clusterId] : []))
    : clusterIdsOf(result);
  // What is "not a failure" still occurs, and whoever undoes that should see how often.
  const dismissed = scores[metric]?.verdicts?.flatMap((verdict) => verdict.dismissed ?? []) ?? [];
  const clusters = [...new Set([...counted, ...dismissed])];
  return {
    value: score,
    passed: passed ?? undefined,
    clusters: clusters.length > 0 ? clusters.slice(0, CLUSTERS_A_MARK) : undefined,
    explained: (clusters.length > 0 && clusters[0] === diagnosis?.clusterId) || undefined,
  };
}
