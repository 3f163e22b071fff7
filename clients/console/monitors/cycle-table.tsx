import type { JSX } from "preact";
import type { Cycle, Monitor } from "../../../shared/core/model/monitor.js";
import { countOf, formatCount } from "../../../shared/core/wording/figures.js";
import { formatSeconds } from "../../../shared/live/monitors/wording.js";
import { Badge } from "../../../shared/ui/components/badge.js";
import { Empty, Panel } from "../../../shared/ui/components/panel.js";
import type { Column } from "../../../shared/ui/components/table.js";
import { api } from "../api/client.js";
import { useGet } from "../api/hooks.js";
import { useRefresh } from "../api/refresh.js";
import { PagedTable, RowLink } from "../components/data-table.js";
import { Loaded } from "../components/loaded.js";
import { TimeAgo } from "../components/time.js";
import { useAddress } from "../shell/address.js";
import { links } from "../shell/links.js";
import { leftOut, unjudged } from "./wording.js";

const PER_PAGE = 15;

export function Errored({ count }: { count: number }): JSX.Element {
  return <span class={count > 0 ? "text-bad" : undefined}>{formatCount(count)}</span>;
}

function CycleName({ cycle: { number, runId, endedAt, counts, reason, scope } }: { cycle: Cycle }): JSX.Element {
  const name = `Cycle ${formatCount(number)}`;
  const wentOn = counts.continued > 0 && `${countOf(counts.continued, scope)} went on after an earlier cycle`;
  return (
    <>
      <p class="chips">
        {runId ? <RowLink href={links.run(runId)}>{name}</RowLink> : <strong>{name}</strong>}
        {!endedAt && <Badge tone="info">Running</Badge>}
        <span class="muted small">{[leftOut(counts), unjudged(counts), wentOn].filter(Boolean).join(", ")}</span>
      </p>
      <p class={counts.errored > 0 ? "small text-bad" : "small muted"} dir="auto">
        {reason}
      </p>
    </>
  );
}

const COLUMNS: Column<Cycle>[] = [
  { title: "Cycle", kind: "main", cell: (cycle) => <CycleName cycle={cycle} /> },
  { title: "Seen", kind: "number", cell: ({ counts, scope }) => countOf(counts.seen, scope) },
  { title: "Filtered out", kind: "number", cell: ({ counts }) => formatCount(counts.filtered) },
  { title: "Sampled", kind: "number", cell: ({ counts }) => formatCount(counts.sampled) },
  { title: "Judged", kind: "number", cell: ({ counts }) => formatCount(counts.judged) },
  { title: "Errored", kind: "number", cell: ({ counts }) => <Errored count={counts.errored} /> },
  { title: "Started", cell: ({ startedAt }) => <TimeAgo time={startedAt} /> },
];

export function Cycles({ monitor: { id, agent, checkedAt, idleSeconds } }: { monitor: Monitor }): JSX.Element {
  const query = { cursor: useAddress().query.cursor, limit: PER_PAGE };
  const cycles = useGet(api.monitors[":id"].cycles, { param: { id }, query }, { keep: true, refresh: useRefresh() });
  const looked = checkedAt && (
    <span class="muted">
      Last looked <TimeAgo time={checkedAt} />
    </span>
  );
  return (
    <Panel title="Cycles" note="A look that finds no finished session makes no cycle." action={looked}>
      <Loaded query={cycles}>
        {(page) =>
          page.items.length === 0 ? (
            <Empty>
              No cycle to show. The next comes once a session of <bdi>{agent}</bdi> has been idle for{" "}
              {formatSeconds(idleSeconds)}.
            </Empty>
          ) : (
            <PagedTable label="Cycles" columns={COLUMNS} page={page} />
          )
        }
      </Loaded>
    </Panel>
  );
}
