import type { JSX } from "preact";
import type { Scope } from "../../../shared/core/model/case.js";
import type { CycleCounts, Monitor } from "../../../shared/core/model/monitor.js";
import { formatCount } from "../../../shared/core/wording/figures.js";
import { describeBadRatings, describeFilters, formatSeconds } from "../../../shared/live/monitors/wording.js";
import { Facts } from "../../../shared/ui/components/facts.js";
import { Notice } from "../../../shared/ui/components/notice.js";
import { Stat } from "../../../shared/ui/components/stat.js";
import { api } from "../api/client.js";
import { useGet } from "../api/hooks.js";
import { useRefresh } from "../api/refresh.js";
import { links } from "../shell/links.js";
import { Page, Pending } from "../shell/page.js";
import { AlertHistory, OpenAlerts } from "./alerts.js";
import { CycleCharts } from "./cycle-charts.js";
import { Cycles, Errored } from "./cycle-table.js";
import { MonitorActions } from "./monitor-actions.js";
import { RatedSessions } from "./rated-sessions.js";
import { MonitorStatus } from "./status.js";
import { useMetricTitle } from "./titles.js";
import { describeSample, describeSource, leftOut, totalsOf, unjudged } from "./wording.js";

export const CRUMBS: [string, string][] = [["Monitors", links.monitors()]];

export function MonitorPage({ id }: { id: string }): JSX.Element {
  const query = useGet(api.monitors[":id"], { param: { id } }, { refresh: useRefresh() });
  return (
    <Pending title="Monitor" crumbs={CRUMBS} query={query}>
      {(monitor) => (
        <Page
          title={monitor.name}
          crumbs={CRUMBS}
          badges={<MonitorStatus monitor={monitor} />}
          note={<Settings monitor={monitor} />}
          actions={<MonitorActions monitor={monitor} />}
        >
          {monitor.problem && (
            <Notice tone="bad" title="This monitor cannot work">
              <p dir="auto">{monitor.problem}</p>
              <p>It goes on by itself once that is mended, and what it watches waits until then.</p>
            </Notice>
          )}
          <OpenAlerts monitor={monitor} />
          {monitor.state === "paused" && (
            <Notice tone="warn" title="This monitor is paused">
              <p>Sessions that finish during the pause are seen after it.</p>
            </Notice>
          )}
          {totalsOf(monitor).map(([scope, totals]) => (
            <Totals key={scope} scope={scope} totals={totals} />
          ))}
          <CycleCharts monitor={monitor} />
          <RatedSessions monitor={monitor} />
          <Cycles monitor={monitor} />
          <AlertHistory monitor={monitor} />
        </Page>
      )}
    </Pending>
  );
}

function Settings({ monitor }: { monitor: Monitor }): JSX.Element {
  const { agent, metrics, filters, cap, badRatings } = monitor;
  const titleOf = useMetricTitle();
  return (
    <Facts
      facts={[
        ["Agent", agent],
        ["Source", describeSource(monitor)],
        ["Writes back", monitor.writeBack ? "scores and diagnoses" : null],
        ["Metrics", metrics?.map(titleOf).join(", ") ?? "the defaults"],
        ["Filters", describeFilters(filters)],
        ["Sample", `${describeSample(monitor)}, at most ${formatCount(cap)} a cycle`],
        ["Also diagnoses", badRatings && `sessions whose rating ${describeBadRatings(badRatings)}`],
        ["Idle time", formatSeconds(monitor.idleSeconds)],
        ["Looks every", formatSeconds(monitor.everySeconds)],
        ["Silence alert after", formatSeconds(monitor.alertAfterSeconds)],
      ]}
    />
  );
}

function Totals({ scope, totals }: { scope: Scope; totals: CycleCounts }): JSX.Element {
  const { seen, filtered, sampled, judged, errored, continued } = totals;
  const wentOn =
    continued > 0
      ? `; ${formatCount(continued)} went on afterwards, and ${formatCount(totals.judgedAgain)} were judged again`
      : "";
  return (
    <dl class="card stats monitor-totals">
      <Stat label="Seen" value={formatCount(seen)} note={`${scope}s in all cycles${wentOn}`} />
      <Stat label="Filtered out" value={formatCount(filtered)} />
      <Stat label="Sampled" value={formatCount(sampled)} note={leftOut(totals)} />
      <Stat label="Judged" value={formatCount(judged)} note={unjudged(totals)} />
      <Stat label="Errored" value={<Errored count={errored} />} />
    </dl>
  );
}
