import asyncio
import sys
from types import SimpleNamespace

import pandas
import pytest

from lossmap import LossmapError
from lossmap._agents import AgentTurn, function_of_adk

INFO = {
    "root_agent_id": "desk",
    "agents": {"desk": {"instruction": "Book tables.", "tools": [{"function_declarations": [{"name": "book"}]}]}},
}


def test_scenarios_are_written_played_and_evaluated(judged, capsys):
    turns = []

    async def agent(turn):
        turns.append(turn)
        call = {"id": "c", "type": "function", "function": {"name": "book", "arguments": "{}"}}
        return [
            {"role": "assistant", "tool_calls": [call]},
            {"role": "tool", "tool_call_id": "c", "content": "booked"},
            {"role": "assistant", "content": "Booked."},
        ]

    scenarios = judged.evals.generate_conversation_scenarios(agent_info=INFO, config={"count": 1})
    assert scenarios.eval_cases[0]["user_scenario"] == {"starting_prompt": "Hello.", "conversation_plan": "Say yes."}
    played = judged.evals.run_inference(src=scenarios, agent=agent, agent_info=INFO)

    assert "Its real tools will run" in capsys.readouterr().err
    assert [(turn.message, len(turn.messages)) for turn in turns] == [("Hello.", 1), ("Yes, please.", 5)]
    assert len({turn.session_id for turn in turns}) == 1
    assert played.eval_cases[0]["agents"]["desk"]["instructions"] == "Book tables."
    result = judged.evals.evaluate(dataset=played, metrics=["multi_turn_tool_use_quality"])
    assert [each.eval_case_index for each in result.eval_case_results] == [0]
    assert result.summary_metrics[0].num_cases_valid == 1


def test_prompts_need_no_user_and_what_the_function_raises_is_its_failure(client):
    def model(prompt):
        if prompt == "Break.":
            raise KeyError("table")
        return "Fine."

    played = client.evals.run_inference(src=pandas.DataFrame({"prompt": ["Work.", "Break."]}), model=model)
    result = client.evals.evaluate(dataset=played, metrics=["multi_turn_task_success"])
    assert result.to_dataframe().sort_values("eval_case_index")["outcome"].tolist()[1] == "fail"
    assert result.summary_metrics[0].num_cases_failed == 1


def test_an_adk_reply_that_was_cut_short_is_no_crash(monkeypatch):
    event = SimpleNamespace(content="Your table is", partial=False, error_code="MAX_TOKENS", error_message=None)

    async def run_async(**_):
        yield event

    runner = SimpleNamespace(run_async=run_async)
    runners = SimpleNamespace(InMemoryRunner=lambda **_: runner, types=SimpleNamespace(Content=dict))
    monkeypatch.setitem(sys.modules, "google.adk.runners", runners)
    answer, turn = function_of_adk(SimpleNamespace(sub_agents=[])), AgentTurn("Yes.", [{}, {}, {}], "s")

    assert asyncio.run(answer(turn)) == ["Your table is"]
    event.content = None
    with pytest.raises(RuntimeError, match="MAX_TOKENS"):
        asyncio.run(answer(turn))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"agent": "projects/p/locations/l/reasoningEngines/1"}, "an address with protocol"),
        ({"model": "gemini-3.5-flash"}, "not to a model by its name"),
        ({"agent": print}, "A model must play the user"),
    ],
)
def test_what_cannot_be_played_says_why(client, arguments, message):
    with pytest.raises(LossmapError, match=message):
        client.evals.run_inference(src=[{"starting_prompt": "Hi.", "conversation_plan": "Wait."}], **arguments)
