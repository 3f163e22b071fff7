"""Sends a file of OTLP/JSON to a project of Phoenix, which takes only protobuf, and prints the number of spans."""

import base64
import json
import sys
import urllib.request

from google.protobuf.json_format import ParseDict
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

path, project, address, key = sys.argv[1:]


def with_base64_ids(fields):
    ids = {name: fields[name] for name in ("traceId", "spanId", "parentSpanId") if name in fields}
    return {**fields, **{name: base64.b64encode(bytes.fromhex(value)).decode() for name, value in ids.items()}}


request = ExportTraceServiceRequest()
with open(path, encoding="utf-8") as lines:
    for line in lines:
        given = json.loads(line, object_hook=with_base64_ids)
        request.MergeFrom(ParseDict(given, ExportTraceServiceRequest(), ignore_unknown_fields=True))
for each in request.resource_spans:
    each.resource.attributes.add(key="openinference.project.name").value.string_value = project

headers = {"Content-Type": "application/x-protobuf", "Authorization": f"Bearer {key}"}
urllib.request.urlopen(urllib.request.Request(address, request.SerializeToString(), headers))
print(sum(len(scope.spans) for each in request.resource_spans for scope in each.scope_spans))
