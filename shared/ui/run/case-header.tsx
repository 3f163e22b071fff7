import type { JSX } from "preact";
import type { Case } from "../../core/model/case.js";
import type { CaseRow } from "../../core/model/report.js";
import { Badge, OutcomeBadge } from "../components/badge.js";
import { Facts } from "../components/facts.js";
import { Link } from "../components/link.js";
import { Sentence } from "../components/sentence.js";
import { formatTime } from "../format-time.js";
import { caseOutcome } from "../outcome.js";
import type { RouteOf } from "../routes.js";
import type { Report } from "./report.js";

interface Props {
  report: Report;
  route: RouteOf<"case">;
  /** The case, or its row if a report leaves its conversation out. */
  subject: Case | CaseRow;
  result: Pick<CaseRow, "scores" | "diagnosis">;
}

export function CaseHeader({ report, route, subject, result }: Props): JSX.Element {
  const cluster = report.clusters.get(route.cluster ?? "");
  const more = "messages" in subject ? factsOf(subject) : [];
  return (
    <header class="page-title">
      <nav class="crumbs" aria-label="Breadcrumb">
        {cluster ? <Link to={{ view: "clusters" }}>Clusters</Link> : <Link to={{ view: "cases" }}>Cases</Link>}
        {cluster && (
          <Link to={{ view: "cluster", id: cluster.id }}>
            <bdi>
              <Sentence text={cluster.title} />
            </bdi>
          </Link>
        )}
      </nav>
      <div class="chips">
        <h1>
          <bdi>{subject.id}</bdi>
        </h1>
        <OutcomeBadge outcome={caseOutcome(result, report.metrics)} />
        {subject.deleted && <Badge>Deleted</Badge>}
      </div>
      <Facts facts={[["Agent", subject.agent], ["Version", subject.agentVersion], ...more]} />
    </header>
  );
}

function factsOf({ id, startTime, conversationId, traceIds, attributes }: Case): [string, string | null][] {
  return [
    ["Started", startTime && formatTime(startTime)],
    ["Conversation", conversationId === id ? null : conversationId],
    ["Trace", traceIds.length === 1 && traceIds[0] !== id ? traceIds.join() : null],
    ...Object.entries(attributes).map(([name, value]): [string, string] => [name, String(value)]),
  ];
}
