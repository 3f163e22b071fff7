import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, test } from "@jest/globals";
import { textOf, useBrowser } from "../support/report-browser.js";
import { otlpFile } from "../support/telemetry/otlp.js";
import { PRODUCERS } from "../support/telemetry/producers.js";
import { play } from "../support/telemetry/script.js";

const { openFile, save, inFolder } = useBrowser();

test("the report shows each signal's share and each gap's setting, and a library's name stays text", async () => {
  const turns = [{ user: "Is it in?", steps: [{ text: "Yes." }] }];
  const producer = { ...PRODUCERS.openInference, scope: "<img src=x>" };
  const input = await save(otlpFile([null, "s"].flatMap((id) => play({ id, turns }, producer))), "jsonl");
  const command = ["dist/cli.js", "run", input, "--home", inFolder("home"), "--out", inFolder("out")];
  await promisify(execFile)(process.execPath, command, { env: process.env });

  const page = await openFile(inFolder("out/report.html"));
  const panel = await textOf(page.getByRole("region", { name: "Telemetry" }));
  expect(panel).toContain("OpenInference (2), from <img src=x>");
  expect(panel).toContain("gen_ai.conversation.id 50%");
  expect(panel).toMatch(/No conversation id 1 of 2, OpenInference .*Task success.* Set session\.id/);
});
