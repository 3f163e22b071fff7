"""What `client.evals` takes and gives, under the names of Google's SDK."""

from typing import TYPE_CHECKING

from ._agents import AgentTurn
from ._clusters import GenerateLossClustersResponse, LossAnalysisResult
from ._comparison import Comparison, MetricComparison
from ._datasets import EvalCase, EvaluationDataset, ResponseCandidate
from ._metrics import HOW_TO_CUSTOMISE, Metric, MetricNames
from ._projects import TraceProject
from ._result import EvaluationResult
from ._runs import EvaluationRun
from ._shapes import (
    AggregatedMetricResult,
    Diagnosis,
    EvalCaseMetricResult,
    EvalCaseResult,
    LossAnalysisConfig,
    LossCluster,
    Rejection,
    ResponseCandidateResult,
    RubricVerdict,
)

RubricMetric = PrebuiltMetric = MetricNames()

__all__ = [
    "AgentTurn",
    "AggregatedMetricResult",
    "Comparison",
    "Diagnosis",
    "EvalCase",
    "EvalCaseMetricResult",
    "EvalCaseResult",
    "EvaluationDataset",
    "EvaluationResult",
    "EvaluationRun",
    "GenerateLossClustersResponse",
    "LossAnalysisConfig",
    "LossAnalysisResult",
    "LossCluster",
    "Metric",
    "MetricComparison",
    "PrebuiltMetric",
    "Rejection",
    "ResponseCandidate",
    "ResponseCandidateResult",
    "RubricMetric",
    "RubricVerdict",
    "TraceProject",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        remedy = HOW_TO_CUSTOMISE if "Metric" in name else "Give a dict with the same fields, or Google's own object."
        raise AttributeError(f"lossmap has no types.{name}. {remedy}")
