import { describe, expect, test } from "@jest/globals";
import { ALL_HANDLERS } from "../../../functions/handlers.js";
import { annotationsOf, findingsOf } from "../../../functions/report/annotations.js";
import { isComplete } from "../../../shared/engine/files/summary.js";
import { resumeRun } from "../../../shared/engine/runs/resume-run.js";
import { checkGate } from "../../../shared/results/gates/gate.js";
import { DAY, HOUR, traffic, windowOf } from "../../support/cloud-trace/project.js";
import { fail, scriptedJudge } from "../../support/scripted-judge.js";
import { openService, SERVICES, spansOf } from "../../support/span-apis/open.js";

const filters = windowOf();
const bad = [{ calls: [{ name: "teleport", args: {} }] }, { text: "Done." }];
const good = [{ calls: [{ name: "find", args: { title: "Emma" } }] }, { text: "It is in." }];
const judge = { provider: "function", model: "m", concurrency: 1 };
const isWrite = ({ method }) => method === "POST";
const writesOf = ({ server }) => server.served.filter((asked) => isWrite(asked) && asked.status < 300);
/** The handlers, with `around` given each task that writes back. */
const handlersWith = (around) =>
  ALL_HANDLERS.map((handler) =>
    handler.kind.name === "write-back"
      ? { ...handler, handle: (context) => around(() => handler.handle(context)) }
      : handler,
  );

describe.each(SERVICES)("%s", (service) => {
  const asked = { filters, writeBack: `${service}:shop` };

  test("nothing is written unless that is asked for, and with no judge only failures are", async () => {
    const records = spansOf([
      { id: "bad", at: [HOUR, 2 * HOUR], steps: bad },
      { id: "good", at: [3 * HOUR], steps: good },
    ]);
    const project = await openService(service, records);
    expect((await project.fetch({ filters })).summary.writeBack).toBeUndefined();
    expect(project.server.served.filter(isWrite)).toEqual([]);

    const { summary, results } = await project.fetch({
      ...asked,
      metrics: ["tool_use_quality", "multi_turn_task_success"],
    });
    const { diagnosis } = results.find(({ caseId }) => caseId === "bad");
    const { traceId } = records[0];
    expect(project.server.written()).toMatchObject([
      {
        traceId,
        name: "lossmap.session.tool_use_quality.checks",
        value: "fail",
        text: expect.stringContaining("teleport"),
      },
      {
        traceId,
        name: "lossmap.session.diagnosis",
        value: "agent",
        text: diagnosis.summary,
        metadata: { clusterId: diagnosis.clusterId },
      },
    ]);
    expect(summary.writeBack).toEqual({ project: asked.writeBack, written: 2, notFound: 0, unwritten: 0, error: null });
  });

  test("a judge's scores are written once, through lost answers, a failed task and a second run", async () => {
    const project = await openService(service, spansOf(traffic(3)));
    project.home.judges = { ...project.home.judges, open: () => scriptedJudge({ rulings: { g1: fail() } }) };
    let [writes, attempts] = [0, 0];
    project.server.after = (request) => isWrite(request) && writes++ % 3 === 0 && [502, "Lost on the way back"];
    const handlers = handlersWith(async (handle) => {
      const done = await handle();
      if (attempts++ === 0) throw new Error("Died before its commit.");
      return done;
    });
    const judged = { ...asked, metrics: ["multi_turn_task_success"], judge };
    const { cases, results, summary } = await project.fetch(judged, handlers);
    const traceOf = (caseId) => cases.find(({ id }) => id === caseId).traceIds[0];
    const expected = results.flatMap(({ caseId, scores, diagnosis }) => [
      [traceOf(caseId), "lossmap.session.multi_turn_task_success", scores.multi_turn_task_success.score],
      [traceOf(caseId), "lossmap.session.diagnosis", diagnosis.blame],
    ]);
    const written = () => project.server.written().map(({ traceId, name, value }) => [traceId, name, value]);
    expect([attempts, summary.writeBack.written, written()]).toEqual([2, 6, expected]);
    await project.fetch(judged);
    expect(written()).toEqual(expected);
  });

  const valuesOf = ({ server }) =>
    server.written().map(({ name, value }) => [name.replace("lossmap.session.", ""), value]);

  test("a diagnosis is withdrawn when its failure is disproved, and not by a run that could not have found it", async () => {
    const project = await openService(service, spansOf([{ id: "s", at: [HOUR], steps: good }]), { pageSize: 1 });
    const judgeWith = (rulings, model) => {
      project.home.judges = { ...project.home.judges, open: () => scriptedJudge({ rulings }) };
      return project.fetch({ ...asked, metrics: ["multi_turn_task_success"], judge: { ...judge, model } });
    };
    await judgeWith({ g1: fail() }, "strict");
    const failed = valuesOf(project);
    expect(failed).toMatchObject([
      ["multi_turn_task_success", expect.any(Number)],
      ["diagnosis", "agent"],
    ]);
    await project.fetch({ ...asked, metrics: ["multi_turn_task_success", "tool_use_quality"] });
    expect(valuesOf(project)).toEqual(failed);

    const { run } = await judgeWith({}, "mild");
    expect(valuesOf(project)).toEqual([
      ["multi_turn_task_success", 1],
      ["diagnosis", "withdrawn"],
    ]);
    expect(project.server.written()[1].metadata).toMatchObject({ runId: run.id, clusterId: "" });
    await judgeWith({ g1: fail() }, "strict");
    expect(valuesOf(project)).toEqual(failed);
  });

  test("a failure that checks no longer find is withdrawn, and a case that never failed gets nothing", async () => {
    const sessionsWith = (steps) =>
      spansOf([
        { id: "s", at: [HOUR], steps },
        { id: "good", at: [2 * HOUR], steps: good },
      ]);
    const project = await openService(service, sessionsWith(bad));
    await project.fetch(asked);
    project.server.rows.length = 0;
    project.server.add(sessionsWith(good));
    await project.fetch({ ...asked, metrics: ["safety"] });
    expect(valuesOf(project)).toEqual([
      ["tool_use_quality.checks", "fail"],
      ["diagnosis", "agent"],
    ]);
    for (const written of [2, 0]) expect((await project.fetch(asked)).summary.writeBack.written).toBe(written);
    expect(valuesOf(project)).toEqual([
      ["tool_use_quality.checks", "withdrawn"],
      ["diagnosis", "withdrawn"],
    ]);
  });

  test("a session whose earlier trace is read only later keeps one of each value", async () => {
    const project = await openService(service, spansOf([{ id: "s", at: [-3 * DAY, HOUR], steps: bad }]));
    await project.fetch(asked);
    const { run, cases } = await project.fetch({ ...asked, filters: { ids: ["s"] } });
    expect(cases[0].traceIds).toHaveLength(2);
    expect(project.server.written().map(({ metadata }) => metadata.runId)).toEqual([run.id, run.id]);
  });

  test("a refusal keeps the results and is reported, and resuming writes only the rest", async () => {
    const project = await openService(service, spansOf(traffic(30, { turns: 1, steps: bad })));
    project.home.sizes = { ...project.home.sizes, unjudgedShardCases: 10 };
    project.server.fault = (request) => isWrite(request) && project.server.written().length >= 20 && [403, "Read only"];
    const { run, summary } = await project.fetch(asked);
    expect(summary).toMatchObject({
      state: "succeeded",
      cases: 30,
      failedTasks: [],
      writeBack: { written: 20, unwritten: 40 },
    });
    expect(summary.writeBack.error).toMatch(/does not take scores for the project shop\..*_KEY.*Read only/);
    expect(project.server.served.filter(({ status }) => status === 403)).toHaveLength(1);
    expect(isComplete(summary)).toBe(false);
    const [complete] = checkGate({ thresholds: new Map(), maxDrops: new Map(), maxUnscored: 1 }, summary);
    expect(complete.outcome).toBe("passed");

    project.server.fault = () => false;
    const resumed = await project.finish(await resumeRun(project.home, run));
    expect(resumed.summary.writeBack).toMatchObject({ written: 60, unwritten: 0, error: null });
    expect(writesOf(project).flatMap(({ body }) => body.data ?? body)).toHaveLength(60);
    expect(project.server.written()).toHaveLength(60);
  });

  test("a trace that has been deleted holds up no other", async () => {
    const records = spansOf(traffic(2, { turns: 1, steps: bad }));
    const project = await openService(service, records);
    const handlers = handlersWith((handle) => project.server.remove(records[0].traceId) && handle());
    const { summary } = await project.fetch(asked, handlers);
    expect(summary.writeBack).toMatchObject({ written: 2, notFound: 2, error: null });
    expect(new Set(project.server.written().map(({ traceId }) => traceId))).toEqual(new Set([records.at(-1).traceId]));
  });
});

test("Langfuse's scores are in their trace's environment", async () => {
  const labels = { "deployment.environment": "staging" };
  const project = await openService("langfuse", spansOf([{ id: "s", at: [HOUR], steps: bad, labels }]));
  await project.fetch({ filters, writeBack: "langfuse:shop" });
  expect(project.server.written().map(({ environment }) => environment)).toEqual(["staging", "staging"]);
});

test("another project's keys do not make Langfuse's traces seem deleted", async () => {
  const project = await openService("langfuse", spansOf([{ id: "s", at: [HOUR], steps: bad }]));
  const other = ({ path }) => [
    200,
    { data: path.endsWith("/projects") ? [{ id: "cm2", name: "bank" }] : [], meta: {} },
  ];
  const handlers = handlersWith((handle) => {
    project.server.fault = other;
    return handle();
  });
  const { run, summary } = await project.fetch({ filters, writeBack: "langfuse:shop" }, handlers);
  expect(summary.writeBack).toMatchObject({ notFound: 0, unwritten: 2, error: expect.stringContaining("bank") });
  project.server.fault = () => false;
  await project.finish(await resumeRun(project.home, run));
  expect(project.server.written()).toHaveLength(2);
});

test("a known failure's diagnosis, and what others wrote under lossmap's names, are not withdrawn", () => {
  const subject = { scope: "session", traceIds: ["t"] };
  const passing = findingsOf(subject, { scores: {}, diagnosis: null });
  const storedFor = (knownFailure) =>
    annotationsOf(
      findingsOf(subject, { scores: {}, diagnosis: { summary: "Why.", blame: "agent", knownFailure } }),
      [],
      "a",
    );
  const foreign = storedFor(undefined).map((each) => ({ ...each, id: "theirs" }));
  const counts = [storedFor(undefined), storedFor(true), foreign].map(
    (stored) => annotationsOf(passing, stored, "b").length,
  );
  expect(counts).toEqual([1, 0, 0]);
});

test("a Langfuse that takes no list is sent each score, and one that rejects a part has not taken it", async () => {
  const project = await openService("langfuse", spansOf(traffic(2, { turns: 1, steps: bad })));
  const write = async () => (await project.fetch({ filters, writeBack: "langfuse:shop" })).summary.writeBack;
  project.server.takesLists = false;
  expect([(await write()).written, project.server.written().length, writesOf(project).length]).toEqual([4, 4, 4]);
  project.server.fault = (request) =>
    isWrite(request) && [207, { accepted: 3, rejected: 1, errors: [{ message: "Too long" }] }];
  expect(await write()).toMatchObject({ written: 0, unwritten: 4, error: expect.stringContaining("Too long") });
});

test("a task that a rate limit outlasts is handed back, and goes on after its last batch", async () => {
  const project = await openService("langfuse", spansOf(traffic(30, { turns: 1, steps: bad })));
  const timeUp = new AbortController();
  project.server.fault = (request) => {
    if (!isWrite(request) || project.server.written().length < 40 || timeUp.signal.aborted) return false;
    timeUp.abort();
    return [429, { message: "Slow down." }, { "retry-after": "60" }];
  };
  const thrown = [];
  const handlers = ALL_HANDLERS.map((handler) => ({
    ...handler,
    async handle(context) {
      if (handler.kind.name === "write-back")
        await handler.handle({ ...context, signal: timeUp.signal }).catch((error) => thrown.push(error));
      return handler.handle(context);
    },
  }));
  const { summary } = await project.fetch({ filters, writeBack: "langfuse:shop" }, handlers);
  expect(thrown).toEqual([timeUp.signal.reason]);
  expect([summary.writeBack.written, writesOf(project).flatMap(({ body }) => body).length]).toEqual([60, 60]);
});

test("only scores that exist are written", () => {
  const score = (more) => ({
    status: "scored",
    score: 1,
    passed: true,
    basis: "judge",
    reason: "Why.",
    verdicts: [],
    ...more,
  });
  const scores = {
    errored: score({ status: "error", score: null, passed: null }),
    skipped: score({ status: "skipped", score: null, passed: null }),
    nothing_found: score({ basis: "checks" }),
    seconds: score({ basis: "checks", computed: true, score: 7.5, passed: null }),
    zero: score({ score: 0, passed: false }),
    in_part: score({ cut: true }),
    diagnosis: score(),
  };
  const made = annotationsOf(findingsOf({ scope: "trace", traceIds: ["t"] }, { scores, diagnosis: null }), [], "run");
  expect(made.map(({ name, score, label, explanation }) => [name, score, label, explanation])).toEqual([
    ["lossmap.trace.seconds", 7.5, null, "Why."],
    ["lossmap.trace.zero", 0, "fail", "Why."],
    ["lossmap.trace.in_part", 1, "pass", "The judge saw only a part of the case. Why."],
    ["lossmap.trace.diagnosis.score", 1, "pass", "Why."],
  ]);
});
