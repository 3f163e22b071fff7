import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { ALL_HANDLERS } from "../../../functions/handlers.js";
import { latestLink } from "../../../shared/engine/tasks/source-links.js";
import { READ_SOURCE } from "../../../shared/engine/tasks/task-kinds.js";
import { cheapestRoute } from "../../../shared/ingest/cloud-trace/cheapest-route.js";
import { openProject } from "../../support/cloud-trace/fetch-run.js";
import { DAY, HOUR, MINUTE, projectOf, traffic, windowOf } from "../../support/cloud-trace/project.js";

const filters = windowOf();

/** The handlers, with something around each of the reader's tasks. */
function around(wrap) {
  return ALL_HANDLERS.map((handler) =>
    handler.kind === READ_SOURCE ? { ...handler, handle: (context) => wrap(handler.handle, context) } : handler,
  );
}

test("a long fetch keeps inside the quotas, in short tasks, and takes about as long as it said [long]", async () => {
  // One session in five ends in the window, so each is got by its id.
  const sessions = traffic(3500, { turns: 1, days: [-1] }).map((session, index) =>
    index % 5 === 0 ? { ...session, at: [...session.at, session.at[0] + DAY] } : session,
  );
  const project = await openProject(projectOf(sessions));
  const { summary, run } = await project.fetch({ filters });
  expect(summary).toMatchObject({ state: "succeeded", cases: 700 });
  const { served } = project.server;
  expect(served.filter(({ status }) => status !== 200)).toEqual([]);
  expect(served.filter(({ method }) => method === "get").length).toBeLessThanOrEqual(700);

  const links = project.logs.filter(({ task }) => task?.taskId.startsWith("read-cloud-trace"));
  expect(links.length).toBeGreaterThan(1);
  expect(Math.max(...links.map(({ milliseconds }) => milliseconds))).toBeLessThanOrEqual(4 * MINUTE);
  const { plan } = await latestLink(project.home.state, run);
  expect(project.logs).toContainEqual({ event: "fetch_planned", source: "Cloud Trace", ...plan });
  expect(plan.traces).toBe(1400);
  expect(Math.abs((served.at(-1).at - served[0].at) / 1000 - plan.seconds)).toBeLessThan(60);
});

test("hundreds of pages of logs keep inside Logging's quota [long]", async () => {
  const project = await openProject({
    ...projectOf(traffic(70, { producer: "adkEvents" })),
    pageCap: 1,
    emptyPages: true,
  });
  expect((await project.fetch({ filters })).summary).toMatchObject({ cases: 70, rejected: 0 });
  expect(project.server.served.filter(({ method }) => method === "entries")).toHaveLength(280);
  expect(project.server.served.filter(({ status }) => status !== 200)).toEqual([]);
});

const mixed = [
  ...traffic(60, { producer: "adkEvents", root: "plain" }),
  ...traffic(8, { producer: "adkJs", root: "plain" }).map((session) => ({ ...session, id: `js-${session.id}` })),
  { id: "early", at: [-HOUR, HOUR], producer: "messageEvents" },
].map((session, index) => ({ ...session, labels: { tier: `t${index % 2}` } }));

test.each([
  ["a sample", { filters: { ...filters, agents: ["librarian"], where: [{ key: "tier", value: "t0" }] }, sample: 6 }],
  ["a window", { filters }],
  ["ids", { filters: { ids: ["early", "s0-3", projectOf(mixed).traces[0].traceId] } }],
])(
  "%s is read the same when each task stops after one request, and every first attempt is lost [long]",
  async (_, options) => {
    const project = await openProject({ ...projectOf(mixed), pageCap: 60, emptyPages: true });
    const handlers = around(async (handle, context) => {
      const before = project.server.served.length;
      const signal = {
        get aborted() {
          // A lost attempt gets further than the one that counts.
          return project.server.served.length > before + (context.task.attempts === 1 ? 1 : 0);
        },
      };
      const result = await handle({ ...context, signal });
      if (context.task.attempts > 1) return result;
      await context.platform.state.addTasks(result.tasks);
      throw new Error("The process died before it could commit.");
    });
    const fetched = await project.fetch(options, handlers);
    expect(fetched.summary).toMatchObject({ state: "succeeded", rejected: 0 });
    expect(fetched.cases).not.toEqual([]);
    expect(fetched.cases).toEqual((await project.readExport(options)).cases);
  },
);

test("a route never costs more than getting each trace, or than listing them all", () => {
  const runs = fc.array(fc.record({ length: fc.integer({ min: 1, max: 150 }), every: fc.integer({ min: 1, max: 9 }) }));
  const seen = new Set();
  fc.assert(
    fc.property(runs, (stretches) => {
      const flags = stretches.flatMap(({ length, every }) => Array.from({ length }, (_, at) => at % every === 0));
      const all = flags.map((_, index) => ({ id: `${index}`, start: index * 10, end: index * 10 + 5, family: 0 }));
      const wanted = new Set(all.filter((_, index) => flags[index]));
      const { listings, units } = cheapestRoute(all, wanted, { from: 0, to: all.length * 10 });
      const listedBy = ({ from, to }) => all.filter(({ start }) => start >= from && start <= to);
      const listed = new Set(listings.flatMap(listedBy));
      const pages = listings.reduce((sum, listing) => sum + Math.ceil(listedBy(listing).length / 100), 0);
      seen.add(pages > 0);
      expect(units).toBe(25 * pages + [...wanted].filter((trace) => !listed.has(trace)).length);
      expect(units).toBeLessThanOrEqual(Math.min(wanted.size, 25 * Math.ceil(all.length / 100)));
    }),
  );
  expect(seen).toEqual(new Set([true, false]));
});
