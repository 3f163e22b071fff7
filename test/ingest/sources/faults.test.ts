import { describe, expect, test } from "@jest/globals";
import { langfuseAccess, phoenixAccess } from "../../../shared/adapters/source-ports.js";
import { projectNamesIn } from "../../../shared/core/model/sources.js";
import { traffic, windowOf } from "../../support/cloud-trace/project.js";
import { LANGFUSE_KEYS } from "../../support/span-apis/langfuse-server.js";
import { openService, SERVICES, spansOf } from "../../support/span-apis/open.js";
import { serve } from "../../support/span-apis/serve.js";

const filters = windowOf();
const records = spansOf(traffic(2));
const isListing = ({ path }) => /observations|spans/.test(path);

async function reasonOf(project, options = {}) {
  const { summary } = await project.fetch({ filters, ...options });
  expect(summary.state).toBe("failed");
  return summary.reason;
}

describe.each(SERVICES)("%s", (service) => {
  const [keyVariable, addressVariable] =
    service === "langfuse" ? ["LANGFUSE_SECRET_KEY", "LANGFUSE_BASE_URL"] : ["PHOENIX_API_KEY", "PHOENIX_ENDPOINT"];

  test("a bad key is named, asked with once, and not repeated although the server quotes it", async () => {
    const project = await openService(service, records, { env: { [keyVariable]: "wrong-hidden" } });
    project.server.after = ({ authorization }) => [401, { message: `No such key: wrong-hidden in ${authorization}` }];
    expect(await reasonOf(project)).toMatch(new RegExp(`${keyVariable}.*No such key: \\[key\\] in \\w+ \\[key\\]`));
    expect(project.server.served).toHaveLength(1);
    expect(JSON.stringify(project.logs)).not.toContain("hidden");
  });

  test("an unknown project and an empty window each say so", async () => {
    const project = await openService(service, records);
    expect(await reasonOf(project, { [service]: { project: "shoe" } })).toMatch(
      /^Phoenix has no project shoe\.|keys are those of the project shop \(cm1shop\), not of shoe\./,
    );
    expect(await reasonOf(project, { filters: windowOf(-9) })).toMatch(
      /has no GenAI trace in the project shop from 2026-03-01T00:00:00.000Z to 2026-03-02/,
    );
  });

  test.each([
    ["lacks the route", [404, "Not Found"], /Langfuse 4 or later|upgrade Phoenix/],
    [
      "answers with its web page",
      [200, "<html>", { "content-type": "text/html" }],
      /Langfuse 4 or later|upgrade Phoenix/,
    ],
    ["has a spent quota", [429, "Later", { "retry-after": "86400" }], /rate limit stayed used up/],
    ["keeps failing", [500, "Oops"], /kept failing to answer/],
  ])("a server that %s", async (_, reply, reason) => {
    const project = await openService(service, records);
    project.server.fault = (asked) => isListing(asked) && reply;
    expect(await reasonOf(project)).toMatch(reason);
  });

  test("a server that passes over the filter on traces is told from one that has them all", async () => {
    const project = await openService(service, records);
    project.server.fault = ({ query }) => {
      for (const name of ["trace_id", "filter"]) query.delete(name);
      return false;
    };
    const reason = await reasonOf(project, { filters: { ids: [records[0].traceId] } });
    expect(reason).toContain("cannot list spans by their trace");
  });

  test("a redirect is not followed", async () => {
    const elsewhere = await serve(() => [200, {}]);
    const project = await openService(service, records);
    project.server.fault = () => [307, "", { location: elsewhere.url }];
    expect(await reasonOf(project).finally(elsewhere.close)).toContain("It redirects");
    expect(elsewhere.served).toEqual([]);
  });

  test("a server that is not there is given up within seconds", async () => {
    const project = await openService(service, records);
    await project.server.close();
    const began = project.clock.now();
    expect(await reasonOf(project)).toMatch(new RegExp(`does not answer. Check ${addressVariable}.*ECONNREFUSED`));
    expect(project.clock.now() - began).toBe(3000);
  });
});

test("addresses and keys are read as people set them", () => {
  const address = (access) => access.url.href;
  expect(address(langfuseAccess(LANGFUSE_KEYS))).toBe("https://cloud.langfuse.com/");
  expect(
    address(langfuseAccess({ ...LANGFUSE_KEYS, LANGFUSE_BASE_URL: "", LANGFUSE_HOST: ' "http://lf.test/x"\r' })),
  ).toBe("http://lf.test/x");
  expect(address(phoenixAccess({}))).toBe("http://localhost:6006/");
  expect(address(phoenixAccess({ PHOENIX_COLLECTOR_ENDPOINT: "https://px.test/s/me/v1/traces" }))).toBe(
    "https://px.test/s/me",
  );
  expect(phoenixAccess({ PHOENIX_API_KEY: " 'k'\n" }).authorization).toBe("Bearer k");
  expect(() => langfuseAccess({ LANGFUSE_PUBLIC_KEY: "pk" })).toThrow("Langfuse needs keys");
  expect(() => phoenixAccess({ PHOENIX_API_KEY: "hid\nden" })).toThrow(
    /^PHOENIX_API_KEY holds a character that no key has\. Copy it again\.$/,
  );
  for (const given of ["px.test:6006", "https://me:hidden@px.test", "https://px.test/?key=hidden"]) {
    expect(() => phoenixAccess({ PHOENIX_ENDPOINT: given })).toThrow(
      /^PHOENIX_ENDPOINT must be an address(?!.*hidden)/,
    );
  }
});

test("an allowed project's name may have spaces", () => {
  expect(projectNamesIn("one two, phoenix:My Shop,langfuse:b,")).toEqual([
    "one",
    "two",
    "phoenix:My Shop",
    "langfuse:b",
  ]);
});
