import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Scope } from "../../../shared/core/model/case.js";
import type { Rating } from "../../../shared/core/model/feedback.js";
import { projectNamed } from "../../../shared/core/model/sources.js";
import type { Deletion, Origin } from "../../../shared/core/model/stored.js";
import { Facts } from "../../../shared/ui/components/facts.js";
import { Notice } from "../../../shared/ui/components/notice.js";
import { formatTime } from "../../../shared/ui/format-time.js";
import { LinkButton } from "../components/button.js";
import { Tabs } from "../components/tabs.js";
import { Ratings } from "../monitors/ratings.js";
import { href, replaceAddress, useAddress } from "../shell/address.js";
import { ForOperators } from "../shell/caller.js";
import { links } from "../shell/links.js";
import { Page, Pending } from "../shell/page.js";
import { SCOPE_TITLES } from "./columns.js";
import { ConversationTab } from "./conversation-tab.js";
import { DeleteButton, DeletedPage } from "./delete.js";
import { type Detail, detailOf, useDetail } from "./detail.js";
import { EvaluationTab } from "./evaluation-tab.js";
import { durationOf, tokensOf } from "./figures.js";
import { StoredOutcome } from "./stored-outcome.js";
import { TimelineTab } from "./timeline-tab.js";

const TABS = [
  { value: undefined, label: "Conversation", View: ConversationTab },
  { value: "timeline", label: "Timeline", View: TimelineTab },
  { value: "evaluation", label: "Evaluation", View: EvaluationTab },
] as const;

function describeOrigin(origin: Origin, project: string | null): string {
  const { title } = projectNamed(project ?? "");
  return {
    otlp: "OTLP",
    upload: "Upload",
    "cloud-trace": title,
    monitor: `${title}, by a monitor`,
    run: "An evaluation's input",
  }[origin];
}

interface Props {
  scope: Scope;
  id: string;
}

export function DetailPage({ scope, id }: Props): JSX.Element {
  const [deletion, setDeletion] = useState<Deletion>();
  if (deletion) return <DeletedPage scope={scope} deletion={deletion} />;
  return <StoredPage scope={scope} id={id} onDeleted={setDeletion} />;
}

function StoredPage({ scope, id, onDeleted }: Props & { onDeleted(deletion: Deletion): void }): JSX.Element {
  const { path, query } = useAddress();
  const crumbs: [string, string][] = [["Traces", links.traces({ scope })]];
  const { value, View } = TABS.find((tab) => tab.value === query.tab) ?? TABS[0];
  const page = (detail: Detail, ratings: Rating[]): JSX.Element => {
    const { row } = detail;
    const actions = (
      <>
        {"sessionId" in row && row.sessionId && !row.problem && (
          <LinkButton icon="trace" href={links.trace("session", row.sessionId)}>
            Whole session
          </LinkButton>
        )}
        <ForOperators>
          <DeleteButton detail={detail} onDeleted={onDeleted} />
        </ForOperators>
      </>
    );
    return (
      <Page
        title={`${SCOPE_TITLES[scope]} ${row.caseId}`}
        crumbs={crumbs}
        badges={<StoredOutcome row={row} />}
        note={<Facts facts={factsOf(detail)} />}
        actions={actions}
      >
        {row.problem && (
          <Notice tone="warn" title={`This ${scope} cannot be evaluated`}>
            <p dir="auto">{row.problem.reason}</p>
            <p dir="auto">{row.problem.remedy}</p>
          </Notice>
        )}
        <Ratings ratings={ratings} />
        <Tabs label="View" options={TABS} value={value} onChange={(tab) => replaceAddress(href(path, { tab }))} />
        <View detail={detail} />
      </Page>
    );
  };
  return (
    <Pending title={SCOPE_TITLES[scope]} crumbs={crumbs} query={useDetail(scope, id)}>
      {(data) => page(detailOf(data), "ratings" in data ? data.ratings : [])}
    </Pending>
  );
}

function factsOf({ row, subject }: Detail): [string, string | null][] {
  const { agent, agentVersion, startTime, conversationId, caseId, origin, project } = row;
  return [
    ["Agent", agent],
    ["Version", agentVersion],
    ["Started", startTime && formatTime(startTime)],
    ["Duration", durationOf(row)],
    ["Tokens", tokensOf(row)],
    ["Conversation", conversationId === caseId ? null : conversationId],
    ["Source", describeOrigin(origin, project)],
    ["Project", project],
    ...Object.entries(subject?.attributes ?? {})
      // A session's ratings have a place of their own.
      .filter(([name]) => !("feedback" in row && row.feedback && name in row.feedback))
      .map(([name, value]): [string, string] => [name, String(value)]),
  ];
}
