import type { JSX } from "preact";
import type { RunState, Summary } from "../../core/model/summary.js";
import { isUnfinished } from "../../core/wording/causes.js";
import { countOf, formatCount, shellWord, UNSCORED } from "../../core/wording/figures.js";
import { describeWriteBack } from "../../core/wording/write-back.js";
import { Fold } from "../components/fold.js";
import { Link } from "../components/link.js";
import { Notice } from "../components/notice.js";
import { Remedy } from "../components/remedy.js";
import { isJudged } from "../metric.js";

const UNFINISHED: Record<Exclude<RunState, "succeeded">, string> = {
  running: "This run has not finished",
  paused: "This run is paused",
  failed: "This run failed",
  cancelled: "This run was cancelled",
};

const MOST_TASKS_LISTED = 50;

export function IncompleteNotice({ summary }: { summary: Summary }): JSX.Element | null {
  const { state, reason, incompleteCases, failedTasks } = summary;
  if (!isUnfinished(summary)) return null;
  const title = state === "succeeded" ? "These results are incomplete" : UNFINISHED[state];
  return (
    <Notice tone={state === "failed" ? "bad" : "warn"} title={title}>
      {reason && <p dir="auto">{reason}</p>}
      <p>
        {incompleteCases > 0 && (
          <>
            <Link to={{ view: "cases", show: "incomplete" }}>{countOf(incompleteCases, "case")}</Link> could not be
            fully scored.{" "}
          </>
        )}
        The figures cover only what was scored. <HowToResume summary={summary} />
      </p>
      {failedTasks.length > 0 && (
        <Fold summary={`${countOf(failedTasks.length, "task")} failed`}>
          {() => <FailedTasks tasks={failedTasks} />}
        </Fold>
      )}
    </Notice>
  );
}

function HowToResume({ summary }: { summary: Summary }): JSX.Element {
  return (
    <Remedy code="incomplete">
      To retry the rest, run{" "}
      <code>
        lossmap resume {shellWord(summary.runId)}
        {summary.reasonCode === "over_budget" && " --budget USD"}
      </code>
    </Remedy>
  );
}

function FailedTasks({ tasks }: { tasks: Summary["failedTasks"] }): JSX.Element {
  return (
    <ul>
      {tasks.slice(0, MOST_TASKS_LISTED).map(({ task, error }) => (
        <li key={task}>
          <code>{task}</code> {error}
        </li>
      ))}
      {tasks.length > MOST_TASKS_LISTED && <li>and {formatCount(tasks.length - MOST_TASKS_LISTED)} more</li>}
    </ul>
  );
}

export function WriteBackNotice({ summary }: { summary: Summary }): JSX.Element | null {
  if (!summary.writeBack) return null;
  const hasFailed = summary.writeBack.error !== null;
  return (
    <Notice
      tone={hasFailed ? "warn" : "info"}
      title={`${hasFailed ? "Not all scores" : "The scores"} were written back`}
    >
      <p dir="auto">
        {describeWriteBack(summary)} {hasFailed && !isUnfinished(summary) && <HowToResume summary={summary} />}
      </p>
    </Notice>
  );
}

export function BlockedNotice({ summary }: { summary: Summary }): JSX.Element | null {
  if (!Object.values(summary.metrics).some(({ unscored }) => unscored.judge_blocked)) return null;
  return (
    <Notice tone="warn" title="The judge blocked some cases">
      <p>
        {UNSCORED.judge_blocked.explanation}{" "}
        <Link to={{ view: "cases", show: "judge_blocked" }}>Review the blocked cases</Link>
      </p>
    </Notice>
  );
}

export function ChecksOnlyNotice({ summary }: { summary: Summary }): JSX.Element | null {
  const metrics = Object.values(summary.metrics);
  if (isJudged(summary) || (metrics.length > 0 && metrics.every(({ computed }) => computed))) return null;
  return (
    <Notice tone="info" title="No judge was used, so this shows only what checks can find">
      <p>
        Checks find mechanical mistakes. They cannot tell whether the agent did what was asked, so a case with nothing
        found may still have failed.{" "}
        <Remedy code="no_judge">
          To add a judge, run again with <code>--judge gemini:MODEL</code> or <code>--judge openai:MODEL</code>
        </Remedy>
      </p>
    </Notice>
  );
}
