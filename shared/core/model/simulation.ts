import { z } from "zod";
import { usageSchema } from "./judge.js";

export const PROTOCOLS = ["adk", "a2a", "openai"] as const;

/** Why a simulated conversation ended. A `user_fault` or a `client_tool` says nothing of the agent, and is not scored. */
export const endingSchema = z.enum(["finished", "max_turns", "crash", "timeout", "user_fault", "client_tool"]);

/** The attribute that holds it, and so marks a conversation as simulated. */
export const ENDING_KEY = "simulation.ending";

/** How the conversations of a run were played. It holds none of their text. */
export const simulationSchema = z.object({
  scenarios: z.int().nonnegative(),
  repeats: z.int().positive(),
  endings: z.partialRecord(endingSchema, z.int().nonnegative()),
  /** `name` is PROVIDER:MODEL, or null if only the opening messages were sent. */
  user: z.object({ name: z.string().nullable(), ...usageSchema.shape }),
});

/** The chance that `k` plays of a scenario all pass, over the scenarios that have that many scored. */
export const passPowerSchema = z.object({ k: z.int().positive(), rate: z.number(), scenarios: z.int().positive() });

/** What is kept beside such a run. */
export const simulationRecordSchema = z.object({ simulation: simulationSchema, answers: z.array(z.string()) });

/** Marks a simulation that is being played, or was cut short. */
export const simulationHeadSchema = z.object({
  /** Of the run that it is to become. */
  runId: z.string(),
  createdAt: z.iso.datetime(),
  /** The process that is playing it. */
  worker: z.string().nullable(),
});

export type Protocol = (typeof PROTOCOLS)[number];
export type Ending = z.infer<typeof endingSchema>;
export type Simulation = z.infer<typeof simulationSchema>;
export type PassPower = z.infer<typeof passPowerSchema>;
export type SimulationHead = z.infer<typeof simulationHeadSchema>;
