import { expect, test } from "@jest/globals";
import { resumeRun } from "../../../shared/engine/runs/resume-run.js";
import { MAX_TRACES } from "../../../shared/ingest/sources/source-reader.js";
import { openProject } from "../../support/cloud-trace/fetch-run.js";
import { MINUTE, projectOf, traffic, windowOf } from "../../support/cloud-trace/project.js";

const filters = windowOf();
const data = projectOf(traffic(3, { producer: "adkEvents" }));
const BUCKET = [404, "_Trace bucket not found in project agents-prod"];

test.each([
  ["a server error", [503, "The service is currently unavailable."]],
  ["a missing trace bucket", BUCKET],
  ["a dropped connection", "reset"],
  ["a used-up quota", [429, "Quota exceeded"]],
])("%s on the first try of every request loses nothing", async (_, failure) => {
  const same = (a, b) => JSON.stringify(a.query) === JSON.stringify(b.query);
  const fault = (request, earlier) => !earlier.some((other) => same(request, other)) && failure;
  const project = await openProject({ ...data, fault });
  const fetched = await project.fetch({ filters });
  expect(fetched.summary).toMatchObject({ state: "succeeded", cases: 3, rejected: 0 });
  expect(fetched.cases).toEqual((await project.readExport({ filters })).cases);
});

test("while another reader has the quota, the waits double up to a minute, across tasks", async () => {
  const project = await openProject({ ...data, fault: (_, earlier) => earlier.length < 12 && [429, "Quota exceeded"] });
  expect((await project.fetch({ filters })).summary.cases).toBe(3);
  const times = project.server.served.slice(0, 13).map(({ at }) => at);
  const waits = times.slice(1).map((time, index) => Math.floor((time - times[index]) / 1000));
  expect(waits).toEqual([1, 2, 4, 8, 16, 32, 60, 60, 60, 60, 60, 60]);
});

test("a long wait for quota does not use up the patience for a server error", async () => {
  const fault = (_, { length }) => (length < 12 ? [429, "Quota exceeded"] : length === 12 && [503, "Unavailable"]);
  expect((await (await openProject({ ...data, fault })).fetch({ filters })).summary.cases).toBe(3);
});

test("a listed trace that is not found is asked for again, and rejected only if it stays away", async () => {
  const [lost, flaky] = data.traces.map(({ traceId }) => traceId);
  const fault = ({ query: { traceId } }, earlier) =>
    (traceId === lost || (traceId === flaky && !earlier.some(({ query }) => query.traceId === flaky))) && [
      404,
      "Not found",
    ];
  const { cases, rejected } = await (await openProject({ ...data, fault })).fetch({ filters });
  expect(cases.flatMap(({ traceIds }) => traceIds)).toContain(flaky);
  expect(rejected).toMatchObject([{ traceId: lost, reason: expect.stringContaining("did not find it") }]);
});

test.each([
  ["list", [403, "The caller does not have permission"], /Cloud Trace .* agents-prod.*roles\/cloudtrace\.user/],
  ["get", [403, "The caller does not have permission"], /Cloud Trace .* agents-prod.*roles\/cloudtrace\.user/],
  ["entries", [403, "Permission denied for all log views"], /Cloud Logging .* agents-prod.*roles\/logging\.viewer/],
  ["list", [403, "Cloud Trace API has not been used in project 1 before"], /Enable cloudtrace\.googleapis\.com/],
  ["list", [401, "Request had invalid authentication credentials"], /gcloud auth application-default login/],
  ["list", BUCKET, /observability\.googleapis\.com.*Telemetry API.*Logging sink/],
  ["list", [404, "Not Found"], /project's id.*observability\.googleapis\.com.*Telemetry API.*Logging sink/],
  ["entries", [500, "Internal error"], /Resume the run later/],
  ["list", [429, "Quota exceeded"], /quota stayed used up/],
])("%s that keeps answering %j fails the run, which can be resumed", async (failing, failure, message) => {
  let isMended = false;
  const project = await openProject({ ...data, fault: ({ method }) => !isMended && method === failing && failure });
  const { run, summary } = await project.fetch({ filters });
  expect(summary).toMatchObject({ state: "failed", reason: expect.stringMatching(message) });
  isMended = true;
  await project.clock.sleep(MINUTE);
  const resumed = await project.finish(await resumeRun(project.home, run));
  expect(resumed.summary).toMatchObject({ state: "succeeded", cases: 3 });
});

test("a refusal is not asked for twice", async () => {
  const project = await openProject(data);
  const { summary } = await project.fetch({ filters, cloudTrace: { project: "someone-elses" } });
  expect(summary.reason).toContain("someone-elses");
  expect(project.server.served).toHaveLength(1);
});

test("a window with more traces than the limit is refused, with the sink as the way on [long]", async () => {
  const project = await openProject({});
  const items = Array.from({ length: MAX_TRACES + 1 }, (_, index) => ({ traceId: (index + 1).toString(16) }));
  project.home.cloudTrace = { listTraces: async () => ({ items, nextPageToken: "more" }) };
  const { summary } = await project.fetch({ filters });
  expect(summary).toMatchObject({ state: "failed", reason: expect.stringMatching(/500,000.*Logging sink/) });
});
