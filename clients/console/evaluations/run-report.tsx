import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import type { RunView } from "../../../functions/api/runs/view.js";
import { NavigationContext } from "../../../shared/ui/components/link.js";
import { type Report, reportOf } from "../../../shared/ui/run/report.js";
import { RunBar } from "../../../shared/ui/run/run-bar.js";
import { type CasePages, RunPages } from "../../../shared/ui/run/run-pages.js";
import { api } from "../api/client.js";
import { useGet } from "../api/hooks.js";
import { isMissing } from "../components/loaded.js";
import { useAddress } from "../shell/address.js";
import { links } from "../shell/links.js";
import { Main } from "../shell/page.js";
import { CalibrationPage } from "./calibration-page.js";
import { navigationIn, routeOf } from "./navigation.js";
import { RunRemedies } from "./remedies.js";
import { RunActions } from "./run-actions.js";
import { RunCase } from "./run-case.js";
import { RunCases, RunCluster } from "./run-lists.js";

const PAGES: CasePages<Report> = { cluster: RunCluster, cases: RunCases, case: RunCase };

/** The pages of report.html, fed by the API. */
export function RunReport({ run, data }: { run: RunView; data: Parameters<typeof reportOf>[0] }): JSX.Element {
  const address = useAddress();
  const report = useMemo(() => reportOf(data), [data]);
  const navigation = useMemo(() => navigationIn(run.id), [run.id]);
  const route = useMemo(() => {
    const [, , view = "summary"] = address.path;
    return view === "calibration" ? undefined : routeOf(view, address.query);
  }, [address]);
  return (
    <NavigationContext.Provider value={navigation}>
      <RunBar
        summary={report.summary}
        route={route}
        home={<Back monitorId={run.monitor?.id} />}
        tabs={
          <a href={links.calibration(run.id)} aria-current={route ? undefined : "page"}>
            Calibration
          </a>
        }
        actions={
          <div class="actions">
            <RunActions run={run} />
          </div>
        }
      />
      <Main title={run.name}>
        <RunRemedies run={run}>
          {route ? <RunPages report={report} route={route} pages={PAGES} /> : <CalibrationPage report={report} />}
        </RunRemedies>
      </Main>
    </NavigationContext.Provider>
  );
}

/** A monitor's runs outlast it. */
function Back({ monitorId: id = "" }: { monitorId: string | undefined }): JSX.Element {
  const { error } = useGet(api.monitors[":id"], { param: { id } }, { enabled: id !== "" });
  const hasMonitor = id !== "" && !isMissing(error);
  return (
    <a class="back" href={hasMonitor ? links.monitor(id) : links.evaluations()}>
      {hasMonitor ? "Monitor" : "Evaluations"}
    </a>
  );
}
