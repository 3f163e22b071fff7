import json
import threading
from datetime import datetime, timezone
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from lossmap import Client, LossmapError, LossmapWarning, types

SPAN = {
    "context": {"trace_id": "e" * 32, "span_id": "e" * 16},
    "span_kind": "LLM",
    "start_time": "2026-05-04T09:00:00Z",
    "end_time": "2026-05-04T09:00:02Z",
    "attributes": {"llm.input_messages.0.message.role": "user", "llm.input_messages.0.message.content": "Hi."}
    | {"llm.output_messages.0.message.role": "assistant", "llm.output_messages.0.message.content": "Hello."},
}


def test_a_project_is_read_and_written_back(tmp_path, monkeypatch):
    posted = []

    class Phoenix(BaseHTTPRequestHandler):
        def answer(self, status, data):
            self.send_response(status)
            self.end_headers()
            self.wfile.write(json.dumps({"data": data}).encode())

        def do_GET(self):
            self.answer(200, [SPAN] if "/spans?" in self.path else [])

        def do_POST(self):
            posted.extend(json.loads(self.rfile.read(int(self.headers["content-length"])))["data"])
            self.answer(403 if len(posted) == 1 else 200, [])

    with HTTPServer(("127.0.0.1", 0), Phoenix) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("PHOENIX_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        since = datetime(2026, 5, 4, tzinfo=timezone.utc)
        with Client(home=tmp_path / "home", allow_projects=["phoenix:shop"]) as client:
            with pytest.raises(LossmapError, match="may not be read"):
                client.evals.evaluate(dataset=types.TraceProject("phoenix", "other", since=since))
            traces = types.TraceProject("phoenix", "shop", since=since, until="2026-05-06")
            with pytest.warns(LossmapWarning, match="Not all scores were written back"):
                result = client.evals.evaluate(dataset=traces, metrics=["latency"], write_back=True)
            client.evals.resume_evaluation_run(name=result)
        server.shutdown()
    assert [(each["name"], each["result"]["score"]) for each in posted] == [("lossmap.session.latency", 2)] * 2
