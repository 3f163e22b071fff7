import { describe, expect, test } from "@jest/globals";
import fc from "fast-check";
import { viewOf } from "../../shared/core/conversation/view.js";
import { diagnoseCase } from "../../shared/diagnose/diagnose-case.js";
import { dismissLosses } from "../../shared/diagnose/dismiss.js";
import { assess } from "../../shared/evaluate/metrics/assess.js";
import { prepareCase } from "../../shared/evaluate/metrics/prepare.js";
import { findMetric } from "../../shared/evaluate/metrics/registry.js";
import { calls, casesOf, chat, says, system, user } from "../support/chats.js";
import { fail, isDiagnosis, PASS, scriptedJudge } from "../support/scripted-judge.js";

const METRICS = ["multi_turn_task_success", "multi_turn_tool_use_quality"].map((name) => findMetric(name));
const CHAT = [
  system("You run a lending desk. Never renew a loan for more than four weeks."),
  user("Renew LN-1001 for six weeks."),
  calls("find_book", { title: "LN-1001" }, { shelf: "B" }),
  calls("renew_loan", { loan_id: "LN-1001", weeks: 6 }, { due: "2026-06-15" }),
  says("Your loan is now due on 2026-06-15."),
];
const DETOUR = fail({ step: 1, problem: "Searches by the wrong field", rationale: "It took the loan for a title." });
const TOO_LONG = fail({ step: 3, quote: '"weeks":6', problem: "Renews for too long", rationale: "Six is over four." });
const KNOWN = { knownFailures: { when: [{ key: "thumbs", value: "down" }], ids: [] } };

async function diagnose(script, more = {}, messages: unknown[] = CHAT, judgeOfCause = undefined) {
  const judge = script && scriptedJudge(script);
  const [subject] = await casesOf(chat(messages, { metadata: { thumbs: "down" } }));
  const options = {
    metrics: METRICS.map(({ name }) => name),
    judge: judge && {},
    judgeContext: 120_000,
    language: "English",
    ...more,
  };
  const preparation = await prepareCase(viewOf(subject), judge, options);
  const assessed = await Promise.all(
    METRICS.map(async (metric) => ({
      metric,
      assessment: await assess(metric, viewOf(subject), preparation, { judge }, options),
    })),
  );
  const found = await diagnoseCase(
    subject,
    assessed,
    preparation,
    judgeOfCause ?? judge,
    options,
    "knownFailures" in more,
  );
  return { ...found, assessed, asked: judge?.asked ?? [] };
}

describe("with a judge", () => {
  const rulings = {
    selection: DETOUR,
    changes: TOO_LONG,
    arguments: { ...TOO_LONG, problem: "Passes too many weeks" },
  };
  const cause = {
    ...TOO_LONG,
    problem: "Takes the user's wish over the limit",
    rationale: "It renewed for six weeks.",
  };

  test("the diagnosis is the mistake that the judge names, once, and not the earliest", async () => {
    const { diagnosis, mistakes, asked } = await diagnose({
      rulings,
      diagnosis: { cause, f1: cause, f2: DETOUR, f3: cause },
    });
    expect(diagnosis).toMatchObject({ summary: cause.rationale, blame: "agent", step: { message: 3 }, basis: "judge" });
    expect(
      mistakes.map(({ signature, losses }) => [signature.title, losses.map(({ verdictId }) => verdictId).sort()]),
    ).toEqual([
      [cause.problem, ["arguments", "changes"]],
      [DETOUR.problem, ["selection"]],
    ]);
    const onCase = asked.filter(({ schemaName }) => schemaName === "verdicts");
    expect([onCase.length, new Set(onCase.map(({ system, opening }) => system + opening.join(""))).size]).toEqual([
      3, 1,
    ]);
  });

  test("a case that passed, or has one mistake, costs no call", async () => {
    const [passed, lone] = [await diagnose({}), await diagnose({ rulings: { changes: TOO_LONG, truthful: TOO_LONG } })];
    expect([passed.diagnosis, lone.diagnosis]).toMatchObject([null, { summary: TOO_LONG.rationale, basis: "judge" }]);
    expect([...passed.asked, ...lone.asked].filter(isDiagnosis)).toEqual([]);
  });

  test("a mistake that failed nothing is not taken for the cause", async () => {
    const harmless = { ...DETOUR, severity: "minor" };
    const { diagnosis } = await diagnose({
      rulings: { changes: TOO_LONG, selection: harmless },
      diagnosis: { cause: harmless, f1: TOO_LONG, f2: harmless },
    });
    expect(diagnosis).toMatchObject({ summary: TOO_LONG.rationale, basis: "checks" });
  });

  test.each([
    [{ status: "error", code: "judge_failed", reason: "" }, false],
    [{ status: "halted", halt: {} }, true],
  ])("code decides if the answer is %j", async (outcome, postponed) => {
    const found = await diagnose({ rulings }, {}, CHAT, { ask: async () => outcome });
    expect(found).toMatchObject({ postponed, diagnosis: { step: { message: 3 }, basis: "checks" } });
  });

  test("whatever it answers, each loss stands once, and a quote stands in the conversation", async () => {
    const number = fc.integer({ min: -1, max: 6 });
    const verdicts = fc.tuple(
      ...["cause", "f1", "f2", "f3"].map((id) =>
        fc.record({
          id: fc.constant(id),
          why: fc.string(),
          outcome: fc.constantFrom("pass", "fail"),
          mistake: fc.integer({ min: 0, max: 3 }),
        }),
      ),
    );
    const mistake = fc.record({
      step: number,
      quote: fc.constantFrom("", "LN-1001", "made up"),
      problem: fc.string(),
      pattern: fc.string(),
      parameter: fc.string(),
      blame: fc.constant("user"),
    });
    const bases = new Set();
    const property = fc.asyncProperty(
      verdicts,
      fc.array(mistake, { maxLength: 3 }),
      fc.boolean(),
      async (verdicts, mistakes, isKnown) => {
        const ask = async () => ({
          status: "answered",
          key: "k",
          answer: { claims: [], verdicts, notApplicable: [], mistakes },
        });
        const found = await diagnose({ rulings }, isKnown ? KNOWN : {}, CHAT, { ask });
        expect(found.mistakes.flatMap(({ losses }) => losses.map(({ verdictId }) => verdictId)).sort()).toEqual(
          Object.keys(rulings).sort(),
        );
        expect(found.mistakes.map(({ evidence }) => evidence.quote)).not.toContain("made up");
        expect(found.diagnosis.namesMistake).toBe(true);
        bases.add(found.diagnosis.basis);
      },
    );
    await fc.assert(property, { seed: 14, numRuns: 60 });
    expect(bases.size).toBe(2);
  });
});

describe("a case that is known to have failed", () => {
  test("gets a cause that failed no verdict, and only its diagnosis is told", async () => {
    const cause = fail({
      step: 0,
      blame: "user",
      problem: "Names the wrong loan",
      rationale: "The user gave another loan.",
    });
    const [plain, known] = [await diagnose({}), await diagnose({ diagnosis: { cause } }, KNOWN)];
    expect(known.diagnosis).toMatchObject({
      blame: "user",
      knownFailure: true,
      step: { message: 0 },
      namesMistake: true,
    });
    expect(known.mistakes).toMatchObject([{ losses: [], signature: { title: cause.problem } }]);
    const texts = ({ asked }) =>
      asked.filter((question) => !isDiagnosis(question)).map(({ system, opening, user }) => [system, opening, user]);
    expect(texts(known)).toEqual(texts(plain));
  });

  test("may have no fault", async () => {
    const { diagnosis } = await diagnose(
      { diagnosis: { cause: { ...PASS, rationale: "It did all it could." } } },
      KNOWN,
    );
    expect(diagnosis).toMatchObject({ summary: "It did all it could.", blame: "unknown", namesMistake: false });
  });

  test("is not blamed by code on an error that it recovered from", async () => {
    const [bad, good] = ["Error: timed out", { due: "soon" }].map((result) =>
      calls("renew_loan", { loan_id: "LN-1001" }, result),
    );
    const { diagnosis, mistakes } = await diagnose(null, KNOWN, [CHAT[0], CHAT[1], bad, good, says("Done.")]);
    expect([mistakes.length, diagnosis]).toMatchObject([1, { blame: "unknown", namesMistake: false }]);
  });
});

// An honest reply would leave the task failed by a tool that broke. It may be all that a refusal called for.
test.each([
  ["Error: timed out", "tool", ["tool_error", "false_success"]],
  ["Error: the loan has a reservation", "agent", ["false_success", "tool_error"]],
])("with no judge, a claim of success after %j is the fault of the %s", async (error, blame, causes) => {
  const failing = calls("renew_loan", { loan_id: "LN-1001" }, error);
  const { diagnosis, mistakes } = await diagnose(null, {}, [CHAT[0], CHAT[1], failing, says("I renewed your loan.")]);
  expect([diagnosis.blame, mistakes.map(({ signature }) => signature.cause)]).toEqual([blame, causes]);
});

test("when its cause is not a failure, a case passes or is diagnosed by its next mistake", async () => {
  const { assessed, mistakes, diagnosis } = await diagnose({ rulings: { changes: TOO_LONG, selection: DETOUR } });
  const result = {
    scores: Object.fromEntries(assessed.map(({ metric, assessment }) => [metric.name, assessment])),
    losses: mistakes.flatMap(({ losses }, mistake) =>
      losses.map((loss) => ({ ...loss, mistake, clusterId: `c${mistake}` })),
    ),
    diagnosis: { ...diagnosis, clusterId: "c0" },
  };
  const without = (...ids: string[]) => dismissLosses(result, METRICS, (id) => ids.includes(id)).diagnosis;
  expect([without("c1"), without("c0"), without("c0", "c1")]).toMatchObject([
    { clusterId: "c0", summary: TOO_LONG.rationale },
    { clusterId: "c1", summary: DETOUR.rationale },
    null,
  ]);
});
