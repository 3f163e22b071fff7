import { useQuery } from "@tanstack/preact-query";
import type { JSX } from "preact";
import type { RunView } from "../../../functions/api/runs/view.js";
import type { RunState } from "../../../shared/core/model/summary.js";
import { Badge, type Tone } from "../../../shared/ui/components/badge.js";
import { Notice } from "../../../shared/ui/components/notice.js";
import { cache } from "../api/cache.js";
import { addressOf, api, call } from "../api/client.js";
import type { Query } from "../api/hooks.js";
import { useRefresh, WHILE_RUNNING } from "../api/refresh.js";
import { isMissing } from "../components/loaded.js";

/** "Finished" says nothing of the agent, as "succeeded" would seem to. */
const STATES: Record<RunState | "interrupted" | "errored", [string, Tone]> = {
  running: ["Running", "info"],
  succeeded: ["Finished", "neutral"],
  errored: ["Has errors", "warn"],
  interrupted: ["Interrupted", "warn"],
  paused: ["Paused", "warn"],
  cancelled: ["Cancelled", "warn"],
  failed: ["Run failed", "bad"],
};

/** Follows a run for as long as it can change: a stopped one may be resumed elsewhere, or go on by itself. */
export function useRun(id: string): Query<RunView> {
  const every = useRefresh();
  const [route, args] = [api.runs[":run"], { param: { run: id } }];
  const queryKey = [addressOf(route, args)];
  return useQuery({
    queryKey,
    async queryFn() {
      const run = await call(route.$get, args);
      const before = cache.getQueryData<RunView>(queryKey);
      if (before && JSON.stringify(before.summary) !== JSON.stringify(run.summary)) forgetResults(run.id);
      return run;
    },
    refetchInterval: ({ state: { data, error } }) =>
      !isMissing(error) && (data?.state === "running" ? WHILE_RUNNING : Boolean(data?.resumable) && every()),
  });
}

/** What was read of a run's earlier results would otherwise be shown until the new ones had loaded. */
function forgetResults(run: string): void {
  const below = `${addressOf(api.runs[":run"], { param: { run } })}/`;
  void cache.resetQueries({ predicate: ({ queryKey }) => String(queryKey[0]).startsWith(below) });
}

export function RunStateBadge({ run: { state, interrupted, resumable, progress } }: { run: RunView }): JSX.Element {
  const [label, tone] = STATES[interrupted ? "interrupted" : state === "succeeded" && resumable ? "errored" : state];
  return (
    <Badge tone={tone}>
      {label}
      {progress && ` ${Math.floor(progress.share * 100)}%`}
    </Badge>
  );
}

export function RunProgress({
  progress: { activity, share },
}: {
  progress: NonNullable<RunView["progress"]>;
}): JSX.Element {
  return (
    <div class="progress">
      <p>
        <strong role="status">{activity}…</strong> <span class="muted number">{Math.floor(share * 100)}%</span>
      </p>
      <progress aria-label="Progress" value={share} />
    </div>
  );
}

/** Why a run that is not under way has nothing to show. */
export function NoResults({ run: { state, interrupted, reason, resumable } }: { run: RunView }): JSX.Element {
  return (
    <Notice
      tone={state === "failed" ? "bad" : "warn"}
      title={interrupted ? "This run was interrupted" : "This run ended before it had results"}
    >
      <p dir="auto">
        {interrupted ? "The command that started it has stopped, and nothing is working on it." : reason}
      </p>
      {resumable && <p>Resuming it keeps the work that is done.</p>}
    </Notice>
  );
}
