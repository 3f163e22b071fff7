"""A run in plain text."""

from ._api import Json
from ._cases import rests_on_checks
from ._display import count_of, plain
from ._shapes import Rejection

_REJECTIONS_LISTED = 3


def how_to_resume(run: Json) -> str:
    budget = ", budget=USD" if (run["summary"] or {}).get("reasonCode") == "over_budget" else ""
    return f'client.evals.resume_evaluation_run(name="{run["id"]}"{budget})'


def describe_run(run: Json, notices: list[str]) -> str:
    summary = run["summary"]
    width = max(map(len, summary["metrics"]), default=0)
    lines = [
        f"{run['name']} (run {run['id']}): {count_of(summary['cases'], summary['scope'])}",
        *(f"  {name:{width}}  {_describe_metric(metric)}" for name, metric in summary["metrics"].items()),
        *notices,
    ]
    return plain("\n".join(lines))


def _describe_metric(metric: Json) -> str:
    if metric["scored"] == 0:
        return "not scored"
    if rests_on_checks(metric):
        failures = f"at least {count_of(metric['failed'], 'failure')}" if metric["failed"] else "no failure"
        return f"{failures} found by checks in {count_of(metric['scored'], 'case')}"
    parts = [
        f"mean {metric['mean']:,.2f} {metric['unit'] or ''}".strip(),
        "lower is better" if metric["direction"] == "lower" else "",
        "" if metric["passRate"] is None else f"pass rate {metric['passRate']:.1%}",
        f"{metric['scored']:,} scored",
    ]
    return ", ".join(filter(None, parts))


def describe_rejections(total: int, rejections: list[Rejection]) -> str:
    lines = [f"Rejected {count_of(total, 'record')}:"]
    for each in rejections[:_REJECTIONS_LISTED]:
        place = f", line {each.line}" if each.line else f", trace {each.trace_id}" if each.trace_id else ""
        lines.append(f"- {each.source}{place}: {each.reason} {each.remedy}")
    if total > _REJECTIONS_LISTED:
        lines.append(f"- and {total - _REJECTIONS_LISTED:,} more")
    return plain("\n".join(lines))


def notices_of(run: Json, rejections: list[Rejection]) -> list[str]:
    """All that keeps a result from meaning what it seems to."""
    summary = run["summary"]
    metrics = summary["metrics"]
    notices = []
    if run["judge"] is None and any(map(rests_on_checks, metrics.values())):
        notices.append(
            "There was no judge, so there are no pass rates, and a case in which checks found nothing may still have "
            'failed. Give one with Client(judge="gemini:MODEL") or "openai:MODEL"; a server has its own setting.'
        )
    if summary["rejected"]:
        notices.append(describe_rejections(summary["rejected"], rejections))
    for name in summary.get("unmatched", []):
        notices.append(f"No case matches {name}, so none is known to have failed by that.")
    for name, metric in metrics.items():
        if metric.get("cut"):
            notices.append(f"{name} passed {count_of(metric['cut'], 'case')} of which the judge saw only a part.")
        lacks_data = any(metric["unscored"].get(code) for code in ("missing_data", "no_reference"))
        if metric["errors"] or lacks_data or (metric["skipped"] and not metric["scored"]):
            causes = ", ".join(f"{code.replace('_', ' ')}: {n:,}" for code, n in metric["unscored"].items() if n)
            notices.append(
                f"{name} has no score for {count_of(metric['errors'] + metric['skipped'], 'case')} ({causes})."
            )
    if gaps := [gap["title"].lower() for gap in summary.get("coverage", {}).get("gaps", []) if gap["metrics"]]:
        notices.append(f"Gaps in the input limit some metrics: {'; '.join(dict.fromkeys(gaps))}. See the report.")
    unwritten = summary.get("writeBack", {}).get("error")
    if unwritten:
        notices.append(f"Not all scores were written back. {unwritten} To go on: {how_to_resume(run)}")
    lacks_scores = summary["incompleteCases"] or summary["failedTasks"]
    if (run["resumable"] and (lacks_scores or not unwritten)) or run["state"] != "succeeded":
        faults = [run["reason"], *(task["error"] for task in summary["failedTasks"][:1])]
        state = "" if run["state"] == "succeeded" else f" (state: {run['state']})"
        sentences = [
            f"The run is incomplete{state}, and what has no score counts as neither passed nor failed.",
            *faults,
        ]
        notices.append(" ".join([*filter(None, sentences), f"To go on: {how_to_resume(run)}"]))
    return [plain(notice) for notice in notices]
