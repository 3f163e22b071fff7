import { expect, test } from "@jest/globals";
import { HOUR, windowOf } from "../support/cloud-trace/project.js";
import { openService, spansOf } from "../support/span-apis/open.js";
import { workspace } from "../support/workspace.js";
import { runPython } from "./python.js";

test("what lossmap asks of the loopback Langfuse, and what that answers, fits the official client's types", async () => {
  const steps = [{ calls: [{ name: "teleport", args: {} }] }, { text: "Done." }];
  const project = await openService("langfuse", spansOf([{ id: "s", at: [HOUR, 2 * HOUR], steps }]), { pageSize: 3 });
  const options = { metrics: ["tool_use_quality", "tool_errors"], writeBack: "langfuse:shop" };
  for (const filters of [windowOf(), { ids: ["s"] }]) await project.fetch({ ...options, filters });
  expect(new Set(project.server.written().map(({ dataType }) => dataType)).size).toBe(2);

  const space = workspace();
  const served = project.server.served.map((asked) => ({ ...asked, query: Object.fromEntries(asked.query) }));
  const strays = [
    { path: "/v2/observations", query: { page: "1" }, reply: { data: [], meta: {} } },
    { path: "/scores", body: [{ name: "n", value: 1, explanation: "" }], reply: {} },
  ];
  const misfits = await runPython(
    "test/interop/langfuse_types.py",
    [space.write("served.jsonl", [...served, ...strays])],
    space.folder,
  );
  expect(JSON.parse(misfits)).toEqual(["?page", "CreateScoreRequest.explanation"]);
});
