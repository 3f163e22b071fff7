"""Holds requests to the loopback Langfuse, and its replies, against the official client. Prints what does not fit."""

import inspect
import json
import re
import sys

from langfuse.api import CreateScoreRequest, ObservationsV2Response, Projects
from langfuse.api.observations.client import ObservationsClient
from langfuse.api.scores.client import ScoresClient
from langfuse.api.scores.types import CreateScoreBatchResponse, GetScoresV3Response
from pydantic import ValidationError


def snake(name):
    return re.sub("[A-Z]", lambda letter: "_" + letter[0].lower(), name)


def misfits(model, fields):
    """The published types let any field pass, so those that they do not name are reported here."""
    try:
        model.model_validate({snake(name): value for name, value in fields.items()})
    except ValidationError as error:
        yield f"{model.__name__}: {error}"
    yield from (f"{model.__name__}.{name}" for name in fields if snake(name) not in model.model_fields)


def unknown_parameters(client, query):
    return (f"?{name}" for name in query if snake(name) not in inspect.signature(client.get_many).parameters)


def check(asked):
    reply = asked["reply"]
    if asked["path"].endswith("/projects"):
        yield from misfits(Projects, reply)
    elif asked["path"].endswith("/v3/scores"):
        yield from unknown_parameters(ScoresClient, asked["query"])
        scores = [{snake(name): value for name, value in row.items()} for row in reply["data"]]
        yield from misfits(GetScoresV3Response, {**reply, "data": scores})
    elif asked["path"].endswith("/scores"):
        yield from misfits(CreateScoreBatchResponse, reply)
        for score in asked["body"]:
            yield from misfits(CreateScoreRequest, score)
    else:
        yield from unknown_parameters(ObservationsClient, asked["query"])
        (observation,) = ObservationsV2Response.model_fields["data"].annotation.__args__
        yield from misfits(ObservationsV2Response, {**reply, "data": []})
        for row in reply["data"]:
            yield from misfits(observation, row)


with open(sys.argv[1], encoding="utf-8") as lines:
    print(json.dumps(sorted({misfit for line in lines for misfit in check(json.loads(line))})))
