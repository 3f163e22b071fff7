import { z } from "zod";
import { formatVersionSchema } from "./format.js";
import { usageSchema } from "./judge.js";

const count = z.int().nonnegative();

const trialVerdictSchema = z.enum(["helps", "harms", "unclear", "not_reproduced"]);

/**
 * `mistake` is the cluster's own, and `other_fault` any other way to fail, such as giving up. An `open` replay ended
 * before that could be told, and an `error` got no answer from a model.
 */
const replayOutcomeSchema = z.enum(["fine", "mistake", "other_fault", "open", "error"]);

/** Of replays, without those that are open or got no answer. */
const tallySchema = z.object({ failed: count, of: count });

const shownReplaySchema = z.object({ outcome: replayOutcomeSchema, reason: z.string(), answer: z.string() });

/** An edit of an agent, tested on one cluster by replaying its cases with and without it. */
export const trialSchema = z.object({
  formatVersion: formatVersionSchema,
  runId: z.string(),
  clusterId: z.string(),
  time: z.iso.datetime(),
  verdict: trialVerdictSchema,
  before: tallySchema,
  after: tallySchema,
  /** How many cases those replays are of. */
  cases: count,
  /** The edit was written from none of them. */
  heldOut: z.boolean(),
  /** Two-sided, with a case as the unit. */
  pValue: z.number(),
  passing: z.object({ cases: count, before: tallySchema, after: tallySchema }),
  /** Why the verdict is what it is, and then what limits it. */
  reasons: z.array(z.string()),
  /** `revised` is the judge's revision of either of the others. */
  edit: z.enum(["suggestion", "own", "revised"]),
  /** In unified format. */
  diff: z.string(),
  examples: z.array(
    z.object({ caseId: z.string(), hadPassed: z.boolean(), before: shownReplaySchema, after: shownReplaySchema }),
  ),
  model: z.string(),
  judge: z.string().nullable(),
  usage: usageSchema,
  /** Why too few replays were answered. Such a trial is `unclear`, and is not stored. */
  stopped: z.string().nullable(),
});

export type TrialVerdict = z.infer<typeof trialVerdictSchema>;
export type ReplayOutcome = z.infer<typeof replayOutcomeSchema>;
export type Tally = z.infer<typeof tallySchema>;
export type Trial = z.infer<typeof trialSchema>;
