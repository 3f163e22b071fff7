import json
import os
import sys
import warnings
from collections.abc import Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from pydantic import BaseModel

from ._api import Api, Json, run_path
from ._clusters import GenerateLossClustersResponse, clusters_of
from ._comparison import Comparison
from ._datasets import EvaluationDataset, candidates_of, files_at, sources_of
from ._errors import LossmapError, LossmapWarning
from ._metrics import name_of
from ._projects import TraceProject, fields_of
from ._result import EvaluationResult
from ._runs import EvaluationRun, see_through, start
from ._shapes import LossAnalysisConfig
from ._simulation import Simulator, agent_of_model

#: A run's id or name, or what stands for a run.
Run = str | EvaluationResult | EvaluationRun

_Noted = TypeVar("_Noted", EvaluationResult, Comparison)

_ELSEWHERE = {
    "generate_rubrics": "evaluate() writes the rubrics, and its rubrics_from= uses an earlier run's again.",
    "create_evaluation_run": "Use evaluate(), which makes a run.",
    "batch_evaluate": "Use evaluate(), which takes gs:// addresses too.",
}


class Evals:
    def __init__(self, api: Api, simulator: Simulator) -> None:
        self._api = api
        self._simulator = simulator

    def generate_conversation_scenarios(
        self,
        *,
        agent_info: object,
        config: Mapping[str, Any] | BaseModel | None = None,
        allow_cross_region_model: bool | None = None,
        options: Sequence[str] = (),
    ) -> EvaluationDataset:
        """Has the judge's model write scenarios from an agent's instructions and tools.

        Args:
            agent_info: Google's `AgentInfo`, or a dict with its fields.
            config: Google's `count`, `generation_instruction`, `environment_context` and `model_name`.
            allow_cross_region_model: Ignored: the model is asked where the client says.
            options: Further options of `lossmap scenarios`, such as `["--budget", "1"]`.
        """
        names = ("count", "generation_instruction", "environment_context", "model_name")
        older = ("user_scenario_count", "simulation_instruction", "environment_data")
        lines = self._simulator.write(agent_info or {}, _settings_of(config, *names, *older), options)
        return EvaluationDataset(eval_cases=[{"eval_case_id": each.pop("id"), "user_scenario": each} for each in lines])

    def run_inference(
        self,
        *,
        src: object,
        agent: object = None,
        model: object = None,
        config: Mapping[str, Any] | BaseModel | None = None,
        protocol: Literal["adk", "a2a", "openai"] | None = None,
        agent_info: object = None,
        repeats: int | None = None,
        options: Sequence[str] = (),
    ) -> EvaluationDataset:
        """Plays scenarios or prompts to an agent, whose real tools run, and gives the conversations for `evaluate`.

        Args:
            src: A file, a list, a DataFrame or an `EvaluationDataset`, of scenarios or of rows with a `prompt`.
            agent: An ADK agent, an address, or a function of a `types.AgentTurn`. The function returns its reply, or
                the turn's messages with their tool calls and results. What it raises is the agent's failure.
            model: In place of `agent`, a function of the prompt.
            config: Google's `user_simulator_config`, with `model_name` and `max_turn`.
            protocol: What the agent at that address speaks.
            agent_info: The agent's instructions and tools, for the judge.
            repeats: How often each scenario is played.
            options: Further options of `lossmap simulate`, such as `["--budget", "5"]`.
        """
        if (agent is None) == (model is None):
            raise LossmapError("Give agent or model, and not both.")
        settings = _settings_of(config, "user_simulator_config", "allow_cross_region_model")
        user = _settings_of(settings.get("user_simulator_config"), "model_name", "max_turn")
        played = agent if model is None else agent_of_model(model)
        flags = {"protocol": protocol, "repeats": repeats}
        return EvaluationDataset(eval_cases=self._simulator.play(src, played, agent_info, user, flags, options))

    def evaluate(
        self,
        *,
        dataset: object,
        metrics: Sequence[object] | None = None,
        agent_info: object = None,
        config: Mapping[str, Any] | BaseModel | None = None,
        name: str | None = None,
        scope: Literal["session", "trace"] | None = None,
        sample: int | None = None,
        references: str | os.PathLike[str] | None = None,
        rubrics_from: Run | None = None,
        failed_when: Mapping[str, object] | None = None,
        failed_labels: str | os.PathLike[str] | None = None,
        write_back: bool = False,
        options: Mapping[str, Any] | None = None,
        progress: bool = True,
    ) -> EvaluationResult:
        """Scores a dataset and clusters its failures. An interrupt cancels the run, and says how to go on.

        Args:
            dataset: A file, folder or gs:// address, or a list of those; a list of conversations or rows; a DataFrame;
                an `EvaluationDataset`; a list of datasets, one for each candidate; or a `types.TraceProject`.
            metrics: Names or `types.RubricMetric`s, Google's own included. By default, the server's for the scope.
            agent_info: Google's `AgentInfo`, for the rows that have none.
            config: Google's. Its `dest` is a gs:// folder, to which a deployment writes the results.
            name: The run's name.
            scope: Whether a case is a whole session, as by default, or one turn.
            sample: The most cases to score.
            references: An eval set with what the cases are expected to do.
            rubrics_from: An earlier run, whose rubrics the same cases face again.
            failed_when: Attributes that mark a known failure, such as `{"reward": 0}`. A list means any of its values.
                Those cases are diagnosed whatever they score.
            failed_labels: A file of labels, as `lossmap calibrate` takes. The cases that it fails are diagnosed too.
            write_back: Writes each score and diagnosis to its trace, for a project of Langfuse or Phoenix.
            options: Further fields of the API's request, such as `{"by": ["version"], "votes": 3}`.
            progress: Whether work of over two seconds shows a bar.
        """
        if isinstance(metrics, str | Mapping | BaseModel):
            metrics = [metrics]
        request = {
            "name": name,
            "scope": scope,
            "sample": sample,
            "metrics": None if metrics is None else [name_of(metric) for metric in metrics],
            "rubricsFrom": rubrics_from and _name_of_run(rubrics_from),
            "failedWhen": _conditions_of(failed_when) if failed_when else None,
            "failedLabels": None if failed_labels is None else _text_of(failed_labels),
            # The server tells formats apart by their content, so it needs no dataset_schema.
            "output": _settings_of(config, "dest", "dataset_schema").get("dest"),
            "writeBack": write_back or None,
            **(options or {}),
        }
        if isinstance(dataset, TraceProject):
            if agent_info:
                raise LossmapError("agent_info needs a dataset in memory, not a project's traces.")
            request |= fields_of(dataset, request.get("filters"))
            sources = []
        else:
            request.setdefault("by", ["version"] if len(candidates_of(dataset)) > 1 else None)
            sources = sources_of(dataset, agent_info)
        eval_set, *others = files_at(references) if references else [None]
        if others:
            raise LossmapError("references is one file, not a folder.")
        run = start(self._api, sources, eval_set, request, progress)
        return _warn_of(see_through(self._api, run, progress))

    def generate_loss_clusters(
        self,
        *,
        eval_result: Run,
        metric: object = None,
        candidate: str | None = None,
        config: Mapping[str, Any] | BaseModel | None = None,
    ) -> GenerateLossClustersResponse:
        """The run's failures, grouped by cause: those of `metric`, or of all. The run has made them already."""
        settings = _settings_of(config, *LossAnalysisConfig.model_fields)
        settings |= {"metric": name_of(metric)} if metric else {}
        settings |= {"candidate": candidate} if candidate else {}
        if not isinstance(eval_result, EvaluationResult):
            eval_result = self.get_evaluation_run(name=eval_result).result()
        return clusters_of(eval_result, LossAnalysisConfig(**settings))

    def compare(
        self, *, base: Run, new: Run | None = None, base_version: str | None = None, new_version: str | None = None
    ) -> Comparison:
        """Says for each metric whether `new` is better than `base`, or one version or candidate than another."""
        runs = {"base": _name_of_run(base), "new": new and _name_of_run(new)}
        return _warn_of(Comparison(self._api, {**runs, "baseVersion": base_version, "newVersion": new_version}))

    def list_evaluation_runs(self, *, name: str | None = None, limit: int | None = 50) -> list[EvaluationRun]:
        """Newest first. With `limit=None`, all of them."""
        return [EvaluationRun(self._api, run) for run in islice(self._api.items("/runs", {"name": name}), limit)]

    def get_evaluation_run(self, *, name: Run, include_evaluation_items: bool = False) -> EvaluationRun:
        """A run by its id, or the newest of a name. Its `result()` always has the cases."""
        return EvaluationRun(self._api, self._api.get(run_path(_name_of_run(name))))

    def resume_evaluation_run(
        self, *, name: Run, budget: float | None = None, progress: bool = True
    ) -> EvaluationResult:
        """Goes on with a run that was cancelled or paused, and tries its errored scores again.

        `budget` takes the place of the run's own, in US dollars. What is spent counts towards it.
        """
        run = self._api.post(run_path(_name_of_run(name), "/resume"), query={"budget": budget})
        return _warn_of(see_through(self._api, run, progress))

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            methods = ", ".join(method for method in vars(Evals) if not method.startswith("_"))
            raise AttributeError(f"lossmap has no evals.{name}. {_ELSEWHERE.get(name, f'It has: {methods}.')}")


def _conditions_of(attributes: Mapping[str, object]) -> list[Json]:
    return [
        {"key": key, "value": str(value)}
        for key, given in attributes.items()
        for value in (given if isinstance(given, list | tuple | set) else [given])
    ]


def _text_of(path: str | os.PathLike[str]) -> str:
    try:
        content = Path(path).read_bytes()
        return content.decode(json.detect_encoding(content), errors="replace")
    except OSError as error:
        raise LossmapError(f"{path} cannot be read: {error.strerror}.") from error


def _name_of_run(run: Run) -> str:
    if isinstance(run, EvaluationResult | EvaluationRun):
        return run.run_id
    if isinstance(run, str) and run.strip(". "):
        return run
    raise LossmapError(
        "Give a result of lossmap's, or a run's id or name. A result of Google's own becomes a run with "
        "`lossmap cluster result.json`."
    )


def _settings_of(config: Mapping[str, Any] | BaseModel | None, *known: str) -> Json:
    settings = {name: value for name, value in dict(config or {}).items() if value is not None}
    if unknown := [name for name in settings if name not in known]:
        raise LossmapError(f"lossmap has no use for {', '.join(unknown)} in config. It takes: {', '.join(known)}.")
    return settings


def _warn_of(result: _Noted) -> _Noted:
    for message in result.warnings:
        # With no registry, Python says it each time, and not only for the first run from that line.
        caller = sys._getframe(2)
        warnings.warn_explicit(message, LossmapWarning, caller.f_code.co_filename, caller.f_lineno)
    return result
