"""An agent of this process, served on loopback for as long as the `lossmap` command plays to it."""

import asyncio
import inspect
import json
import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from typing import Any

from ._jsonable import json_line, jsonable


@dataclass(frozen=True)
class AgentTurn:
    """What an agent that is a function gets in each turn."""

    #: What the user has just said.
    message: str
    #: The whole conversation, with that message last. The agent's own are as it gave them.
    messages: list[dict[str, Any]]
    #: New for each conversation.
    session_id: str


AgentFunction = Callable[[AgentTurn], object]


def function_of_adk(agent: Any) -> AgentFunction:
    runners = __import__("google.adk.runners", fromlist=["InMemoryRunner"])
    runner = runners.InMemoryRunner(agent=agent)

    async def answer(turn: AgentTurn) -> list[object]:
        ids = {"user_id": turn.session_id, "session_id": turn.session_id}
        if len(turn.messages) == 1:
            await runner.session_service.create_session(app_name=runner.app_name, **ids)
        message = runners.types.Content(role="user", parts=[{"text": turn.message}])
        events = [event async for event in runner.run_async(**ids, new_message=message)]
        # A reply that was cut short has an error code too.
        if events and events[-1].error_code and not events[-1].content:
            raise RuntimeError(events[-1].error_message or events[-1].error_code)
        # One agent's instructions would be held against the others of a team.
        instruction = None if agent.sub_agents else getattr(agent, "instruction", None)
        opening = [{"role": "system", "content": instruction}] if isinstance(instruction, str) else []
        return [*opening, *(event.content for event in events if event.content and not event.partial)]

    return answer


def _body_of(reply: object) -> object:
    if isinstance(reply, str):
        return {"choices": [{"message": {"role": "assistant", "content": reply}}]}
    value = jsonable(reply)
    return {"messages": value} if isinstance(value, list) else value


@contextmanager
def served(answer: AgentFunction) -> Iterator[tuple[str, str]]:
    """Gives the address, and the only token that it admits."""
    token = secrets.token_hex(24)
    # One loop for all turns, since an asynchronous client is bound to the loop that it was first used in.
    loop = asyncio.new_event_loop()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            if not secrets.compare_digest(self.headers.get("authorization", "").encode(), f"Bearer {token}".encode()):
                return self.send_error(401)
            request = json.loads(self.rfile.read(int(self.headers["content-length"])))
            try:
                reply = answer(AgentTurn(request["messages"][-1]["content"], request["messages"], request["user"]))
                if inspect.iscoroutine(reply):
                    reply = asyncio.run_coroutine_threadsafe(reply, loop).result()
                status, body = 200, json_line(_body_of(reply))
            except Exception as error:
                status, body = 500, f"{type(error).__name__}: {error}".encode(errors="replace")
            self.send_response(status)
            self.send_header("content-length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_: object) -> None:
            pass

    def run_loop() -> None:
        loop.run_forever()
        loop.close()

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=run_loop, daemon=True).start()
        Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1", token
        finally:
            server.shutdown()
            loop.call_soon_threadsafe(loop.stop)
