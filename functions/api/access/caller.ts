import { z } from "zod";

export const callerSchema = z.object({
  name: z.string().describe("An email address, or what stands for one, such as the name of a token."),
  role: z
    .enum(["viewer", "operator", "sender"])
    .describe("A viewer reads. An operator also spends, changes and deletes. A sender only sends OTLP and ratings."),
});

export type Caller = z.infer<typeof callerSchema>;

/** Who may use a server. */
export interface Access {
  /** Whether the server goes by this name, which is in lower case and has no port. */
  isOwnHost(hostname: string): boolean;
  /** Undefined for a stranger. */
  identify(request: Request): Promise<Caller | undefined>;
  /** Whom a token stands for. Absent where a browser does not sign in with one. */
  holderOf?(token: string): Caller | undefined;
  /** What to do about a foreign Host header, where --allow-host is no help. */
  hostRemedy?: string;
  /** What a stranger should do, where a token is no help. */
  signInRemedy?: string;
}
