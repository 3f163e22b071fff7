import type { JSX } from "preact";
import type { RatedSession } from "../../../shared/core/model/feedback.js";
import type { Monitor } from "../../../shared/core/model/monitor.js";
import { AT_FAULT } from "../../../shared/core/wording/causes.js";
import { describeBadRatings } from "../../../shared/live/monitors/wording.js";
import { Badge } from "../../../shared/ui/components/badge.js";
import { Empty, Panel } from "../../../shared/ui/components/panel.js";
import { Sentence } from "../../../shared/ui/components/sentence.js";
import type { Column } from "../../../shared/ui/components/table.js";
import { api } from "../api/client.js";
import { useGet } from "../api/hooks.js";
import { useRefresh } from "../api/refresh.js";
import { PagedTable, RowLink } from "../components/data-table.js";
import { Loaded } from "../components/loaded.js";
import { TimeAgo } from "../components/time.js";
import { useAddress } from "../shell/address.js";
import { links } from "../shell/links.js";

const PER_PAGE = 10;

const STATES = {
  waiting: <Badge>Waiting</Badge>,
  running: <Badge tone="info">Under way</Badge>,
  undiagnosed: <Badge tone="warn">No diagnosis</Badge>,
};

/** The row leads to the diagnosis, or else to the run that says why there is none, or else to the session. */
function addressOf({ state, runId, caseId, sessionId }: RatedSession): string {
  if (runId === null) return links.trace("session", sessionId);
  return links.run(runId, state === "diagnosed" ? { view: "case", id: caseId } : undefined);
}

const COLUMNS: Column<RatedSession & { id: string }>[] = [
  {
    title: "Session and why it failed",
    kind: "main",
    cell: (row) => (
      <>
        <RowLink href={addressOf(row)}>{row.preview || row.caseId}</RowLink>
        <p class="small muted" dir="auto">
          {row.diagnosis && <Sentence text={row.diagnosis.summary} />}
        </p>
      </>
    ),
  },
  { title: "Rating", cell: ({ value }) => <bdi>{String(value ?? "")}</bdi> },
  {
    title: "At fault",
    cell: ({ state, diagnosis }) => (state === "diagnosed" ? diagnosis && AT_FAULT[diagnosis.blame] : STATES[state]),
  },
  { title: "Found", cell: ({ foundAt }) => <TimeAgo time={foundAt} /> },
];

export function RatedSessions({ monitor: { id, badRatings } }: { monitor: Monitor }): JSX.Element | null {
  const query = { cursor: useAddress().query.rated, limit: PER_PAGE };
  const rated = useGet(api.monitors[":id"].rated, { param: { id }, query }, { keep: true, refresh: useRefresh() });
  if (!badRatings && !rated.data?.items[0]) return null;
  return (
    <Panel
      title="Badly rated sessions"
      note="Diagnosed apart from the sample. Their ratings change no count, chart or alert here or on the dashboard."
    >
      <Loaded query={rated}>
        {({ items, next, holdUp }) =>
          items.length === 0 && !next ? (
            <Empty>
              None so far. A session comes here once its rating{" "}
              <bdi>{badRatings && describeBadRatings(badRatings)}</bdi>.
            </Empty>
          ) : (
            <>
              {holdUp && items.some(({ state }) => state === "waiting" || state === "running") && (
                <p class="padded muted">{holdUp}</p>
              )}
              <PagedTable
                label="Badly rated sessions"
                columns={COLUMNS}
                page={{ items: items.map((row) => ({ ...row, id: row.sessionId })), next }}
                parameter="rated"
              />
            </>
          )
        }
      </Loaded>
    </Panel>
  );
}
