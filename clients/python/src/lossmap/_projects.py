"""Traces that the server reads from a tracing service."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from datetime import datetime
from typing import Literal

from ._api import Json
from ._errors import LossmapError

_FIELDS = {"cloud_trace": "cloudTrace", "langfuse": "langfuse", "phoenix": "phoenix"}


@dataclass(frozen=True)
class TraceProject:
    """A dataset of a project's traces. The server must allow the project, and holds its address and keys.

    Args:
        source: The service.
        project: The project's name or id there.
        since: A time, or an age such as `"2w"`. Give this or `ids`.
        until: The same, and exclusive.
        ids: Trace or conversation ids.
        agents: Names of the entry agent.
    """

    source: Literal["cloud_trace", "langfuse", "phoenix"]
    project: str
    _: KW_ONLY
    since: str | datetime | None = None
    until: str | datetime | None = None
    ids: Sequence[str] | None = None
    agents: Sequence[str] | None = None


def fields_of(traces: TraceProject, more_filters: Json | None) -> Json:
    """The `source` and `filters` of a request."""
    if traces.source not in _FIELDS:
        raise LossmapError(f"A TraceProject's source is one of: {', '.join(_FIELDS)}.")
    times = {"since": traces.since, "until": traces.until}
    lists = {"ids": traces.ids, "agents": traces.agents}
    filters = {
        **{name: time.astimezone().isoformat() if isinstance(time, datetime) else time for name, time in times.items()},
        **{name: [each] if isinstance(each, str) else each and list(each) for name, each in lists.items()},
    }
    return {
        "source": {_FIELDS[traces.source]: {"project": traces.project}},
        "filters": {**(more_filters or {}), **{name: value for name, value in filters.items() if value is not None}},
    }
