import type { JSX } from "preact";
import type { Dashboard, MonitorBrief } from "../../../shared/core/model/dashboard.js";
import { sumBy } from "../../../shared/core/util/collections.js";
import { countOf } from "../../../shared/core/wording/figures.js";
import { Badge } from "../../../shared/ui/components/badge.js";
import { Notice } from "../../../shared/ui/components/notice.js";
import { CoverButton } from "../monitors/cover-button.js";
import { ForOperators } from "../shell/caller.js";

const list = new Intl.ListFormat("en-GB");

export function MonitorBadge({ monitors }: { monitors: MonitorBrief[] }): JSX.Element {
  const alerts = sumBy(monitors, ({ alerts }) => alerts);
  if (alerts > 0) return <Badge tone="bad">{countOf(alerts, "alert")}</Badge>;
  if (monitors.some(({ problem }) => problem)) return <Badge tone="bad">Monitor has a problem</Badge>;
  if (monitors.some(({ state }) => state === "active")) return <Badge tone="good">Monitored</Badge>;
  return <Badge tone="warn">{monitors.length > 0 ? "Monitor paused" : "No monitor"}</Badge>;
}

/** What no monitor scores. */
export function Uncovered({ dashboard: { agent, monitors, uncovered } }: { dashboard: Dashboard }): JSX.Element | null {
  if (uncovered.length === 0) return null;
  const isWatched = monitors.some(({ state }) => state === "active");
  return (
    <Notice
      tone={isWatched ? "neutral" : "warn"}
      title={isWatched ? "Some metrics are not monitored" : "No monitor is watching this agent"}
    >
      <div class="beside">
        <p>
          Not covered: {list.format(uncovered.map(({ title }) => title))}. New sessions get no such score until someone
          evaluates them, and a fall raises no alert.
        </p>
        <ForOperators>
          <CoverButton dashboard={{ agent, monitors, uncovered }} />
        </ForOperators>
      </div>
    </Notice>
  );
}
