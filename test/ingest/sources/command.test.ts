import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "@jest/globals";
import { HOUR, windowOf } from "../../support/cloud-trace/project.js";
import { SERVERS, SERVICES, spansOf } from "../../support/span-apis/open.js";
import { workspace } from "../../support/workspace.js";

const { since, until } = windowOf();
const EMAIL = "ada.lovelace@mailbox.org";
const steps = [{ calls: [{ name: "teleport", args: {} }] }, { text: `I have written to ${EMAIL}.` }];

describe.each(SERVICES)("%s", (service) => {
  const space = workspace();
  const source = [`--${service}`, "shop", "--since", since, "--until", until];
  let server: Awaited<ReturnType<(typeof SERVERS)[typeof service]>>;
  const lossmap = (...args) => space.lossmapWith(server.env, ...args);

  beforeAll(async () => {
    server = await SERVERS[service](spansOf([{ id: "s", at: [HOUR], steps }]));
  });
  afterAll(() => server.close());

  test("a dry run asks nothing, and doctor only reads", async () => {
    expect(await lossmap("run", ...source, "--write-back", "--dry-run")).toMatchObject({ code: 0 });
    expect(server.served).toEqual([]);
    const { stdout, code } = await lossmap("doctor", ...source, "--json");
    expect([code, JSON.parse(stdout).sessions, server.written()]).toEqual([0, 1, []]);
  });

  test("a failed write-back ends with 3, resume mends it, and neither keys nor masked text get out", async () => {
    server.fault = ({ method }) => method === "POST" && [403, "Read only"];
    const metrics = ["--metrics", "tool_use_quality,safety"];
    const first = await lossmap("run", ...source, ...metrics, "--write-back", "--mask", "--name", "nightly");
    expect(first).toMatchObject({ code: 3, stderr: expect.stringMatching(/^(Langfuse|Phoenix): 1 trace to read\.\n/) });
    expect(first.stdout).toMatch(/Could not write \d scores\..*Read only[\s\S]*lossmap resume/);
    const stored = readdirSync(space.folder, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => readFileSync(join(entry.parentPath, entry.name), "latin1"));
    expect(stored.length).toBeGreaterThan(10);
    expect(stored.join()).not.toMatch(new RegExp(`-hidden-|${EMAIL}`));

    server.fault = () => false;
    const resumed = await lossmap("resume", "nightly");
    expect(resumed).toMatchObject({ code: 0, stdout: expect.stringMatching(/Wrote \d scores to \w+ in shop\./) });
    expect(server.written().length).toBeGreaterThan(1);
    expect(JSON.stringify(server.written())).not.toContain(EMAIL);
  });
});

test.each([
  [["--langfuse", "a", "--phoenix", "b", "--since", "1d"], "cannot be used with option '--phoenix"],
  [["--phoenix", "..", "--since", "1d"], "The Phoenix project is not a project id."],
  [["--langfuse", "shop"], "Say which traces to read from Langfuse"],
  [
    ["chats.jsonl", "--write-back"],
    "--write-back: Scores can be written back only to traces that are read from Langfuse or Phoenix.",
  ],
])("run %j is refused", async (args, message) => {
  const ended = await workspace().lossmap("run", ...args, "--dry-run");
  expect(ended).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
});
