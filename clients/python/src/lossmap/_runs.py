"""Starting a run, and following it to its end."""

import secrets
import sys
import time
from contextlib import suppress
from datetime import datetime
from typing import Literal

from tqdm import tqdm

from ._api import Api, Json, run_path
from ._datasets import File, Source
from ._errors import ApiError, LossmapError
from ._result import EvaluationResult, rejections_of
from ._wording import describe_rejections, how_to_resume

_BAR = "{desc} {percentage:3.0f}%|{bar}| {elapsed}"
_QUIET_SECONDS = 2
_LONGEST_PAUSE_SECONDS = 1
_OUTAGE_SECONDS = 30
_PASSING_FAULTS = (429, 502, 503, 504)


class EvaluationRun:
    """A run as it stood when it was fetched."""

    def __init__(self, api: Api, run: Json) -> None:
        self._api = api
        self._run = run
        self.run_id: str = run["id"]
        self.name: str = run["name"]
        self.state: Literal["running", "paused", "succeeded", "failed", "cancelled"] = run["state"]
        self.create_time = datetime.fromisoformat(run["createdAt"].replace("Z", "+00:00"))
        #: Why it failed or paused.
        self.error: str | None = run["reason"]

    def result(self, *, progress: bool = True) -> EvaluationResult:
        """Waits for the run's end. An interrupt ends only the waiting."""
        run = self._api.get(run_path(self.run_id))
        if run["interrupted"]:
            raise LossmapError(f"The run was interrupted, and nothing works on it. To go on: {how_to_resume(run)}")
        return result_of(self._api, follow(self._api, run, progress))

    def show(self) -> None:
        self.result().show()

    def __repr__(self) -> str:
        return f"<EvaluationRun {self.run_id} {self.name!r}: {self.state}, {self.create_time:%Y-%m-%d %H:%M} UTC>"


def start(api: Api, sources: list[Source], references: Source | None, request: Json, progress: bool) -> Json:
    run_id = secrets.token_hex(6)

    def address_of(source: Source) -> str:
        if not isinstance(source, File):
            return source
        return str(api.post("/uploads/files", source.content, {"run": run_id, "name": source.name})["address"])

    try:
        sending = tqdm(sources, "Sending", bar_format=_BAR, delay=_QUIET_SECONDS, leave=False, disable=not progress)
        files = [address_of(source) for source in sending]
        fields = {
            **request,
            "id": run_id,
            "source": {"files": files} if files else request.get("source"),
            "references": references and address_of(references),
        }
        return api.post("/runs", {name: value for name, value in fields.items() if value is not None})
    except BaseException:
        # Either the run was never started, or its answer did not arrive.
        for method, path, query in (
            ("DELETE", "/uploads/files", {"run": run_id}),
            ("POST", run_path(run_id, "/cancel"), None),
        ):
            with suppress(LossmapError):
                api.request(method, path, query)
        raise


def see_through(api: Api, run: Json, progress: bool) -> EvaluationResult:
    """Follows a run that this client set going, so an interrupt stops its spending."""
    try:
        return result_of(api, follow(api, run, progress))
    except KeyboardInterrupt:
        try:
            api.post(run_path(run["id"], "/cancel"))
            fate = "is cancelled, and what it has scored is kept"
        except LossmapError as error:
            fate = f"could not be cancelled ({error})"
        print(f"The run {fate}. To go on: {how_to_resume(run)}", file=sys.stderr)
        raise


def follow(api: Api, run: Json, progress: bool) -> Json:
    pause, answered = 0.05, time.monotonic()
    with tqdm(total=1, bar_format=_BAR, delay=_QUIET_SECONDS, miniters=0, leave=False, disable=not progress) as bar:
        while run["state"] == "running":
            current = run["progress"] or {"activity": "Waiting", "share": 0}
            bar.set_description_str(current["activity"], refresh=False)
            bar.update(max(0, current["share"] - bar.n))
            time.sleep(pause)
            pause = min(pause * 1.3, _LONGEST_PAUSE_SECONDS)
            try:
                run, answered = api.get(run_path(run["id"])), time.monotonic()
            except ApiError as error:
                if error.status not in _PASSING_FAULTS:
                    raise
                if time.monotonic() - answered > _OUTAGE_SECONDS:
                    raise LossmapError(f"{error} The run is kept. With a new Client: {how_to_resume(run)}") from None
    return run


def result_of(api: Api, run: Json) -> EvaluationResult:
    summary = run["summary"]
    if summary and summary["cases"]:
        return EvaluationResult(api, run)
    said = [f"The run {run['id']} has no results (state: {run['state']}).", run["reason"]]
    if summary and summary["rejected"]:
        said.append(describe_rejections(summary["rejected"], rejections_of(api, run["id"])))
    elif run["resumable"]:
        said.append(f"To go on: {how_to_resume(run)}")
    raise LossmapError("\n".join(filter(None, said)))
